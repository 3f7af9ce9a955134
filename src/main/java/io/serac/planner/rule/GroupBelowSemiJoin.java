package io.serac.planner.rule;

import static com.google.common.collect.Maps.toMap;
import static io.trino.sql.planner.SymbolsExtractor.extractUnique;

import io.trino.sql.ir.Expression;
import io.trino.sql.planner.plan.SemiJoinNode;
import java.util.List;
import java.util.Optional;

/** IN and NOT IN with a subquery: groups by the value that is looked for, and looks for it once for each group. */
final class GroupBelowSemiJoin implements GroupingRule<SemiJoinNode> {
    @Override
    public boolean computes(SemiJoinNode join, Expression expression, GroupingContext context) {
        return !extractUnique(expression).contains(join.getSemiJoinOutput())
                && context.computes(join.getSource(), expression);
    }

    @Override
    public Optional<GroupedRows> group(SemiJoinNode join, GroupRequest request, GroupingContext context) {
        if (extractUnique(request.arguments()).contains(join.getSemiJoinOutput())) {
            return context.giveUp("an aggregate reads the result of a subquery");
        }
        KeyParts parts = new KeyParts(join.getSource(), context);
        parts.add(join.getSourceJoinSymbol().toSymbolReference());
        request.keys().forEach(parts::add);
        return parts.group(request.calls())
                .map(groups -> groups.passedThrough(
                        join.replaceChildren(List.of(groups.node(), join.getFilteringSource())),
                        toMap(request.keys(), key -> parts.over(groups, key))));
    }
}
