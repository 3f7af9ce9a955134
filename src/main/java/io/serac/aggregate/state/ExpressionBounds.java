package io.serac.aggregate.state;

import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.RangeEvaluator;
import io.serac.expression.Verdict;
import io.serac.plan.PlannedRows;
import io.serac.type.Ranges;
import io.serac.type.ValueRange;
import java.util.OptionalLong;

/**
 * What metadata says of one key or argument. Nothing is known where the expression may fail, so that the file is read
 * and raises the error.
 */
public final class ExpressionBounds {
    private final Expression expression;
    private final RangeEvaluator evaluator;

    public ExpressionBounds(Expression expression) {
        this.expression = expression;
        evaluator = RangeEvaluator.of(expression);
    }

    public ValueRange range(PlannedRows rows) {
        Ranges ranges = rows.ranges();
        return evaluator.mayFail(ranges) ? ValueRange.UNKNOWN : evaluator.range(ranges);
    }

    public Verdict test(PlannedRows rows) {
        Ranges ranges = rows.ranges();
        return evaluator.mayFail(ranges) ? Verdict.SOME : evaluator.test(ranges);
    }

    /** How many rows have a value, deleted ones included. */
    public OptionalLong valueCount(PlannedRows rows) {
        ValueRange range = range(rows);
        if (!range.mayBeNonNull()) {
            return OptionalLong.of(0);
        }
        if (!range.mayBeNull()) {
            return OptionalLong.of(rows.recordCount());
        }
        OptionalLong nulls =
                expression instanceof Column column ? rows.nullCount(column.fieldId()) : OptionalLong.empty();
        return nulls.isPresent() ? OptionalLong.of(rows.recordCount() - nulls.getAsLong()) : nulls;
    }

    /** Whether every row is null, or every row is the range's low end. */
    public static boolean isConstant(ValueRange range) {
        Object low = range.low();
        // The bounds of a floating-point zero differ in sign, so a zero is never taken for its twin.
        return !range.mayBeNonNull()
                || (!range.mayBeNull() && !range.mayBeNaN() && low != null && low.equals(range.high()));
    }
}
