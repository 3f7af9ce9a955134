package io.serac.planner;

import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.serac.metrics.Counter.FILES_ANSWERED_BY_READING;
import static io.serac.metrics.Counter.FILES_ANSWERED_FROM_METADATA;
import static io.serac.metrics.Counter.FILES_ANSWERED_FROM_SUMMARY;
import static io.serac.metrics.Counter.FILES_SKIPPED_BY_PARTITION;
import static io.serac.metrics.Counter.FILES_SKIPPED_BY_RUNTIME_FILTER;
import static io.serac.testing.FinishedQueries.finalInfo;
import static io.trino.execution.FailureInjector.InjectedFailureType.TASK_FAILURE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

import io.airlift.units.Duration;
import io.serac.testing.QueryCounters;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.execution.FailureInjector;
import io.trino.execution.NoOpFailureInjector;
import io.trino.execution.StageInfo;
import io.trino.execution.TaskState;
import io.trino.spi.ErrorType;
import io.trino.testing.DistributedQueryRunner;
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

/** A coordinator that runs no splits, and two workers. */
@TestInstance(PER_CLASS)
final class TestPartialAggregationOnACluster {
    private static final String CHART = """
            SELECT mode, count(*), count(DISTINCT store), sum(quantity), avg(price), min(day), bool_or(store = 5), round(stddev(price), 6),
                round(corr(quantity, store), 6), max_by(id, id), approx_distinct(day), count_if(store > part)
            FROM facts GROUP BY 1""";

    private PlannerQueries queries;

    @BeforeAll
    void start(@TempDir Path spool) {
        queries = PlannerQueries.start(SeracQueryRunner.builder()
                        .setWorkerCount(2)
                        .addCoordinatorProperty("node-scheduler.include-coordinator", "false")
                        .withPlannerExtension(binder -> newOptionalBinder(binder, FailureInjector.class)
                                .setBinding()
                                .toInstance(new FirstAttemptsFail()))
                        .addExtraProperty("retry-initial-delay", "10ms")
                        .withExchange("filesystem", Map.of("exchange.base-directories", spool.toString())))
                .createTables();
    }

    @AfterAll
    void stop() {
        queries.close();
    }

    @Test
    void testAnswers() {
        queries.assertGrouped(CHART);
        queries.assertRight(CHART.replace("facts", "nothing"));
        queries.assertGrouped("SELECT part, count(*), min(part) FROM facts GROUP BY 1");
        queries.assertGrouped("SELECT min(id), max(id) FROM facts");
        queries.assertGrouped("SELECT mode, sum(price) FROM facts GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 2");
        assertThat(queries.count("SELECT count(*) FROM stores").get(FILES_ANSWERED_FROM_METADATA))
                .isOne();
    }

    @Test
    void testRefreshReadsOnlyTheNewFileAndTheEdges() {
        queries.execute("""
                CREATE TABLE events WITH (partitioning = ARRAY['month(day)']) AS
                SELECT DATE '2022-01-01' + INTERVAL '1' DAY * n AS day, n % 3 AS kind, n AS amount FROM UNNEST(sequence(0, 729)) t(n)""");
        String chart = """
                SELECT kind, sum(IF(kind = 1, amount, 0)), count(*) FROM events
                WHERE day >= DATE '2022-01-%1$s' AND day < DATE '2023-12-%1$s' GROUP BY 1""";
        MaterializedResultWithPlan first = queries.runner().executeWithPlan(queries.session(), chart.formatted(10));
        assertThat(stages(first).getLast().tasks()).hasSize(2);

        queries.execute("INSERT INTO events VALUES (DATE '2023-06-15', 1, 1000)");
        QueryCounters refresh = queries.count(chart.formatted(11));
        assertThat(refresh.get(FILES_ANSWERED_BY_READING)).isEqualTo(3);
        assertThat(refresh.get(FILES_ANSWERED_FROM_SUMMARY)).isEqualTo(22);
        assertThat(PlannerQueries.sorted(refresh.result()))
                .isEqualTo(queries.bundled().rows(chart.formatted(11)));
    }

    @Test
    void testFiltersAboveTheGroupsPruneFilesAndShareSummaries() {
        String join = "SELECT sum(id) FROM facts JOIN tpch.tiny.region ON part = regionkey WHERE name %s";
        PlannerQueries patient = queries.with("dynamic_filtering_wait_timeout", "1m")
                .withSystem("join_reordering_strategy", "NONE")
                .withSystem("join_distribution_type", "BROADCAST");
        patient.assertGrouped(join.formatted("<> ''"));

        QueryCounters one = patient.count(join.formatted("= 'ASIA'"));
        assertThat(one.get(FILES_SKIPPED_BY_RUNTIME_FILTER)).isEqualTo(3);
        assertThat(one.get(FILES_ANSWERED_FROM_SUMMARY)).isOne();
        patient.assertGrouped(join.formatted("= 'ASIA'"));

        String opaque = "SELECT sum(id) FROM facts WHERE contains(ARRAY[part * part], 4)";
        assertThat(queries.count(opaque).get(FILES_SKIPPED_BY_PARTITION)).isEqualTo(3);
        queries.assertGrouped(opaque);
    }

    @Test
    void testSplitsThatAreShortOfMemoryEmitWhatTheyHave() {
        queries.execute("""
                CREATE TABLE wide WITH (partitioning = ARRAY['part']) AS
                SELECT n % 24 AS part, n % 1999 AS k, n AS v FROM UNNEST(sequence(1, 9000)) t(n)""");
        queries.with("aggregation_max_memory", "16kB")
                .assertGrouped("SELECT k, count(*), sum(v), count(DISTINCT part) FROM wide GROUP BY 1");
        queries.with("aggregation_max_memory", "16kB").assertGrouped("SELECT k, avg(v) FROM wide GROUP BY 1");
    }

    @Test
    void testManyGroupsAreDividedByAKey() {
        // More cores would need more sets.
        assumeThat(Runtime.getRuntime().availableProcessors()).isLessThanOrEqualTo(64);
        queries.execute("""
                CREATE TABLE visits WITH (partitioning = ARRAY['week']) AS
                SELECT nullif(n % 90, 0) AS week, nullif(n % 97, 0) AS visitor FROM UNNEST(sequence(1, 10000)) t(n)""");
        PlannerQueries tight =
                queries.with("partial_aggregation_min_reduction", "8").with("aggregation_max_groups", "200");
        String weekly = "SELECT week, count(DISTINCT visitor) FROM visits GROUP BY 1";
        String top = "SELECT visitor, week, count(*) FROM visits GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 5";
        for (String sql : List.of(weekly, top)) {
            assertThat(tight.explain(sql)).contains("aggregation=");
            tight.assertRight(sql);
        }
        assertThat(tight.count(weekly).get(FILES_ANSWERED_FROM_SUMMARY)).isEqualTo(90);
        assertThat(tight.with("aggregation_max_groups", "50").explain(weekly)).doesNotContain("aggregation=");
    }

    @Test
    void testOnlyTheirShareMovesWhenWorkersComeAndGo() throws Exception {
        queries.execute("""
                CREATE TABLE moving WITH (partitioning = ARRAY['part']) AS
                SELECT n % 60 AS part, n % 7 AS k, n AS v FROM UNNEST(sequence(1, 600)) t(n)""");
        String chart = "SELECT k, sum(v) FROM moving GROUP BY 1";
        queries.assertGrouped(chart);

        DistributedQueryRunner runner = (DistributedQueryRunner) queries.runner();
        runner.addServers(1);
        assertAboutAThirdIsRead(chart);
        runner.removeWorker();
        assertAboutAThirdIsRead(chart);
    }

    /** Of 60 files, 20 are expected to move. The bounds fail less than once in a million runs. */
    private void assertAboutAThirdIsRead(String sql) {
        QueryCounters counters = queries.count(sql);
        assertThat(counters.get(FILES_ANSWERED_BY_READING)).isBetween(1L, 40L);
        assertThat(PlannerQueries.sorted(counters.result()))
                .isEqualTo(queries.bundled().rows(sql));
    }

    @Test
    void testTaskRetries() {
        Session retried = Session.builder(queries.session())
                .setTraceToken(Optional.of("retried"))
                .setSystemProperty("retry_policy", "TASK")
                .setSystemProperty("fault_tolerant_execution_task_memory", "64MB")
                .build();
        for (String sql : List.of(CHART, "SELECT region, sum(price) FROM facts JOIN stores USING (store) GROUP BY 1")) {
            MaterializedResultWithPlan result = queries.runner().executeWithPlan(retried, sql);
            assertThat(PlannerQueries.sorted(result.result()))
                    .isEqualTo(queries.bundled().rows(sql));
            assertThat(stages(result).getLast().tasks())
                    .anyMatch(task -> task.taskStatus().state() == TaskState.FAILED);
        }
    }

    private List<StageInfo> stages(MaterializedResultWithPlan result) {
        return finalInfo(queries.runner(), result.queryId())
                .getStages()
                .orElseThrow()
                .getStages();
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
