package io.serac.suite;

import io.serac.testing.PushdownContract;
import io.serac.testing.SeracQueryRunner;
import io.trino.testing.QueryRunner;
import io.trino.testing.TestingSession;
import java.util.List;

/**
 * The server for Trino's own query suites. {@code -Dserac.suite.workers=N} adds workers, and
 * {@code -Dserac.suite.planner=true} the planner extension.
 */
final class SuiteRunner {
    private SuiteRunner() {}

    /** The two large tables are partitioned, and bucketed alike, so that the queries meet pruning and bucketed joins. */
    static QueryRunner start() throws Exception {
        SeracQueryRunner.Builder builder = SeracQueryRunner.builder()
                .checkContract(new PushdownContract())
                // Some expected values hold in this zone only.
                .amendSession(session -> session.setTimeZoneKey(TestingSession.DEFAULT_TIME_ZONE_KEY))
                .setWorkerCount(Integer.getInteger("serac.suite.workers", 0));
        QueryRunner runner =
                (Boolean.getBoolean("serac.suite.planner") ? builder.withPlannerExtension() : builder).build();
        for (String table : List.of("customer", "nation", "part", "region")) {
            copy(runner, table, "");
        }
        copy(runner, "orders", "'orderstatus', 'bucket(orderkey, 2)'");
        copy(runner, "lineitem", "'bucket(orderkey, 2)'");
        return runner;
    }

    private static void copy(QueryRunner runner, String table, String partitioning) {
        runner.execute("CREATE TABLE %1$s WITH (partitioning = ARRAY[%2$s]) AS SELECT * FROM tpch.tiny.%1$s"
                .formatted(table, partitioning));
    }
}
