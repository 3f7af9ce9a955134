package io.serac.planner.rule;

import static com.google.common.collect.Maps.toMap;
import static io.trino.sql.planner.SymbolsExtractor.extractUnique;

import io.trino.sql.ir.Expression;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.GroupIdNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** ROLLUP, CUBE and GROUPING SETS: groups once by the columns of all sets, and copies groups, not rows, to each set. */
final class GroupBelowGroupingSets implements GroupingRule<GroupIdNode> {
    /** A column is null in the sets that lack it, so nothing over it can move below. */
    @Override
    public boolean computes(GroupIdNode sets, Expression expression, GroupingContext context) {
        return false;
    }

    @Override
    public Optional<GroupedRows> group(GroupIdNode sets, GroupRequest request, GroupingContext context) {
        if (!sets.getAggregationArguments().containsAll(extractUnique(request.arguments()))) {
            return context.giveUp("an aggregate reads a column of a grouping set");
        }
        List<Symbol> passed = sets.getAggregationArguments().stream()
                .filter(symbol -> request.keys().contains(symbol.toSymbolReference()))
                .toList();
        return context.group(
                        sets.getSource(),
                        request.withKeys(Stream.concat(sets.getGroupingColumns().values().stream(), passed.stream())
                                .map(Symbol::toSymbolReference)
                                .toList()))
                .map(groups -> groups.passedThrough(
                        new GroupIdNode(
                                context.newId(),
                                groups.node(),
                                sets.getGroupingSets(),
                                sets.getGroupingColumns(),
                                Stream.concat(passed.stream(), groups.partialSymbols().stream())
                                        .distinct()
                                        .toList(),
                                sets.getGroupIdSymbol()),
                        toMap(request.keys(), key -> key)));
    }
}
