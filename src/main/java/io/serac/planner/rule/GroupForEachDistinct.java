package io.serac.planner.rule;

import static io.trino.sql.ir.IrExpressions.constantNull;
import static io.trino.sql.planner.ExpressionSymbolInliner.inlineSymbols;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.serac.planner.rule.GroupedRows.Reduction;
import io.trino.sql.ir.Expression;
import io.trino.sql.planner.NodeAndMappings;
import io.trino.sql.planner.PlanCopier;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.optimizations.PlanNodeSearcher;
import io.trino.sql.planner.plan.FilterNode;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.ProjectNode;
import io.trino.sql.planner.plan.TableScanNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Several DISTINCTs: groups the table once for each argument, and unites the results. One grouping by all arguments would
 * have as many groups as their product. Each branch has nulls for what the others bring, which the calls must ignore.
 */
final class GroupForEachDistinct {
    private GroupForEachDistinct() {}

    /** Only a single table is cheap enough to read again. */
    static boolean appliesTo(PlanNode source) {
        return !PlanNodeSearcher.searchFrom(source)
                .where(node ->
                        !(node instanceof ProjectNode || node instanceof FilterNode || node instanceof TableScanNode))
                .matches();
    }

    /** @param arguments those of the request's keys that only DISTINCT calls read */
    static Optional<GroupedRows> group(
            PlanNode source, GroupRequest request, Set<Expression> arguments, GroupingContext context) {
        Set<Expression> sharedKeys = Sets.difference(request.keys(), arguments);
        List<Symbol> columns = source.getOutputSymbols();
        List<GroupedRows> branches = new ArrayList<>();
        List<List<Expression>> rows = new ArrayList<>();
        for (Expression argument : arguments) {
            NodeAndMappings copy = PlanCopier.copyPlan(
                    source,
                    columns,
                    context.query().symbolAllocator(),
                    context.query().idAllocator());
            UnaryOperator<Expression> inCopy = expression -> inlineSymbols(
                    symbol -> copy.getFields().get(columns.indexOf(symbol)).toSymbolReference(), expression);
            Set<Expression> keys = Sets.union(sharedKeys, Set.of(argument));
            // The other calls must see each row once.
            boolean first = branches.isEmpty();
            GroupRequest branchRequest = new GroupRequest(
                    keys.stream().map(inCopy).collect(ImmutableSet.toImmutableSet()),
                    request.calls().stream()
                            .filter(_ -> first)
                            .map(call -> call.mapArguments(inCopy))
                            .toList());
            GroupedRows groups = context.group(copy.getNode(), branchRequest).orElse(null);
            if (groups == null) {
                return Optional.empty();
            }
            branches.add(groups);

            List<Expression> row = new ArrayList<>();
            for (Expression key : request.keys()) {
                row.add(keys.contains(key) ? groups.key(inCopy.apply(key)) : constantNull(key.type()));
            }
            for (Symbol partial : branches.getFirst().partialSymbols()) {
                row.add(first ? partial.toSymbolReference() : constantNull(partial.type()));
            }
            rows.add(row);
        }
        GroupedRows united = GroupBelowUnion.union(request.keys(), branches, rows, context);
        // Trino's own plan reads the rows only once.
        Reduction reduction = new Reduction(
                branches.getFirst().reduction().rows(), united.reduction().groups());
        return Optional.of(new GroupedRows(united.node(), united.keys(), united.partials(), reduction));
    }
}
