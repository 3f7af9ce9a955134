package io.serac.aggregate.planning;

import io.serac.aggregate.state.ExpressionBounds;
import io.serac.expression.Expression;
import io.serac.plan.PlannedRows;
import io.serac.type.ValueRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the one group that all rows of a file or manifest belong to. */
final class ConstantKeys {
    private final List<ExpressionBounds> keys;

    ConstantKeys(List<Expression> keys) {
        this.keys = keys.stream().map(ExpressionBounds::new).toList();
    }

    /** The keys as native values in a new list, or empty if metadata does not prove each of them constant. */
    Optional<List<@Nullable Object>> of(PlannedRows rows) {
        List<@Nullable Object> values = new ArrayList<>(keys.size());
        for (ExpressionBounds key : keys) {
            ValueRange range = key.range(rows);
            if (!ExpressionBounds.isConstant(range)) {
                return Optional.empty();
            }
            values.add(range.mayBeNonNull() ? range.low() : null);
        }
        return Optional.of(values);
    }
}
