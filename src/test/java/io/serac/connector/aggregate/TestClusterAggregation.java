package io.serac.connector.aggregate;

import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.serac.metrics.Counter.FILES_ANSWERED_FROM_SUMMARY;
import static io.serac.testing.FinishedQueries.finalInfo;
import static io.trino.execution.FailureInjector.InjectedFailureType.TASK_FAILURE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

import io.airlift.units.Duration;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.execution.FailureInjector;
import io.trino.execution.NoOpFailureInjector;
import io.trino.execution.QueryInfo;
import io.trino.execution.TaskState;
import io.trino.spi.ErrorType;
import io.trino.spi.QueryId;
import io.trino.testing.QueryRunner.MaterializedResultWithPlan;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

@TestInstance(PER_CLASS)
class TestClusterAggregation {
    private static final String BY_MONTH =
            "SELECT date_trunc('month', orderdate), sum(custkey), count(*) FROM by_year GROUP BY 1";

    private Queries queries;
    // To this session every scan is large.
    private Queries large;

    @BeforeAll
    void start(@TempDir Path spool) {
        queries = Queries.start(SeracQueryRunner.builder()
                .setWorkerCount(2)
                .setAdditionalModule(binder -> newOptionalBinder(binder, FailureInjector.class)
                        .setBinding()
                        .toInstance(new FirstAttemptsFail()))
                .addExtraProperty("retry-initial-delay", "10ms")
                .withExchange("filesystem", Map.of("exchange.base-directories", spool.toString())));
        large = queries.with("aggregation_single_node_max_size", "1B");
        queries.write("""
                CREATE TABLE by_year WITH (partitioning = ARRAY['year(orderdate)']) AS
                SELECT orderdate, custkey, orderstatus FROM tpch.tiny.orders""");
    }

    @AfterAll
    void stop() {
        queries.close();
    }

    @Test
    void scansAddUpTheWorkOfAllNodes() {
        String sql = """
                SELECT date_trunc('month', orderdate), max(custkey + 1), sum(custkey) FROM by_year
                WHERE orderstatus IN ('F', 'O', 'P', 'é') AND custkey NOT BETWEEN 7 AND 9 GROUP BY 1""";
        String columns = "files_from_summaries, files_read, reason";
        assertThat(large.scans(
                        large.runner().executeWithPlan(large.session(), sql).queryId(), columns))
                .isEqualTo("[[0, 7, null]]");
        QueryId again = large.runner().executeWithPlan(large.session(), sql).queryId();
        assertThat(large.scans(again, columns)).isEqualTo("[[7, 0, null]]");
        assertThat(large.text("""
                        SELECT count(DISTINCT node_id) > 1 FROM system.scan_work
                        WHERE scan_id IN (SELECT scan_id FROM system.scan_plans WHERE query_id = '%s')""".formatted(again))).isEqualTo("[[true]]");

        String byStatus = "SELECT orderstatus, sum(custkey) FROM by_year GROUP BY 1";
        assertThat(large.scans(
                        large.runner()
                                .executeWithPlan(large.session(), byStatus)
                                .queryId(),
                        columns + ", reason_detail"))
                .startsWith("[[0, 7, too_large_for_one_node, ")
                .endsWith("The planner extension has no such limit.]]");
    }

    @Test
    void disjointGroupsAreSpreadAndFoundAgain() {
        large.assertPushed(BY_MONTH);
        MaterializedResultWithPlan result = large.runner().executeWithPlan(large.session(), BY_MONTH);
        assertThat(info(result.queryId())
                        .getStages()
                        .orElseThrow()
                        .getStages()
                        .getLast()
                        .tasks())
                .hasSizeGreaterThan(1);
        assertThat(large.count(BY_MONTH).get(FILES_ANSWERED_FROM_SUMMARY)).isEqualTo(7);
    }

    @Test
    void largeScanIsNotFunneledThroughOneNode() {
        String byStatus = "SELECT orderstatus, sum(custkey) FROM by_year GROUP BY 1";
        large.assertDeclined(byStatus, DeclineReason.TOO_LARGE_FOR_ONE_NODE);
        large.assertDeclined("SELECT sum(custkey) FROM by_year", DeclineReason.TOO_LARGE_FOR_ONE_NODE);
        large.assertPushed("SELECT count(*) FROM by_year");
        queries.assertPushed(byStatus);
    }

    @Test
    void randomAggregatesAgreeWithTrinoAlsoUnderTaskRetries() {
        RandomAggregates random = new RandomAggregates(2, "random_rows");
        random.createTable(queries.root());
        for (int index = 0; index < 12; index++) {
            String sql = random.nextQuery();
            List<String> expected = queries.expected(sql);
            Queries sized = index % 2 == 0 ? queries : queries.with("aggregation_single_node_max_size", "12kB");
            assertThat(Queries.sorted(sized.execute(sql))).as(sql).isEqualTo(expected);
            if (index % 3 == 0) {
                assertThat(Queries.sorted(runWithRetries(sized, sql).result()))
                        .as(sql)
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void retriedOwnersEmitEachGroupOnce() {
        MaterializedResultWithPlan result = runWithRetries(large, BY_MONTH);
        assertThat(Queries.sorted(result.result())).isEqualTo(queries.expected(BY_MONTH));
        assertThat(info(result.queryId()).getStages().orElseThrow().getStages().stream()
                        .flatMap(stage -> stage.tasks().stream()))
                .anyMatch(task -> task.taskStatus().state() == TaskState.FAILED);
    }

    @Test
    void topGroupsNeedOneOwner() {
        String top = BY_MONTH + " ORDER BY 2 DESC LIMIT 5";
        assertThat(queries.explain(top)).contains("topN=");
        assertThat(large.explain(top)).contains("aggregation=").doesNotContain("topN=");
        queries.assertRight(top);
        large.assertRight(top);
    }

    @Test
    void everyTaskChoosesTheSameTiedSeries() {
        // Hundreds of customers tie, and each has rows in several files.
        String template = """
                SELECT custkey, orderdate FROM by_year JOIN
                (SELECT custkey AS best FROM by_year GROUP BY 1 ORDER BY max(orderstatus) DESC%s LIMIT 3) ON custkey = best""";
        String rows = template.formatted("");
        assertThat(queries.explain(rows)).contains("lookup=");
        List<String> expected = queries.expected(template.formatted(", custkey"));
        assertThat(Queries.sorted(queries.execute(rows))).isEqualTo(expected);
        assertThat(Queries.sorted(runWithRetries(queries, rows).result())).isEqualTo(expected);
        assertThat(runWithRetries(queries, "SELECT count(orderdate) FROM (%s)".formatted(rows))
                        .result()
                        .getOnlyValue())
                .isEqualTo((long) expected.size());
    }

    private QueryInfo info(QueryId query) {
        return finalInfo(queries.runner(), query);
    }

    private static MaterializedResultWithPlan runWithRetries(Queries base, String sql) {
        Session session = Session.builder(base.session())
                .setTraceToken(Optional.of("retried"))
                .setSystemProperty("retry_policy", "TASK")
                .setSystemProperty("fault_tolerant_execution_task_memory", "64MB")
                .build();
        return base.runner().executeWithPlan(session, sql);
    }

    /** Fails the first attempt of every task of a query that has a trace token. */
    private static final class FirstAttemptsFail extends NoOpFailureInjector {
        @Override
        public Optional<InjectedFailure> getInjectedFailure(String traceToken, int stage, int partition, int attempt) {
            return Optional.of(new InjectedFailure(TASK_FAILURE, Optional.of(ErrorType.INTERNAL_ERROR)))
                    .filter(_ -> attempt == 0);
        }

        @Override
        public Duration getRequestTimeout() {
            return Duration.valueOf("1m");
        }
    }
}
