package io.serac.planner.rule;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import io.trino.connector.CatalogHandle;
import io.trino.cost.StatsCalculator;
import io.trino.sql.PlannerContext;
import io.trino.sql.ir.Expression;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.optimizations.PlanOptimizer;
import io.trino.sql.planner.plan.AggregationNode;
import io.trino.sql.planner.plan.DistinctLimitNode;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.SimplePlanRewriter;
import io.trino.sql.planner.plan.TableScanNode;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The pass that makes Serac's scans emit groups. Each aggregation asks its source for them, {@link GroupingRule}s carry
 * the request down to the scans, and the plan changes only if it arrives there and saves enough rows.
 */
public final class PushPartialAggregationIntoScans implements PlanOptimizer {
    private static final String MIN_REDUCTION = "partial_aggregation_min_reduction";

    private final PlannerContext plannerContext;
    private final StatsCalculator statsCalculator;

    public PushPartialAggregationIntoScans(PlannerContext plannerContext, StatsCalculator statsCalculator) {
        this.plannerContext = plannerContext;
        this.statsCalculator = statsCalculator;
    }

    @Override
    public PlanNode optimize(PlanNode plan, Context query) {
        List<TableScanNode> scans = SeracScans.enabledIn(plan, query.session());
        if (scans.isEmpty()) {
            return plan;
        }
        GroupingContext context = new GroupingContext(plannerContext, statsCalculator, query);
        Set<CatalogHandle> catalogs = new HashSet<>();
        for (TableScanNode scan : scans) {
            if (catalogs.add(scan.getTable().catalogHandle())) {
                GroupInTableScan.report(scan, List.of(), context);
            }
        }
        return SimplePlanRewriter.rewriteWith(new Rewriter(context), plan);
    }

    private static final class Rewriter extends SimplePlanRewriter<Void> {
        private final GroupingContext context;

        private Rewriter(GroupingContext context) {
            this.context = context;
        }

        @Override
        public PlanNode visitAggregation(AggregationNode original, RewriteContext<Void> rewrite) {
            Optional<PlanNode> withLookups = groupWithLookups(original, rewrite);
            if (withLookups.isPresent()) {
                return withLookups.get();
            }
            AggregationNode node = (AggregationNode) rewrite.defaultRewrite(original);
            List<TableScanNode> scans = scansOfRows(node.getSource());
            if (scans.isEmpty() || node.getStep() != AggregationNode.Step.SINGLE) {
                return node;
            }
            return orElseExplain(MergeGroups.rewrite(node, reducesEnough(scans), context), node, scans);
        }

        /** Trino stops reading once it has enough values, which is better unless it would read everything anyway. */
        @Override
        public PlanNode visitDistinctLimit(DistinctLimitNode original, RewriteContext<Void> rewrite) {
            DistinctLimitNode node = (DistinctLimitNode) rewrite.defaultRewrite(original);
            List<TableScanNode> scans = scansOfRows(node.getSource());
            if (scans.isEmpty()) {
                return node;
            }
            GroupRequest request = new GroupRequest(
                    node.getDistinctSymbols().stream()
                            .<Expression>map(Symbol::toSymbolReference)
                            .collect(toImmutableSet()),
                    List.of());
            Optional<PlanNode> rewritten = context.group(node.getSource(), request)
                    .filter(reducesEnough(scans))
                    .flatMap(groups -> groups.reduction().groups() <= node.getLimit()
                            ? Optional.of(node.replaceChildren(List.of(groups.node())))
                            : context.giveUp("the LIMIT is likely to be reached before all rows are read"));
            return orElseExplain(rewritten, node, scans);
        }

        /** Dimensions are looked up before the aggregations inside them are rewritten, which would hide a DISTINCT. */
        private Optional<PlanNode> groupWithLookups(AggregationNode original, RewriteContext<Void> rewrite) {
            LookUpDimensions lookups = new LookUpDimensions(context);
            Optional<PlanNode> grouped = Optional.of(original.getSource())
                    .filter(_ -> original.getStep() == AggregationNode.Step.SINGLE)
                    .flatMap(lookups::rewrite)
                    .map(source -> (AggregationNode) rewrite.defaultRewrite(original.replaceChildren(List.of(source))))
                    .flatMap(node -> MergeGroups.rewrite(node, reducesEnough(scansOfRows(node.getSource())), context))
                    .filter(lookups::isSettled);
            context.takeReason()
                    .filter(_ -> grouped.isEmpty())
                    .ifPresent(reason -> scansOfRows(original.getSource())
                            .forEach(scan -> LookupOffer.report(scan, reason, context)));
            return grouped;
        }

        /** Those below another aggregation are that one's concern. */
        private List<TableScanNode> scansOfRows(PlanNode node) {
            return switch (node) {
                case AggregationNode _, DistinctLimitNode _ -> List.of();
                case TableScanNode scan -> SeracScans.enabledIn(scan, context.session());
                default ->
                    node.getSources().stream()
                            .flatMap(source -> scansOfRows(source).stream())
                            .toList();
            };
        }

        private Predicate<GroupedRows> reducesEnough(List<TableScanNode> scans) {
            double factor = scans.stream()
                    .mapToDouble(scan -> SeracScans.property(scan, context.session(), MIN_REDUCTION, Double.class))
                    .max()
                    .orElseThrow();
            return groups -> {
                GroupedRows.Reduction reduction = groups.reduction();
                if (reduction.groups() * factor <= reduction.rows()) {
                    return true;
                }
                context.giveUp("too many groups are expected for " + MIN_REDUCTION);
                return false;
            };
        }

        private PlanNode orElseExplain(Optional<PlanNode> rewritten, PlanNode original, List<TableScanNode> scans) {
            Optional<String> reason = context.takeReason();
            if (rewritten.isEmpty() && reason.isPresent()) {
                scans.forEach(scan -> GroupInTableScan.report(scan, List.of(reason.get()), context));
            }
            return rewritten.orElse(original);
        }
    }
}
