package io.serac.expression.function.text;

import static io.airlift.slice.Slices.utf8Slice;

import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.airlift.slice.Slices;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code lpad} and {@code rpad} to a constant length, with constant text. */
public final class Pad implements ScalarFunction {
    @Override
    public Set<String> names() {
        return Set.of("lpad", "rpad");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        Long length = call.constantInteger(1);
        String filler = call.constantText(2);
        if (!call.isText(0)
                || length == null
                || length < 0
                || length > Replace.MAX_INSERTED_LENGTH
                || filler == null
                || filler.isEmpty()) {
            return null;
        }
        int[] codePoints = filler.codePoints().toArray();
        StringBuilder padding = new StringBuilder();
        List<Slice> paddings = new ArrayList<>();
        for (int i = 0; i <= length; i++) {
            paddings.add(utf8Slice(padding.toString()));
            padding.appendCodePoint(codePoints[i % codePoints.length]);
        }
        boolean left = call.name().equals("lpad");
        return Implementation.infallible(row -> pad((Slice) row[0], paddings, left))
                .build();
    }

    /** @param paddings by their length, up to that of the result */
    private static Slice pad(Slice text, List<Slice> paddings, boolean left) {
        int length = paddings.size() - 1;
        int missing = length - SliceUtf8.countCodePoints(text);
        if (missing <= 0) {
            return missing == 0 ? text : SliceUtf8.substring(text, 0, length);
        }
        Slice padding = paddings.get(missing);
        Slice result = Slices.allocate(text.length() + padding.length());
        result.setBytes(left ? padding.length() : 0, text);
        result.setBytes(left ? 0 : text.length(), padding);
        return result;
    }
}
