package io.serac.connector.plan;

import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.session.SessionSettings;
import io.serac.metrics.Counters;
import io.serac.plan.FilePlanner;
import io.serac.plan.ScanPlan;
import io.serac.plan.ScanThreads;
import io.serac.plan.SplitSizing;
import io.trino.spi.NodeManager;
import io.trino.spi.connector.ConnectorExpressionEvaluator;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.Constraint;

/** Makes the split source of a scan that is not aggregated. */
public final class ScanSplits {
    private static final DataSize DEFAULT_MAX_SPLIT_SIZE = DataSize.of(128, DataSize.Unit.MEGABYTE);

    private final FilePlanner planner;
    private final NodeManager nodes;
    private final PlanningThreads threads;
    private final ConnectorExpressionEvaluator evaluator;
    private final Counters totals;
    private final IncrementalScans incrementalScans;

    @Inject
    ScanSplits(
            FilePlanner planner,
            NodeManager nodes,
            PlanningThreads threads,
            ConnectorExpressionEvaluator evaluator,
            Counters totals,
            IncrementalScans incrementalScans) {
        this.incrementalScans = incrementalScans;
        this.evaluator = evaluator;
        this.totals = totals;
        this.planner = planner;
        this.nodes = nodes;
        this.threads = threads;
    }

    /** @param engineFilter what the engine evaluates on the scan's rows */
    public ConnectorSplitSource create(ConnectorSession session, SeracTableHandle table, Constraint engineFilter) {
        SplitSizing sizing = new SplitSizing(
                Math.max(
                        SessionSettings.maxSplitSize(session)
                                .orElse(DEFAULT_MAX_SPLIT_SIZE)
                                .toBytes(),
                        1),
                Math.max(nodes.getWorkerNodes().size(), 1),
                ScanThreads.of(table.snapshot()));
        Counters counters = totals.newChild();
        ScanPlan plan = new ScanPlan(
                planner,
                table.snapshot(),
                table.spec(),
                new EngineFilterPruner(evaluator, session, table, engineFilter),
                table.planOptions(SessionSettings.planOptions(session)),
                sizing,
                counters);
        incrementalScans.of(session).ifPresent(plan::restrictTo);
        return new ScanSplitSource(table, session, plan, threads.splitSources(), counters);
    }
}
