package io.serac.planner.rule;

import com.google.common.collect.Sets;
import io.trino.sql.ir.Expression;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.SymbolsExtractor;
import io.trino.sql.planner.optimizations.PlanNodeSearcher;
import io.trino.sql.planner.plan.Assignments;
import io.trino.sql.planner.plan.FilterNode;
import io.trino.sql.planner.plan.GroupIdNode;
import io.trino.sql.planner.plan.JoinNode;
import io.trino.sql.planner.plan.JoinType;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.ProjectNode;
import io.trino.sql.planner.plan.SemiJoinNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trino.sql.planner.plan.UnionNode;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Moves joins with small tables into the larger table's scan, which can then be grouped by their columns. Such a scan
 * cannot emit rows, so the result may only be used if it {@linkplain #isSettled ends up grouped}. One instance serves one
 * aggregation.
 */
final class LookUpDimensions {
    private final GroupingContext context;
    private final Set<TableScanNode> scansWithLookups = Sets.newIdentityHashSet();

    LookUpDimensions(GroupingContext context) {
        this.context = context;
    }

    /** An aggregation's source with as many look-ups as fit, or empty if none does. */
    Optional<PlanNode> rewrite(PlanNode source) {
        PlanNode rewritten = visit(source);
        return isSettled(rewritten) ? Optional.empty() : Optional.of(rewritten);
    }

    /** Whether no scan with a look-up is left that emits rows. */
    boolean isSettled(PlanNode plan) {
        return scansWithLookups.isEmpty()
                || !PlanNodeSearcher.searchFrom(plan)
                        .where(scansWithLookups::contains)
                        .matches();
    }

    private PlanNode visit(PlanNode node) {
        return switch (node) {
            case JoinNode join -> visitJoin(join);
            case SemiJoinNode join -> join.replaceChildren(List.of(visit(join.getSource()), join.getFilteringSource()));
            case ProjectNode _, FilterNode _, GroupIdNode _, UnionNode _ ->
                node.replaceChildren(node.getSources().stream().map(this::visit).toList());
            default -> node;
        };
    }

    private PlanNode visitJoin(JoinNode join) {
        if (join.getType() == JoinType.FULL || join.getCriteria().isEmpty()) {
            return join;
        }
        PlanNode left = visit(join.getLeft());
        PlanNode right = visit(join.getRight());
        boolean inner = join.getType() == JoinType.INNER;
        boolean leftFirst = inner
                ? GroupBelowJoin.largestScan(join.getLeft(), context)
                        >= GroupBelowJoin.largestScan(join.getRight(), context)
                : join.getType() == JoinType.LEFT;
        Supplier<Optional<PlanNode>> intoLeft = () -> lookUp(join, left, right, join.getCriteria());
        Supplier<Optional<PlanNode>> intoRight = () -> lookUp(
                join,
                right,
                left,
                join.getCriteria().stream().map(JoinNode.EquiJoinClause::flip).toList());
        // A filter can make the larger table look like the smaller one.
        return (leftFirst ? intoLeft : intoRight)
                .get()
                .or(() -> inner ? (leftFirst ? intoRight : intoLeft).get() : Optional.empty())
                .orElseGet(() -> join.replaceChildren(
                        leftFirst ? List.of(left, join.getRight()) : List.of(join.getLeft(), right)));
    }

    /** @param criteria each with the fact table's column on the left */
    private Optional<PlanNode> lookUp(
            JoinNode join, PlanNode facts, PlanNode dimension, List<JoinNode.EquiJoinClause> criteria) {
        boolean inner = join.getType() == JoinType.INNER;
        if (!inner && join.getFilter().isPresent()) {
            return refuse(facts, "it is an outer join with a condition besides equalities");
        }
        Set<Symbol> needed = new LinkedHashSet<>(join.getOutputSymbols());
        join.getFilter().ifPresent(filter -> needed.addAll(SymbolsExtractor.extractUnique(filter)));
        return lookUp(facts, dimension, criteria, inner, needed)
                .map(joined -> join.getFilter()
                        .<PlanNode>map(filter -> new FilterNode(context.newId(), joined, filter))
                        .orElse(joined))
                .map(joined -> new ProjectNode(context.newId(), joined, Assignments.identity(join.getOutputSymbols())));
    }

    /** The result has the outputs of the fact table's side, and those of the dimension that are needed. */
    private Optional<PlanNode> lookUp(
            PlanNode facts,
            PlanNode dimension,
            List<JoinNode.EquiJoinClause> criteria,
            boolean inner,
            Set<Symbol> needed) {
        // Trino has yet to undo the cross join that a FROM list makes of two dimensions.
        if (inner && dimension instanceof JoinNode cross && cross.isCrossJoin()) {
            Function<PlanNode, List<JoinNode.EquiJoinClause>> criteriaOf = side -> criteria.stream()
                    .filter(clause -> side.getOutputSymbols().contains(clause.getRight()))
                    .toList();
            return lookUp(facts, visit(cross.getLeft()), criteriaOf.apply(cross.getLeft()), true, needed)
                    .flatMap(joined ->
                            lookUp(joined, visit(cross.getRight()), criteriaOf.apply(cross.getRight()), true, needed));
        }
        // After an inner join, the dimension's key is the fact table's.
        Map<Symbol, Symbol> aliases = new LinkedHashMap<>();
        criteria.stream()
                .filter(_ -> inner)
                .forEach(clause -> aliases.putIfAbsent(clause.getRight(), clause.getLeft()));
        List<Symbol> added = dimension.getOutputSymbols().stream()
                .filter(symbol -> needed.contains(symbol) && !aliases.containsKey(symbol))
                .toList();
        Optional<LookupOffer> offer = criteria.isEmpty()
                ? Optional.empty()
                : LookupOffer.of(
                        dimension,
                        criteria.stream().map(JoinNode.EquiJoinClause::getRight).toList(),
                        added,
                        inner,
                        context);
        if (offer.isEmpty()) {
            return refuse(
                    facts,
                    "its other side is not a table of this catalog with only filters and columns that Serac computes");
        }
        List<Expression> keys = criteria.stream()
                .<Expression>map(clause -> clause.getLeft().toSymbolReference())
                .toList();
        return attach(facts, keys, offer.get()).map(joined -> {
            Assignments.Builder assignments = Assignments.builder().putIdentities(joined.getOutputSymbols());
            aliases.forEach((alias, key) -> assignments.put(alias, key.toSymbolReference()));
            return new ProjectNode(context.newId(), joined, assignments.build());
        });
    }

    /** Carries the look-up down to the scan that computes its keys, and the added columns back up. */
    private Optional<PlanNode> attach(PlanNode node, List<Expression> keys, LookupOffer offer) {
        return switch (node) {
            case TableScanNode scan ->
                offer.makeTo(scan, keys).map(joined -> {
                    scansWithLookups.add(joined);
                    return joined;
                });
            case FilterNode filter ->
                attach(filter.getSource(), keys, offer).map(source -> filter.replaceChildren(List.of(source)));
            case ProjectNode project ->
                GroupBelowProject.inlineAll(project, keys)
                        .flatMap(inlined -> attach(project.getSource(), inlined, offer))
                        .map(source -> new ProjectNode(
                                context.newId(),
                                source,
                                Assignments.builder()
                                        .putAll(project.getAssignments())
                                        .putIdentities(offer.added())
                                        .build()));
            case JoinNode join ->
                GroupBelowJoin.sidesWith(SymbolsExtractor.extractUnique(keys), join).stream()
                        .findFirst()
                        .flatMap(side -> attach(side, keys, offer)
                                .map(joined -> replaceSide(join, side, joined, offer.added())));
            default -> Optional.empty();
        };
    }

    private JoinNode replaceSide(JoinNode join, PlanNode side, PlanNode replacement, List<Symbol> added) {
        boolean left = side.equals(join.getLeft());
        List<Symbol> outputs = Stream.concat(
                        (left ? join.getLeftOutputSymbols() : join.getRightOutputSymbols()).stream(), added.stream())
                .toList();
        return new JoinNode(
                context.newId(),
                join.getType(),
                left ? replacement : join.getLeft(),
                left ? join.getRight() : replacement,
                join.getCriteria(),
                left ? outputs : join.getLeftOutputSymbols(),
                left ? join.getRightOutputSymbols() : outputs,
                false,
                join.getFilter(),
                join.getDistributionType(),
                join.isSpillable(),
                Map.of(),
                Optional.empty());
    }

    private Optional<PlanNode> refuse(PlanNode facts, String reason) {
        SeracScans.enabledIn(facts, context.session()).forEach(scan -> LookupOffer.report(scan, reason, context));
        return Optional.empty();
    }
}
