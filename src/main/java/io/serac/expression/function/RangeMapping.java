package io.serac.expression.function;

import io.serac.type.ValueRange;
import io.trino.spi.TrinoException;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** What a function does to its arguments' ranges. */
@FunctionalInterface
public interface RangeMapping {
    ValueRange ANY_VALUE = new ValueRange(null, null, false, true, true);
    RangeMapping UNBOUNDED = _ -> ANY_VALUE;

    /**
     * Encloses the results of the rows that have no null argument and do not fail. Giving both bounds, and no NaN, also
     * claims that no row fails.
     */
    ValueRange apply(ValueRange[] arguments);

    static ValueRange between(@Nullable Object low, @Nullable Object high) {
        return new ValueRange(low, high, false, true, false);
    }

    /** The same bounds whatever the arguments, for a function that cannot fail. */
    static RangeMapping fixed(long low, long high) {
        ValueRange range = between(low, high);
        return _ -> range;
    }

    /** For a function that is monotonic in each argument, and gives NaN only for NaN. */
    static RangeMapping monotonic(Implementation.RowCode function, IntPredicate decreasesWith) {
        return arguments -> {
            boolean mayBeNaN = false;
            for (ValueRange argument : arguments) {
                mayBeNaN |= argument.mayBeNaN();
            }
            return new ValueRange(
                    atCorner(function, arguments, decreasesWith),
                    atCorner(function, arguments, decreasesWith.negate()),
                    false,
                    true,
                    mayBeNaN);
        };
    }

    /** Null where a bound is missing, or where the function fails on it. */
    private static @Nullable Object atCorner(
            Implementation.RowCode function, ValueRange[] arguments, IntPredicate takesHigh) {
        Object[] corner = new Object[arguments.length];
        for (int i = 0; i < corner.length; i++) {
            Object bound = takesHigh.test(i) ? arguments[i].high() : arguments[i].low();
            if (bound == null) {
                return null;
            }
            corner[i] = bound;
        }
        try {
            return function.apply(corner);
        } catch (TrinoException _) {
            return null;
        }
    }
}
