package io.serac.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import io.serac.differential.DifferentialRun.Verdict;
import io.serac.testing.PushdownContract;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.plugin.memory.MemoryPlugin;
import io.trino.testing.QueryRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random statements give the same on Serac as on a copy in memory. {@code docs/contributing.md} has the options. */
final class TestDifferential {
    private static final String PREFIX = "serac.differential.";

    private final long firstSeed = Long.getLong(PREFIX + "seed", 1);
    private final int seeds = Integer.getInteger(PREFIX + "seeds", 1);
    private final int statements = Integer.getInteger(PREFIX + "statements", 80);
    private final int workers = Integer.getInteger(PREFIX + "workers", 0);
    private final String cacheSize = System.getProperty(PREFIX + "cache", "256MB");
    private final Map<String, String> sessionProperties = Splitter.on(',')
            .omitEmptyStrings()
            .withKeyValueSeparator('=')
            .split(System.getProperty(PREFIX + "session", ""));

    static Stream<Boolean> plannerExtension() {
        return Splitter.on(',')
                .splitToStream(System.getProperty(PREFIX + "planner", "false,true"))
                .map(Boolean::valueOf);
    }

    @ParameterizedTest(name = "planner extension: {0}")
    @MethodSource("plannerExtension")
    void seracAgreesWithTheMemoryConnector(boolean plannerExtension) throws Exception {
        List<AssertionError> differences = new ArrayList<>();
        PushdownContract contract = new PushdownContract();
        try (QueryRunner runner = start(contract, plannerExtension)) {
            for (long seed = firstSeed; seed < firstSeed + seeds; seed++) {
                Stopwatch stopwatch = Stopwatch.createStarted();
                DifferentialRun run = new DifferentialRun(runner, session(runner), plannerExtension, seed);
                run.run(statements);
                System.out.println("Differential seed %s: %s in %s".formatted(seed, run.verdicts(), stopwatch));
                differences.addAll(run.differences());
                assertThat(run.verdicts().count(Verdict.FAILS_ON_THE_COPY))
                        .as("statements that prove nothing")
                        .isLessThanOrEqualTo(run.verdicts().size() / 3);
            }
        }
        System.out.println("Differential offers accepted: " + contract.accepted() + ", plans: " + contract.plans());
        assertAll(differences.stream().map(difference -> () -> {
            throw difference;
        }));
    }

    @Test
    void shrinkingKeepsWhatMatters() {
        Sql culprit = Sql.of(Kind.INT, "abs(?)", List.of(Sql.text(Kind.INT, "id")));
        Sql sum = Sql.of(Kind.INT, "(? + ?)", List.of(Sql.text(Kind.INT, "k"), culprit));
        Sql statement = Sql.of(
                "SELECT ? FROM t?",
                Sql.list("", ", ", 1, List.of(Sql.text(Kind.TEXT, "lower(s)"), sum)),
                Sql.list(" WHERE ", " AND ", 0, List.of(Sql.text(Kind.BOOL, "k > 10"))));
        List<Sql> steps = Stream.iterate(
                        statement,
                        step -> step != null,
                        step -> step.smaller()
                                .filter(candidate -> candidate.toString().contains("abs"))
                                .findFirst()
                                .orElse(null))
                .toList();
        assertThat(steps.getLast()).hasToString("SELECT abs(1) FROM t");
    }

    private QueryRunner start(PushdownContract contract, boolean plannerExtension) throws Exception {
        SeracQueryRunner.Builder builder = SeracQueryRunner.builder()
                .checkContract(contract)
                .setWorkerCount(workers)
                .addSeracProperty("serac.cache.max-size", cacheSize)
                // A long run would otherwise fill the heap with finished queries and tasks.
                .addCoordinatorProperty("query.max-history", "20")
                .addExtraProperty("task.info.max-age", "5s")
                // Small queries spend much of their time on these.
                .addExtraProperty("internal-communication.http2.enabled", "false")
                .addExtraProperty("task.per-operator-cpu-timer-enabled", "false")
                .addExtraProperty("task.cpu-timer-enabled", "false");
        QueryRunner runner = (plannerExtension ? builder.withPlannerExtension() : builder).build();
        runner.installPlugin(new MemoryPlugin());
        runner.createCatalog("memory", "memory");
        runner.execute("CREATE SCHEMA memory.test");
        return runner;
    }

    private Session session(QueryRunner runner) {
        Session session = Session.builder(runner.getDefaultSession())
                // An optimizer that loops fails the statement, and so differs from the copy.
                .setSystemProperty("iterative_optimizer_timeout", "10s")
                .setSystemProperty("query_max_run_time", "60s")
                .setSystemProperty("join_distribution_type", "AUTOMATIC")
                .setSystemProperty("task_concurrency", "1")
                .setSystemProperty("distributed_sort", "false")
                .setCatalogSessionProperty("serac", "verify_summaries", "true")
                // Small tables would otherwise never be grouped partially.
                .setCatalogSessionProperty("serac", "partial_aggregation_min_reduction", "0")
                .build();
        for (Map.Entry<String, String> property : sessionProperties.entrySet()) {
            session = SeracQueryRunner.with(session, property.getKey(), property.getValue());
        }
        return session;
    }
}
