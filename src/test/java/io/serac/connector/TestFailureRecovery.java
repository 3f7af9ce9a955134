package io.serac.connector;

import com.google.inject.Module;
import io.serac.testing.SeracQueryRunner;
import io.trino.operator.RetryPolicy;
import io.trino.testing.BaseFailureRecoveryTest;
import io.trino.testing.QueryAssertions;
import io.trino.testing.QueryRunner;
import io.trino.tpch.TpchTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Trino's own suite for statements whose tasks fail and are retried. Most of its minutes pass in time-outs. */
@Tag("slow")
final class TestFailureRecovery extends BaseFailureRecoveryTest {
    TestFailureRecovery() {
        super(RetryPolicy.TASK);
    }

    @Override
    protected QueryRunner createQueryRunner(
            List<TpchTable<?>> tables,
            Map<String, String> properties,
            Map<String, String> coordinatorProperties,
            Module failureInjection)
            throws Exception {
        QueryRunner runner = SeracQueryRunner.builder()
                .setWorkerCount(2)
                .setExtraProperties(properties)
                .setCoordinatorProperties(coordinatorProperties)
                .setAdditionalModule(failureInjection)
                .withExchange("filesystem")
                .build();
        QueryAssertions.copyTpchTables(runner, "tpch", "tiny", tables);
        return runner;
    }

    @Override
    protected boolean areWriteRetriesSupported() {
        return true;
    }

    /** A pushed-down aggregate has no distributed stage for the suite to fail; the grouping stays with Trino here. */
    @Test
    @Override
    protected void testExplainAnalyze() {
        testSelect("EXPLAIN ANALYZE SELECT orderstatus, approx_distinct(clerk) FROM orders GROUP BY orderstatus");
        testTableModification(
                Optional.of("CREATE TABLE <table> AS SELECT * FROM orders WITH NO DATA"),
                "EXPLAIN ANALYZE INSERT INTO <table> SELECT * FROM orders",
                Optional.of("DROP TABLE <table>"));
    }
}
