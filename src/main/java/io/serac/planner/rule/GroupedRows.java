package io.serac.planner.rule;

import static java.util.Objects.requireNonNull;

import io.trino.metadata.ResolvedFunction;
import io.trino.sql.ir.Expression;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.PlanNode;
import java.util.List;
import java.util.Map;

/**
 * The answer to a {@link GroupRequest}. Each row of the original node is in exactly one row of this one, and no row of
 * this one is empty. Several rows may have the same keys.
 *
 * @param keys each requested key over the new node's outputs; a key that was a column keeps its symbol
 * @param partials one for each requested call
 */
record GroupedRows(PlanNode node, Map<Expression, Expression> keys, List<PartialColumn> partials, Reduction reduction) {
    /** @param merge the aggregate function that makes the call's result from this column, and ignores its nulls */
    record PartialColumn(Symbol symbol, ResolvedFunction merge) {
        PartialColumn withSymbol(Symbol newSymbol) {
            return new PartialColumn(newSymbol, merge);
        }
    }

    /** The plugin's estimates of the rows that the grouped scans read, and of the groups among them. */
    record Reduction(double rows, double groups) {
        Reduction plus(Reduction other) {
            return new Reduction(rows + other.rows, groups + other.groups);
        }
    }

    Expression key(Expression requested) {
        return requireNonNull(keys.get(requested), () -> "No such key was requested: " + requested);
    }

    List<Symbol> partialSymbols() {
        return partials.stream().map(PartialColumn::symbol).toList();
    }

    /** The same groups, as a node above this one passes them on. */
    GroupedRows passedThrough(PlanNode parent, Map<Expression, Expression> parentKeys) {
        return new GroupedRows(parent, parentKeys, partials, reduction);
    }
}
