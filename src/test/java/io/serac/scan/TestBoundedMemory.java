package io.serac.scan;

import static io.serac.testing.SeracQueryRunner.without;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.connector.session.Shortcut;
import io.serac.metrics.Counter;
import io.serac.testing.FinishedQueries;
import io.serac.testing.QueryCounters;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.operator.OperatorStats;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import io.trino.testing.QueryRunner.MaterializedResultWithPlan;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Scaled-down forms of {@link TestSmallHeap}, which look at the memory that scans report. */
final class TestBoundedMemory extends AbstractTestQueryFramework {
    private static final long MEGABYTE = 1 << 20;

    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        return SeracQueryRunner.builder().build();
    }

    @Test
    void testNestedValuesComeInSmallBatches() {
        assertUpdate("""
                CREATE TABLE nested AS
                SELECT i, ARRAY[s, NULL] strings, CAST(ROW(s, i) AS row(s varchar, n bigint)) struct
                FROM (SELECT i, ARRAY[rpad('0', 100000, 'y'), '1', rpad('2', 200000, 'y')][i % 3 + 1] s FROM UNNEST(sequence(0, 899)) u(i))""", 900);
        for (Session session : List.of(getSession(), without(getSession(), Shortcut.DATA_CACHE))) {
            assertBatchesOfAtMost(
                    32 * MEGABYTE, session, "SELECT sum(length(array_join(strings, '')) * i) FROM nested");
            assertSameAsBundled(
                    session,
                    "SELECT sum(length(array_join(strings, '')) * i), checksum(struct) FROM %s WHERE i %% 7 > 1",
                    "nested");
        }
    }

    @Test
    void testLongArraysAmongShortOnesComeInSmallBatches() {
        assertUpdate("""
                CREATE TABLE skewed AS
                SELECT i, CASE WHEN i % 11 > 0 THEN repeat(i, IF(i BETWEEN 3000 AND 3999, 10000, i % 3)) END numbers
                FROM UNNEST(sequence(0, 9999)) u(i)""", 10_000);
        assertBatchesOfAtMost(32 * MEGABYTE, getSession(), "SELECT sum(array_max(numbers)) FROM skewed");
        assertSameAsBundled(
                without(getSession(), Shortcut.DATA_CACHE),
                "SELECT checksum(ROW(i, numbers)) FROM %s WHERE i %% 5 = 0",
                "skewed");
    }

    @Test
    void testLongStringsAmongShortOnesComeInSmallBatches() {
        assertUpdate("""
                CREATE TABLE long_strings AS
                SELECT i, IF(i BETWEEN 100 AND 249, CAST(1000 - i AS varchar) || rpad('', 250000, 'é'), 'z' || CAST(i AS varchar)) s
                FROM (SELECT sequential_number i FROM TABLE(sequence(0, 99999)))""", 100_000);
        assertBatchesOfAtMost(32 * MEGABYTE, getSession(), "SELECT checksum(s) FROM long_strings");
        assertSameAsBundled(getSession(), "SELECT i FROM %s WHERE s < 'z' ORDER BY s LIMIT 100", "long_strings");
        assertSameAsBundled(
                getSession(), "SELECT i FROM %s WHERE i BETWEEN 100 AND 249 ORDER BY s DESC LIMIT 7", "long_strings");
        QueryCounters lookUp = QueryCounters.run(
                getQueryRunner(),
                without(getSession(), Shortcut.DATA_CACHE),
                "SELECT s FROM long_strings WHERE i % 100000 = 200");
        assertThat(lookUp.get(Counter.PAGES_READ)).isLessThan(10);
    }

    @Test
    void testTopNWithTiesKeepsFewCandidates() {
        assertUpdate("""
                CREATE TABLE ties AS
                SELECT i, IF(i % 20 = 0, rpad('b', 500, 'x'), rpad('a', 500, 'x')) s
                FROM (SELECT sequential_number i FROM TABLE(sequence(0, 99999)))""", 100_000);
        String query = "SELECT i FROM ties ORDER BY s, i LIMIT 3";
        assertThat(scanOf(getSession(), query).getPeakUserMemoryReservation().toBytes())
                .isLessThan(20 * MEGABYTE);
        assertQuery(query, "VALUES 1, 2, 3");
        // Every row with the best key must reach the engine exactly once.
        assertQuery(
                "SELECT count(*), count(DISTINCT i), max(i) FROM (SELECT i FROM ties ORDER BY s, i LIMIT 47500)",
                "VALUES (47500, 47500, 49999)");
        assertQuery("SELECT i FROM ties ORDER BY s, i DESC LIMIT 2", "VALUES 99999, 99998");
    }

    @Test
    void testTopNOfStringsThatDifferLate() {
        assertUpdate("""
                CREATE TABLE prefixes AS
                SELECT i, rpad('', 4090 + i % 9, c) || CAST(i AS varchar) s
                FROM UNNEST(ARRAY['a', 'é', '漢', chr(127), chr(1114111)]) x(c), UNNEST(sequence(1, 40)) y(i)""", 200);
        for (String order : List.of("s", "s DESC")) {
            for (int limit : new int[] {1, 45, 130, 190}) {
                assertSameAsBundled(
                        getSession(), "SELECT s FROM %%s ORDER BY %s LIMIT %s".formatted(order, limit), "prefixes");
            }
        }
    }

    private void assertSameAsBundled(Session session, String query, String table) {
        assertThat(computeActual(session, query.formatted(table)).getMaterializedRows())
                .isEqualTo(
                        computeActual(query.formatted("iceberg.test." + table)).getMaterializedRows());
    }

    /** The scan has reserved its batches before they were decoded, and none was large. */
    private void assertBatchesOfAtMost(long bytes, Session session, String query) {
        OperatorStats scan = scanOf(session, query);
        assertThat(scan.getInputDataSize().toBytes()).isGreaterThan(2 * bytes);
        assertThat(scan.getPeakUserMemoryReservation().toBytes()).isBetween(8 * MEGABYTE, 2 * bytes);
    }

    private OperatorStats scanOf(Session session, String query) {
        MaterializedResultWithPlan result = getQueryRunner().executeWithPlan(session, query);
        return FinishedQueries.finalInfo(getQueryRunner(), result.queryId())
                .getQueryStats()
                .getOperatorSummaries()
                .stream()
                .filter(operator -> operator.getPhysicalInputPositions() > 0)
                .findFirst()
                .orElseThrow();
    }
}
