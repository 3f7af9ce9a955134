package io.serac.expression.function.text;

import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.airlift.slice.Slices;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code substring}, by code points. A negative start counts from the end. */
public final class Substring implements ScalarFunction {
    @Override
    public Set<String> names() {
        return Set.of("substring", "substr");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        if (!call.isText(0) || !call.isInteger(1)) {
            return null;
        }
        boolean hasLength = call.arity() == 3;
        return Implementation.infallible(
                        row -> substring((Slice) row[0], (long) row[1], hasLength ? (long) row[2] : Long.MAX_VALUE))
                .build();
    }

    private static Slice substring(Slice text, long start, long length) {
        if (start == 0 || length <= 0) {
            return Slices.EMPTY_SLICE;
        }
        long skipped = start > 0 ? start - 1 : SliceUtf8.countCodePoints(text) + start;
        int from = skipped < 0 || skipped >= text.length() ? -1 : SliceUtf8.offsetOfCodePoint(text, (int) skipped);
        if (from < 0) {
            return Slices.EMPTY_SLICE;
        }
        int to = length >= text.length() ? -1 : SliceUtf8.offsetOfCodePoint(text, from, (int) length);
        return text.slice(from, (to < 0 ? text.length() : to) - from);
    }
}
