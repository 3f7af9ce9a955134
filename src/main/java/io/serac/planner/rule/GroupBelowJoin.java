package io.serac.planner.rule;

import static com.google.common.collect.Maps.toMap;
import static io.trino.sql.planner.SymbolsExtractor.extractUnique;
import static java.util.Comparator.comparingDouble;

import io.trino.sql.ir.Expression;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.JoinNode;
import io.trino.sql.planner.plan.PlanNode;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Groups the side of a join that the aggregates read, by its join keys as well. A group then meets exactly the rows that
 * each of its own rows would have met, so the other side may be anything, and may repeat a key.
 */
final class GroupBelowJoin implements GroupingRule<JoinNode> {
    @Override
    public boolean computes(JoinNode join, Expression expression, GroupingContext context) {
        return sidesWith(extractUnique(expression), join).stream().anyMatch(side -> context.computes(side, expression));
    }

    @Override
    public Optional<GroupedRows> group(JoinNode join, GroupRequest request, GroupingContext context) {
        PlanNode fact = sidesWith(extractUnique(request.arguments()), join).stream()
                .filter(side -> !SeracScans.enabledIn(side, context.session()).isEmpty())
                .max(comparingDouble(side -> largestScan(side, context)))
                .orElse(null);
        if (fact == null) {
            return context.giveUp(
                    "the aggregates read both sides of a join, its outer side, or a table that is not Serac's");
        }
        boolean left = fact.equals(join.getLeft());

        KeyParts parts = new KeyParts(fact, context);
        join.getCriteria()
                .forEach(clause -> parts.add((left ? clause.getLeft() : clause.getRight()).toSymbolReference()));
        join.getFilter().ifPresent(parts::add);
        request.keys().forEach(parts::add);

        return parts.group(request.calls()).map(groups -> {
            Map<Expression, Expression> keys = toMap(request.keys(), key -> parts.over(groups, key));
            Set<Symbol> outputs = new LinkedHashSet<>(extractUnique(keys.values()));
            outputs.addAll(groups.partialSymbols());
            PlanNode newLeft = left ? groups.node() : join.getLeft();
            PlanNode newRight = left ? join.getRight() : groups.node();
            return groups.passedThrough(
                    new JoinNode(
                            context.newId(),
                            join.getType(),
                            newLeft,
                            newRight,
                            join.getCriteria(),
                            outputsOf(newLeft, outputs),
                            outputsOf(newRight, outputs),
                            false,
                            join.getFilter().map(filter -> parts.over(groups, filter)),
                            join.getDistributionType(),
                            join.isSpillable(),
                            Map.of(),
                            Optional.empty()),
                    keys);
        });
    }

    /** The sides that have all the columns, and that the join never pads with nulls. */
    static List<PlanNode> sidesWith(Set<Symbol> columns, JoinNode join) {
        List<PlanNode> preserved = switch (join.getType()) {
            case INNER -> List.of(join.getLeft(), join.getRight());
            case LEFT -> List.of(join.getLeft());
            case RIGHT -> List.of(join.getRight());
            case FULL -> List.of();
        };
        return preserved.stream()
                .filter(side -> side.getOutputSymbols().containsAll(columns))
                .toList();
    }

    static double largestScan(PlanNode side, GroupingContext context) {
        return SeracScans.enabledIn(side, context.session()).stream()
                .mapToDouble(scan -> context.stats().getStats(scan).getOutputRowCount())
                .filter(Double::isFinite)
                .max()
                .orElse(0);
    }

    private static List<Symbol> outputsOf(PlanNode side, Set<Symbol> wanted) {
        return side.getOutputSymbols().stream().filter(wanted::contains).toList();
    }
}
