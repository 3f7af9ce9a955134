package io.serac.expression.function.text;

import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.RangeMapping;
import io.serac.expression.function.ScalarFunction;
import io.serac.vector.BytesVector;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code length}, in code points. */
public final class Length implements ScalarFunction {
    @Override
    public Set<String> names() {
        return Set.of("length");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        if (!call.takesText(1)) {
            return null;
        }
        return Implementation.infallible(row -> (long) SliceUtf8.countCodePoints((Slice) row[0]))
                .range(RangeMapping.fixed(0, Integer.MAX_VALUE))
                .vector((arguments, size) -> lengths((BytesVector) arguments.getFirst(), size))
                .build();
    }

    private static Vector lengths(BytesVector text, int size) {
        long[] lengths = new long[size];
        for (int i = 0; i < size; i++) {
            lengths[i] = SliceUtf8.countCodePoints(text.data(), text.starts()[i], text.lengths()[i]);
        }
        return new LongVector(lengths, text.valid(), size);
    }
}
