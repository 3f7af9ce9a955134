package io.serac.connector;

import static io.serac.metrics.Counter.COLUMN_CHUNKS_FROM_CACHE;
import static io.serac.metrics.Counter.FILES_READ;
import static io.serac.metrics.Counter.FILES_SKIPPED_BY_TOP_N;
import static io.serac.metrics.Counter.ROWS_SKIPPED_BY_FILTER;
import static io.serac.metrics.Counter.ROWS_SKIPPED_BY_RUNTIME_FILTER;
import static io.serac.metrics.Counter.ROWS_SKIPPED_BY_TOP_N;
import static io.serac.metrics.Counter.STORAGE_REQUESTS;
import static io.serac.testing.FinishedQueries.finalInfo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.serac.connector.read.InputInfo;
import io.serac.connector.session.Shortcut;
import io.serac.testing.QueryCounters;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.QueryRunner;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Pushdowns and caches on three nodes, against the same queries with the shortcuts off. */
class TestScansOnACluster extends AbstractTestQueryFramework {
    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        QueryRunner runner = SeracQueryRunner.builder().setWorkerCount(2).build();
        runner.execute("""
                CREATE TABLE facts WITH (partitioning = ARRAY['year(day)']) AS
                SELECT orderkey id, orderdate day, orderpriority priority, comment, custkey % 7 small,
                    IF(orderkey % 1000 = 1, NULL, CAST(totalprice AS decimal(25, 2))) price,
                    CASE orderkey % 900 WHEN 1 THEN nan() WHEN 2 THEN NULL WHEN 3 THEN -0e0 WHEN 4 THEN 0e0 ELSE totalprice END ratio,
                    IF(orderkey % 5 = 0, NULL, CAST(ROW(custkey, ROW(clerk)) AS ROW(customer bigint, staff ROW(clerk varchar)))) detail
                FROM tpch.tiny.orders""");
        runner.execute("DELETE FROM facts WHERE id % 11 = 0");
        return runner;
    }

    @Test
    void readsWhatTheBundledConnectorReads() {
        assertThat(query("SELECT * FROM facts")).matches("SELECT * FROM iceberg.test.facts");
    }

    @Test
    void topNKeepsTiesNullsAndNaN() {
        Random random = new Random(1);
        for (String key : List.of("day", "priority", "comment", "price", "ratio", "detail.customer", "year(day)")) {
            for (String order : List.of("ASC NULLS FIRST", "ASC NULLS LAST", "DESC NULLS FIRST", "DESC NULLS LAST")) {
                String sql = "SELECT id, comment, ratio FROM facts WHERE small <> 3 ORDER BY %s %s, id LIMIT %s"
                        .formatted(key, order, 1 + random.nextInt(40));
                assertThat(computeActual(sql).getMaterializedRows())
                        .as(sql)
                        .isEqualTo(computeActual(without(Shortcut.TOP_N_PUSHDOWN), sql)
                                .getMaterializedRows());
            }
        }
    }

    @Test
    void topNSkipsFilesAndRows() {
        // With several files each, splits skip by their own rows, whichever of them runs first.
        computeActual("CREATE TABLE monthly WITH (partitioning = ARRAY['month(day)']) AS SELECT * FROM facts");
        QueryCounters latest = counters("SELECT * FROM monthly WHERE small <> 3 ORDER BY day DESC, id LIMIT 5");
        assertThat(latest.get(FILES_SKIPPED_BY_TOP_N)).isPositive();
        assertThat(latest.get(ROWS_SKIPPED_BY_TOP_N)).isPositive();
        assertThat(explain("SELECT id FROM facts ORDER BY day DESC LIMIT 5")).contains("topN=[5 by day DESC");
    }

    @Test
    void limitCountsRowsThatPassTheFilter() {
        assertThat(computeActual("SELECT id FROM facts WHERE comment LIKE '%special%' LIMIT 700")
                        .getRowCount())
                .isEqualTo(700);
        assertSameWithout(Shortcut.LIMIT_PUSHDOWN, "SELECT id FROM facts WHERE id % 9000 = 1 LIMIT 100");
    }

    @Test
    void filtersAreEnforcedInTheReader() {
        String sql =
                "SELECT id, comment FROM facts WHERE priority = '1-URGENT' AND (comment LIKE '%special%' OR id < small)";
        assertSameWithout(Shortcut.FILTER_PUSHDOWN, sql);
        assertThat(explain(sql)).doesNotContain("ScanFilter");
        assertThat(counters(sql).get(ROWS_SKIPPED_BY_FILTER)).isPositive();
        assertSameWithout(
                Shortcut.FILTER_PUSHDOWN,
                "SELECT id FROM facts WHERE small = 2 AND regexp_like(comment, 'ly$') AND detail.customer < 500");
    }

    @Test
    void aGuardedExpressionRaisesNoError() {
        assertSameWithout(
                Shortcut.PROJECTION_PUSHDOWN,
                "SELECT id, CASE WHEN small <> 0 THEN id / small END, try(id * 4611686018427387904) FROM facts");
        assertSameWithout(
                Shortcut.FILTER_PUSHDOWN, "SELECT id FROM facts WHERE bitwise_or(small, 0) <> 0 AND id / small > 9000");
        assertQueryFails("SELECT sum(id / small) FROM facts", "Division by zero");
        assertThat(explain("SELECT id * small FROM facts")).doesNotContain("ScanProject");
    }

    @Test
    void structMembersAreReadAlone() {
        assertSameWithout(
                Shortcut.PROJECTION_PUSHDOWN,
                "SELECT detail.customer + 1, lower(detail.staff.clerk), detail, transform(ARRAY[1], x -> x + id) FROM facts WHERE id < 500");
        assertThat(explain("SELECT soundex(detail.staff.clerk) FROM facts")).contains("detail.staff.clerk:varchar");
    }

    @Test
    void joinsOnFewKeysKeepEveryRow() {
        Session waiting = Session.builder(getSession())
                .setSystemProperty("join_distribution_type", "BROADCAST")
                .setSystemProperty("join_reordering_strategy", "NONE")
                .setCatalogSessionProperty("serac", "dynamic_filtering_wait_timeout", "1m")
                .build();
        for (String join : List.of(
                "(SELECT orderpriority k FROM tpch.tiny.orders WHERE orderkey < 4) ON priority = k",
                "(SELECT regionkey k FROM tpch.tiny.region WHERE comment LIKE '%s%') ON small = k")) {
            String sql = "SELECT id, day, priority, small, price, detail, k FROM %s JOIN " + join.replace("%", "%%");
            assertThat(query(waiting, sql.formatted("facts"))).matches(sql.formatted("iceberg.test.facts"));
        }
    }

    @Test
    void runtimeFiltersDropRowsBeforeTheJoin() {
        String sql =
                "SELECT id, comment FROM facts JOIN (SELECT custkey FROM tpch.tiny.customer WHERE phone LIKE '11-1%') c ON detail.customer = custkey";
        assertSameWithout(Shortcut.RUNTIME_FILTER, sql);
        Session broadcast = Session.builder(getSession())
                .setSystemProperty("join_distribution_type", "BROADCAST")
                .setSystemProperty("join_reordering_strategy", "NONE")
                .setCatalogSessionProperty("serac", "dynamic_filtering_wait_timeout", "1m")
                .build();
        assertThat(QueryCounters.run(getQueryRunner(), broadcast, sql.replace("id, comment", "id"))
                        .get(ROWS_SKIPPED_BY_RUNTIME_FILTER))
                .isPositive();
    }

    @Test
    void aScanOfNoStoredColumnReadsNoData() {
        assertUpdate(
                "CREATE TABLE by_region WITH (partitioning = ARRAY['regionkey']) AS SELECT * FROM tpch.tiny.nation",
                25);
        QueryCounters counted = QueryCounters.run(
                getQueryRunner(),
                without(Shortcut.AGGREGATION_PUSHDOWN),
                "SELECT count(*), sum(regionkey) FROM by_region");
        assertThat(counted.result().getMaterializedRows().getFirst().getFields())
                .containsExactly(25L, 50L);
        assertThat(counted.get(FILES_READ)).isZero();
    }

    @Test
    void flushingEmptiesTheCachesOfEveryNode() throws Exception {
        try (DistributedQueryRunner runner = SeracQueryRunner.builder()
                .setWorkerCount(1)
                .addSeracProperty("serac.cache.max-size", "64MB")
                .build()) {
            runner.execute("CREATE TABLE orders AS SELECT * FROM tpch.tiny.orders");
            String sql = "SELECT checksum(comment) FROM orders";
            long cached = IntStream.range(0, 6)
                    .mapToLong(_ -> QueryCounters.run(runner, sql).get(COLUMN_CHUNKS_FROM_CACHE))
                    .sum();
            assertThat(cached).isPositive();
            assertThat(runner.execute("SELECT max(node_max_bytes) FROM system.caches")
                            .getOnlyValue())
                    .isEqualTo(64L << 20);

            runner.execute("CALL system.flush_caches()");
            assertThat(runner.execute("SELECT sum(bytes) FROM system.caches").getOnlyValue())
                    .isEqualTo(0L);
            assertThat(QueryCounters.run(runner, sql).get(STORAGE_REQUESTS)).isPositive();
        }
    }

    @Test
    void aPartitionFilterCanBeRequired() {
        Session strict = Session.builder(getSession())
                .setCatalogSessionProperty("serac", "query_partition_filter_required", "true")
                .build();
        assertQueryFails(
                strict,
                "SELECT count(*) FROM facts WHERE id = 1",
                "Filter required for test.facts on at least one of the partition columns: day");
        assertThat(computeScalar(strict, "SELECT count(*) FROM facts WHERE id = 1 AND day > DATE '1990-01-01'"))
                .isEqualTo(1L);
    }

    @Test
    void eventListenersLearnTheSnapshot() {
        QueryRunner.MaterializedResultWithPlan result =
                getQueryRunner().executeWithPlan(getSession(), "SELECT max(id) FROM facts");
        InputInfo info = (InputInfo) Iterables.getOnlyElement(
                        finalInfo(getQueryRunner(), result.queryId()).getInputs())
                .connectorInfo()
                .orElseThrow();
        assertThat(info.snapshotId()).contains((Long) computeScalar("SELECT snapshot_id FROM \"facts$refs\""));
    }

    @Test
    void anotherTrinoVersionIsRefused() {
        assertThatThrownBy(() -> SeracConnectorFactory.checkVersion("484"))
                .hasMessage("This build of Serac is for Trino 483, but the server is Trino 484");
    }

    private Session without(Shortcut shortcut) {
        return SeracQueryRunner.without(getSession(), shortcut);
    }

    private void assertSameWithout(Shortcut shortcut, String sql) {
        assertThat(computeActual(sql).getMaterializedRows()).isNotEmpty();
        assertThat(query(sql)).matches(without(shortcut), sql);
    }

    private QueryCounters counters(String sql) {
        return QueryCounters.run(getQueryRunner(), sql);
    }

    private String explain(String sql) {
        return (String) computeScalar("EXPLAIN " + sql);
    }
}
