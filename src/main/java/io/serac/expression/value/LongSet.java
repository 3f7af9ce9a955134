package io.serac.expression.value;

import static io.trino.spi.type.RealType.REAL;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.serac.expression.formula.Formula;
import io.serac.expression.formula.Primitive;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;

/** A domain's values as closed intervals of keys. A value's key is its long form, or for floating point its order. */
public final class LongSet {
    private static final LoadingCache<ValueSet, LongSet> PREPARED =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build(LongSet::new);

    private final long[] lows;
    private final long[] highs;
    private final Formula key;
    private final LongMatcher matcher;

    public static LongSet of(ValueSet values) {
        return PREPARED.get(values);
    }

    private LongSet(ValueSet values) {
        Type type = values.getType();
        key = key(type, new Formula.Input(Formula.Source.VALUE, 0));
        long infinity = Double.doubleToLongBits(Double.POSITIVE_INFINITY);
        boolean floatingPoint = NativeValues.isFloatingPoint(type);
        List<Range> ranges = values.getRanges().getOrderedRanges();
        long[] from = new long[ranges.size()];
        long[] to = new long[ranges.size()];
        int count = 0;
        for (Range range : ranges) {
            OptionalLong low = range.isLowUnbounded()
                    ? OptionalLong.of(floatingPoint ? -infinity : Long.MIN_VALUE)
                    : innermost(type, range.getLowBoundedValue(), range.isLowInclusive(), 1);
            OptionalLong high = range.isHighUnbounded()
                    ? OptionalLong.of(floatingPoint ? infinity : Long.MAX_VALUE)
                    : innermost(type, range.getHighBoundedValue(), range.isHighInclusive(), -1);
            if (low.isPresent() && high.isPresent() && low.getAsLong() <= high.getAsLong()) {
                if (count == 0 || low.getAsLong() - 1 != to[count - 1]) {
                    from[count++] = low.getAsLong();
                }
                to[count - 1] = high.getAsLong();
            }
        }
        lows = Arrays.copyOf(from, count);
        highs = Arrays.copyOf(to, count);
        matcher = LongMatcher.of(lows, highs);
    }

    /** The first key inside a bound, going in the given direction; empty if there is none. */
    private OptionalLong innermost(Type type, Object bound, boolean inclusive, int direction) {
        long first = direction > 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
        OptionalLong longForm = NativeValues.toLong(type, bound);
        if (longForm.isEmpty()) {
            int side = Integer.signum(NativeValues.order(type).compare(bound, NativeValues.fromLong(type, 0)));
            return side == direction ? OptionalLong.empty() : OptionalLong.of(first);
        }
        long value = key.evaluate(longForm.getAsLong());
        if (inclusive) {
            return OptionalLong.of(value);
        }
        return value == ~first ? OptionalLong.empty() : OptionalLong.of(value + direction);
    }

    public static Formula key(Type type, Formula value) {
        if (!NativeValues.isFloatingPoint(type)) {
            return value;
        }
        return (type.equals(REAL) ? value.apply(Primitive.REAL_TO_DOUBLE) : value).apply(Primitive.DOUBLE_ORDER);
    }

    public int intervalCount() {
        return lows.length;
    }

    /** The test as a formula, which suits a few intervals. */
    public Formula contains(Formula keys) {
        Formula result = Formula.Constant.ZERO;
        for (int i = 0; i < lows.length; i++) {
            Formula offset = keys.minus(new Formula.Parameter(lows[i]));
            result = result.or(offset.apply(Primitive.UNSIGNED_AT_MOST, new Formula.Parameter(highs[i] - lows[i])));
        }
        return result;
    }

    /** Writes the positions of the long forms that are in the set, and returns their number. */
    public int select(long[] values, int size, int[] positions) {
        long[] keys = values;
        if (key instanceof Formula.Operation) {
            keys = new long[size];
            Arrays.setAll(keys, i -> key.evaluate(values[i]));
        }
        return matcher.select(keys, size, positions);
    }
}
