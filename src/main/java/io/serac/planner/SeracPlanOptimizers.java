package io.serac.planner;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.inject.Inject;
import io.serac.planner.rule.PushFinalAggregationOnOneNode;
import io.serac.planner.rule.PushPartialAggregationIntoScans;
import io.serac.planner.rule.PushProjectionWithCapturedColumns;
import io.trino.cost.CostCalculator;
import io.trino.cost.CostCalculator.EstimatedExchanges;
import io.trino.cost.CostComparator;
import io.trino.cost.ScalarStatsCalculator;
import io.trino.cost.StatsCalculator;
import io.trino.cost.TaskCountEstimator;
import io.trino.execution.TaskManagerConfig;
import io.trino.split.PageSourceManager;
import io.trino.split.SplitManager;
import io.trino.sql.PlannerContext;
import io.trino.sql.planner.NodePartitioningManager;
import io.trino.sql.planner.PlanOptimizers;
import io.trino.sql.planner.RuleStatsRecorder;
import io.trino.sql.planner.iterative.IterativeOptimizer;
import io.trino.sql.planner.iterative.Rule;
import io.trino.sql.planner.iterative.rule.OptimizeMixedDistinctAggregations;
import io.trino.sql.planner.iterative.rule.PushAggregationIntoTableScan;
import io.trino.sql.planner.iterative.rule.PushProjectionIntoTableScan;
import io.trino.sql.planner.iterative.rule.ReorderJoins;
import io.trino.sql.planner.optimizations.PlanOptimizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Trino's passes with Serac's among them. Passes are found by the types of their rules, since their names often change. */
final class SeracPlanOptimizers extends PlanOptimizers {
    private final List<PlanOptimizer> passes;

    @Inject
    SeracPlanOptimizers(
            PlannerContext plannerContext,
            TaskManagerConfig taskManagerConfig,
            SplitManager splitManager,
            PageSourceManager pageSourceManager,
            StatsCalculator statsCalculator,
            ScalarStatsCalculator scalarStatsCalculator,
            CostCalculator costWithoutExchanges,
            @EstimatedExchanges CostCalculator costWithExchanges,
            CostComparator costComparator,
            TaskCountEstimator taskCountEstimator,
            NodePartitioningManager nodePartitioningManager,
            RuleStatsRecorder ruleStats) {
        super(
                plannerContext,
                taskManagerConfig,
                splitManager,
                pageSourceManager,
                statsCalculator,
                scalarStatsCalculator,
                costWithoutExchanges,
                costWithExchanges,
                costComparator,
                taskCountEstimator,
                nodePartitioningManager,
                ruleStats);
        List<PlanOptimizer> all = new ArrayList<>(super.getPlanOptimizers());

        // Filters, projections and whole aggregations are in the scans by now. Mixed DISTINCT calls are still as
        // written, and joins are yet to be ordered, by the sizes of the groups.
        int place = passesWith(OptimizeMixedDistinctAggregations.class, all).getFirst();
        checkState(
                passesWith(PushAggregationIntoTableScan.class, all).getFirst() < place
                        && place < passesWith(ReorderJoins.class, all).getFirst(),
                "The Serac planner extension does not fit this Trino: its passes are in another order");

        // No rule that pushes into a scan asks for costs, so either calculator serves.
        BiFunction<String, Set<Rule<?>>, PlanOptimizer> newPass = (name, rules) ->
                new IterativeOptimizer(name, plannerContext, ruleStats, statsCalculator, costWithExchanges, rules);
        replaceRule(
                PushProjectionIntoTableScan.class,
                new PushProjectionWithCapturedColumns(plannerContext, scalarStatsCalculator),
                all,
                newPass);
        // A later pass of Trino's still offers what was not grouped partially.
        replaceRule(
                PushAggregationIntoTableScan.class,
                new PushFinalAggregationOnOneNode(plannerContext, taskCountEstimator),
                all.subList(0, place),
                newPass);
        all.add(place, new PushPartialAggregationIntoScans(plannerContext, statsCalculator));
        passes = List.copyOf(all);
    }

    @Override
    public List<PlanOptimizer> getPlanOptimizers() {
        return passes;
    }

    private static <R extends Rule<?>> void replaceRule(
            Class<R> type,
            R replacement,
            List<PlanOptimizer> passes,
            BiFunction<String, Set<Rule<?>>, PlanOptimizer> newPass) {
        for (int index : passesWith(type, passes)) {
            IterativeOptimizer pass = (IterativeOptimizer) passes.get(index);
            Set<Rule<?>> rules = pass.getRules().stream()
                    .<Rule<?>>map(rule -> type.isInstance(rule) ? replacement : rule)
                    .collect(toImmutableSet());
            passes.set(index, newPass.apply(pass.getName(), rules));
        }
    }

    private static List<Integer> passesWith(Class<?> ruleType, List<PlanOptimizer> passes) {
        List<Integer> indexes = IntStream.range(0, passes.size())
                .filter(index -> passes.get(index) instanceof IterativeOptimizer pass
                        && pass.getRules().stream().anyMatch(ruleType::isInstance))
                .boxed()
                .toList();
        checkState(
                !indexes.isEmpty(),
                "The Serac planner extension does not fit this Trino: no pass has the rule %s",
                ruleType.getSimpleName());
        return indexes;
    }
}
