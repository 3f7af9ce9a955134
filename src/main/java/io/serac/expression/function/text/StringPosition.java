package io.serac.expression.function.text;

import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.RangeMapping;
import io.serac.expression.function.ScalarFunction;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code strpos} and {@code position}: the first occurrence, in code points from 1, or 0. */
public final class StringPosition implements ScalarFunction {
    @Override
    public Set<String> names() {
        return Set.of("strpos");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        if (!call.takesText(2)) {
            return null;
        }
        return Implementation.infallible(row -> position((Slice) row[0], (Slice) row[1]))
                .range(RangeMapping.fixed(0, Integer.MAX_VALUE))
                .build();
    }

    private static long position(Slice text, Slice part) {
        int offset = part.length() == 0 ? 0 : text.indexOf(part);
        return offset < 0 ? 0 : SliceUtf8.countCodePoints(text, 0, offset) + 1L;
    }
}
