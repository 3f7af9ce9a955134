package io.serac.expression.function.text;

import io.airlift.slice.Slice;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code split_part} with a constant index and a constant delimiter that is not empty. */
public final class SplitPart implements ScalarFunction {
    @Override
    public Set<String> names() {
        return Set.of("split_part");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        String delimiter = call.constantText(1);
        Long index = call.constantInteger(2);
        if (!call.isText(0) || delimiter == null || delimiter.isEmpty() || index == null || index < 1) {
            return null;
        }
        return Implementation.infallible(row -> part((Slice) row[0], (Slice) row[1], index))
                .mayReturnNull()
                .build();
    }

    private static @Nullable Slice part(Slice text, Slice delimiter, long index) {
        int start = 0;
        for (long part = 1; part < index; part++) {
            int match = text.indexOf(delimiter, start);
            if (match < 0) {
                return null;
            }
            start = match + delimiter.length();
        }
        int end = text.indexOf(delimiter, start);
        return text.slice(start, (end < 0 ? text.length() : end) - start);
    }
}
