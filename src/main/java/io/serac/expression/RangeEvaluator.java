package io.serac.expression;

import io.serac.expression.value.NativeValues;
import io.serac.type.Ranges;
import io.serac.type.ValueRange;
import io.trino.spi.type.Type;
import org.jspecify.annotations.Nullable;

/** Tells what an expression can yield for rows whose columns lie in given ranges. Thread-safe. */
public final class RangeEvaluator {
    private final Type type;
    private final RangeRule rule;

    private RangeEvaluator(Expression expression) {
        type = expression.type();
        rule = RangeRule.of(expression);
    }

    public static RangeEvaluator of(Expression expression) {
        return new RangeEvaluator(expression);
    }

    /** For how many rows a predicate is true. It is never ALL if a row may raise an error. */
    public Verdict test(Ranges ranges) {
        int outcomes = rule.outcomes(ranges);
        if ((outcomes & PredicateRule.TRUE) == 0) {
            return Verdict.NONE;
        }
        return outcomes == PredicateRule.TRUE && !rule.mayFail(ranges) ? Verdict.ALL : Verdict.SOME;
    }

    /** Encloses the results. Bounds of zero are -0.0 below and 0.0 above, so equal bounds mean just one value. */
    public ValueRange range(Ranges ranges) {
        ValueRange range = rule.range(ranges);
        if (!NativeValues.isFloatingPoint(type)) {
            return range;
        }
        return new ValueRange(
                signed(range.low(), -0.0),
                signed(range.high(), 0.0),
                range.mayBeNull(),
                range.mayBeNonNull(),
                range.mayBeNaN());
    }

    public boolean mayFail(Ranges ranges) {
        return rule.mayFail(ranges);
    }

    private @Nullable Object signed(@Nullable Object bound, double zero) {
        return bound != null && NativeValues.toDouble(bound) == 0 ? NativeValues.fromDouble(type, zero) : bound;
    }
}
