package io.serac.expression.function.text;

import static io.airlift.slice.Slices.utf8Slice;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.ResultVectorBuilder;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code replace} of constant text that is not empty, with constant text. */
public final class Replace implements ScalarFunction {
    /** A longer replacement or padding could make one batch of results too large. */
    static final int MAX_INSERTED_LENGTH = 256;

    @Override
    public Set<String> names() {
        return Set.of("replace");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        String search = call.constantText(1);
        String replacement = call.arity() == 2 ? "" : call.constantText(2);
        if (!call.isText(0)
                || search == null
                || search.isEmpty()
                || replacement == null
                || replacement.length() > MAX_INSERTED_LENGTH) {
            return null;
        }
        Slice from = utf8Slice(search);
        Slice to = utf8Slice(replacement);
        return Implementation.infallible(row -> replace((Slice) row[0], from, to))
                .build();
    }

    private static Slice replace(Slice text, Slice search, Slice replacement) {
        int match = text.indexOf(search);
        if (match < 0) {
            return text;
        }
        DynamicSliceOutput result = new DynamicSliceOutput(text.length() + replacement.length());
        int copied = 0;
        while (match >= 0) {
            result.writeBytes(text, copied, match - copied);
            result.writeBytes(replacement);
            ResultVectorBuilder.checkedBytes(result.size());
            copied = match + search.length();
            match = text.indexOf(search, copied);
        }
        result.writeBytes(text, copied, text.length() - copied);
        return result.slice();
    }
}
