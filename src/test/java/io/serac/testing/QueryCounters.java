package io.serac.testing;

import io.serac.metrics.Counter;
import io.trino.Session;
import io.trino.execution.QueryStats;
import io.trino.operator.OperatorStats;
import io.trino.spi.metrics.Count;
import io.trino.spi.metrics.Metrics;
import io.trino.testing.MaterializedResult;
import io.trino.testing.QueryRunner;
import io.trino.testing.QueryRunner.MaterializedResultWithPlan;

/** A query's result, and the counters that its planning and its scans reported. */
public record QueryCounters(MaterializedResult result, Metrics metrics) {
    public static QueryCounters run(QueryRunner runner, String sql) {
        return run(runner, runner.getDefaultSession(), sql);
    }

    public static QueryCounters run(QueryRunner runner, Session session, String sql) {
        MaterializedResultWithPlan executed = runner.executeWithPlan(session, sql);
        QueryStats stats = FinishedQueries.finalInfo(runner, executed.queryId()).getQueryStats();
        Metrics metrics = stats.getOperatorSummaries().stream()
                .map(OperatorStats::getConnectorMetrics)
                .reduce(Metrics.EMPTY, Metrics::mergeWith);
        return new QueryCounters(executed.result(), metrics);
    }

    public long get(Counter counter) {
        return total(counter.metricName()) + total(counter.planningMetricName());
    }

    private long total(String name) {
        return metrics.getMetrics().get(name) instanceof Count<?> count ? count.getTotal() : 0;
    }
}
