package io.serac.connector.partial;

import static io.serac.metrics.Counter.FILES_SKIPPED_BY_PARTITION;
import static io.serac.metrics.Counter.FILES_SKIPPED_BY_RUNTIME_FILTER;
import static io.trino.plugin.base.expression.ConnectorExpressions.extractVariables;

import com.google.inject.Inject;
import io.serac.aggregate.planning.SummaryPlan;
import io.serac.aggregate.planning.SummaryPlanner;
import io.serac.aggregate.summary.AggregationLayout;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.plan.EngineFilterPruner;
import io.serac.connector.plan.PlanningThreads;
import io.serac.connector.session.SessionSettings;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.metrics.Counters;
import io.serac.plan.Aggregation;
import io.serac.plan.FilePlanner;
import io.serac.plan.PlanOptions;
import io.serac.plan.PlannedFile;
import io.serac.plan.PlannedManifest;
import io.serac.plan.Pruner;
import io.serac.plan.ScanThreads;
import io.trino.spi.NodeManager;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorExpressionEvaluator;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.Constraint;
import io.trino.spi.predicate.TupleDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Plans a partially aggregated scan. What the engine filters its groups by, be it a predicate or a join's keys, excludes
 * whole files and no rows. So it stays out of the summaries' keys, and they serve whatever the next query filters by.
 */
public final class PartialSplits {
    private final FilePlanner planner;
    private final NodeManager nodes;
    private final PlanningThreads threads;
    private final ConnectorExpressionEvaluator evaluator;
    private final Counters totals;

    @Inject
    PartialSplits(
            FilePlanner planner,
            NodeManager nodes,
            PlanningThreads threads,
            ConnectorExpressionEvaluator evaluator,
            Counters totals) {
        this.planner = planner;
        this.nodes = nodes;
        this.threads = threads;
        this.evaluator = evaluator;
        this.totals = totals;
    }

    /** @param engineFilter what the engine evaluates on the scan's groups */
    public ConnectorSplitSource create(ConnectorSession session, SeracTableHandle table, Constraint engineFilter) {
        Counters counters = totals.newChild();
        return new PartialSplitSource(
                session,
                runtimeFilter -> runtimeFilter.isNone()
                        ? List.of()
                        : new UnitPlacement(nodes.getWorkerNodes(), ScanThreads.of(table.snapshot()))
                                .splits(plan(session, table, engineFilter, runtimeFilter, counters)),
                threads.splitSources(),
                counters);
    }

    private SummaryPlan plan(
            ConnectorSession session,
            SeracTableHandle table,
            Constraint engineFilter,
            TupleDomain<ColumnHandle> runtimeFilter,
            Counters counters) {
        Aggregation aggregation = table.spec().aggregation().orElseThrow();
        PlanOptions options = SessionSettings.planOptions(session);
        List<Expression> joinKeys = new ArrayList<>();
        runtimeFilter
                .getDomains()
                .orElseThrow()
                .forEach((column, domain) -> key(aggregation, column)
                        .flatMap(key -> Expressions.inDomain(key, domain))
                        .ifPresent(joinKeys::add));
        Pruner byJoinKeys = new Pruner(table.snapshot(), joinKeys, options);
        EngineFilterPruner byEngineFilter =
                new EngineFilterPruner(evaluator, session, table, overRows(aggregation, engineFilter));
        boolean prunesFiles = options.pruning()
                && (!joinKeys.isEmpty()
                        || !extractVariables(engineFilter.getExpression()).isEmpty());

        SummaryPlanner summaries = new SummaryPlanner(
                new AggregationLayout(aggregation).parts().getFirst(),
                table.spec().filter(),
                counters);
        for (PlannedManifest manifest :
                planner.plan(table.snapshot(), table.spec().filter(), options, counters)) {
            if (!prunesFiles) {
                summaries.add(manifest);
                continue;
            }
            for (PlannedFile file : manifest.files()) {
                if (!byJoinKeys.mayMatch(file)) {
                    counters.increment(FILES_SKIPPED_BY_RUNTIME_FILTER);
                } else if (!byEngineFilter.test(file)) {
                    counters.increment(FILES_SKIPPED_BY_PARTITION);
                } else {
                    summaries.add(file);
                }
            }
        }
        return summaries.finish();
    }

    /** The filter with each key's column in place of the scan's output. */
    private static Constraint overRows(Aggregation aggregation, Constraint overGroups) {
        Map<String, ColumnHandle> keys = new HashMap<>();
        overGroups
                .getAssignments()
                .forEach((name, column) ->
                        key(aggregation, column).ifPresent(key -> keys.put(name, new SeracColumnHandle(name, key))));
        return new Constraint(TupleDomain.all(), overGroups.getExpression(), keys);
    }

    private static Optional<Expression> key(Aggregation aggregation, ColumnHandle output) {
        int index = ((SeracColumnHandle) output).fieldId();
        return index < aggregation.keys().size()
                ? Optional.of(aggregation.keys().get(index))
                : Optional.empty();
    }
}
