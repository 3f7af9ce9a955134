package io.serac.planner.rule;

import static com.google.common.collect.Maps.toMap;

import io.trino.sql.ir.Expression;
import io.trino.sql.planner.plan.FilterNode;
import java.util.Optional;

/** Groups by what a filter looks at, so that it keeps or drops whole groups. */
final class GroupBelowFilter implements GroupingRule<FilterNode> {
    @Override
    public boolean computes(FilterNode filter, Expression expression, GroupingContext context) {
        return context.computes(filter.getSource(), expression);
    }

    @Override
    public Optional<GroupedRows> group(FilterNode filter, GroupRequest request, GroupingContext context) {
        KeyParts parts = new KeyParts(filter.getSource(), context);
        request.keys().forEach(parts::add);
        parts.add(filter.getPredicate());
        return parts.group(request.calls())
                .map(groups -> groups.passedThrough(
                        new FilterNode(context.newId(), groups.node(), parts.over(groups, filter.getPredicate())),
                        toMap(request.keys(), key -> parts.over(groups, key))));
    }
}
