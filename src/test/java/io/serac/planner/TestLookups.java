package io.serac.planner;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.metrics.Counter;
import io.serac.testing.QueryCounters;
import io.trino.testing.QueryRunner.MaterializedResultWithPlan;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(PlannerQueries.Shared.class)
final class TestLookups {
    private static final String CALLS = "count(*), sum(price), max(mode)";

    private final PlannerQueries queries;

    TestLookups(PlannerQueries queries) {
        this.queries = queries.with("verify_summaries", "true");
    }

    @BeforeAll
    static void createDimensions(PlannerQueries queries) {
        queries.execute("""
                CREATE TABLE regions AS SELECT CAST(region AS varchar) region, CAST(boss AS varchar) boss, rate,
                    CAST(budget AS decimal(38, 2)) budget
                FROM (VALUES ('north', 'Ann', -0e0, 1.5), ('south', NULL, 0e0, 123456789012345678901234567.25), ('west', 'Bo', nan(), NULL)) t(region, boss, rate, budget)""");
        queries.execute("""
                CREATE TABLE calendar AS SELECT day, month(day) month, day_of_week(day) weekday
                FROM UNNEST(sequence(DATE '2024-01-05', DATE '2024-03-20')) t(day)""");
        queries.execute("DELETE FROM calendar WHERE weekday = 3");
        queries.execute("""
                CREATE TABLE tariffs AS SELECT CAST(mode AS varchar) mode, CAST(n AS integer) store, n * 10 + length(mode) fee
                FROM (VALUES 'air', 'rail', '', NULL) m(mode), UNNEST(sequence(0, 4)) t(n)""");
    }

    @Test
    void testKindsOfJoin() {
        // The stores repeat a key, lack another, and have a null one.
        assertLookups(1, "SELECT region, " + CALLS + " FROM facts JOIN stores USING (store) GROUP BY 1");
        assertLookups(1, "SELECT region, store, " + CALLS + " FROM facts LEFT JOIN stores USING (store) GROUP BY 1, 2");
        assertLookups(
                1,
                "SELECT s.store, count(size), " + CALLS
                        + " FROM stores s RIGHT JOIN facts f ON s.store = f.store GROUP BY 1");
        assertLookups(1, "SELECT " + CALLS + " FROM stores JOIN facts USING (store)");
        assertLookups(1, "SELECT " + CALLS + " FROM facts WHERE store IN (SELECT store FROM stores WHERE size < 5)");
        assertLookups(
                1,
                "SELECT " + CALLS
                        + " FROM facts WHERE store IN (SELECT store FROM stores WHERE regexp_like(region, 'h$'))");
        assertLookups(
                1,
                "SELECT month, " + CALLS
                        + " FROM facts LEFT JOIN calendar USING (day) WHERE weekday IS NULL OR weekday > 4 GROUP BY 1");
        assertLookups(
                1,
                "SELECT region, " + CALLS
                        + " FROM facts f JOIN stores s ON f.store = s.store AND size > quantity % 3 GROUP BY 1");
    }

    @Test
    void testKeysOfSeveralColumnsAndOtherTypes() {
        assertLookups(
                1,
                "SELECT fee, " + CALLS.replace("mode", "day")
                        + " FROM facts JOIN tariffs USING (mode, store) GROUP BY 1");
        assertLookups(
                1,
                "SELECT count(fee), count(*) FROM facts f LEFT JOIN tariffs t ON lower(f.mode) = t.mode AND f.quantity = t.store");
        assertLookups(1, "SELECT region, count(*) FROM facts JOIN stores ON price = size + 1.5 GROUP BY 1");
    }

    @Test
    void testStarsAndSnowflakes() {
        assertLookups(3, """
                SELECT boss, month, 1 / rate, sum(price * size), sum(budget), sum(quantity * weekday), count(DISTINCT region)
                FROM facts JOIN stores USING (store) JOIN regions USING (region) JOIN calendar USING (day) WHERE weekday < 6 GROUP BY 1, 2, 3""");
        assertLookups(2, """
                SELECT coalesce(boss, 'nobody'), count(*) FROM facts
                LEFT JOIN (SELECT store, boss FROM stores JOIN regions USING (region)) USING (store) GROUP BY 1""");
        assertLookups(
                2,
                "SELECT region, month, count(*) FROM stores s, calendar c, facts f WHERE s.store = f.store AND c.day = f.day GROUP BY 1, 2");
        assertLookups(
                1,
                "SELECT name, month, sum(price) FROM facts JOIN tpch.tiny.nation ON store = nationkey JOIN calendar USING (day) GROUP BY 1, 2");
        assertLookups(
                1, "SELECT b.mode, count(*), sum(a.price) FROM facts a JOIN facts b ON a.quantity = b.id GROUP BY 1");
    }

    @Test
    void testTopGroupsAreADimension() {
        String chart = """
                SELECT date_trunc('month', day), mode, sum(price) FROM facts
                JOIN (SELECT mode top FROM facts GROUP BY 1 ORDER BY sum(id) DESC LIMIT 2) ON mode = top GROUP BY 1, 2""";
        assertLookups(1, chart);
        assertLookups(
                0, "SELECT sum(price) FROM facts JOIN (SELECT store FROM stores ORDER BY size LIMIT 2) USING (store)");
    }

    @Test
    void testEmptySides() {
        assertLookups(1, "SELECT " + CALLS + " FROM facts JOIN stores USING (store) WHERE region = 'sea'");
        assertLookups(
                1,
                "SELECT region, count(*) FROM facts LEFT JOIN (SELECT * FROM stores WHERE region = 'sea') USING (store) GROUP BY 1");
    }

    @Test
    void testSummariesOutliveAllButAChangeToWhatTheyUse() {
        queries.execute("CREATE TABLE growing WITH (partitioning = ARRAY['part']) AS SELECT * FROM facts");
        queries.execute("CREATE TABLE shops AS SELECT * FROM stores");
        PlannerQueries plain = queries.with("verify_summaries", "false");
        String chart = "SELECT region, sum(price) FROM growing JOIN shops USING (store) GROUP BY 1";
        assertThat(plain.count(chart).get(Counter.LOOKUPS_BUILT)).isEqualTo(1);
        Object before = queries.execute("SELECT max(snapshot_id) FROM \"shops$snapshots\"")
                .getOnlyValue();

        queries.execute("INSERT INTO growing SELECT * FROM facts WHERE part = 1");
        QueryCounters refresh = plain.count(chart);
        assertThat(refresh.get(Counter.LOOKUPS_FROM_CACHE)).isEqualTo(1);
        assertThat(refresh.get(Counter.FILES_READ)).isEqualTo(1);

        queries.execute("INSERT INTO shops VALUES (NULL, 'nowhere', 0)");
        QueryCounters sameMatches = plain.count(chart);
        assertThat(sameMatches.get(Counter.LOOKUPS_BUILT)).isEqualTo(1);
        assertThat(sameMatches.get(Counter.FILES_ANSWERED_FROM_SUMMARY)).isEqualTo(5);

        queries.execute("UPDATE shops SET region = 'moved' WHERE store = 4");
        assertThat(plain.rows(chart)).isEqualTo(queries.bundled().rows(chart)).anyMatch(row -> row.contains("moved"));
        assertLookups(1, chart.replace("shops", "shops FOR VERSION AS OF " + before));
    }

    @Test
    void testADimensionsFilterSkipsFiles() {
        String chart = "SELECT %s sum(price) FROM facts JOIN stores ON part = stores.store WHERE size = 4 %s";
        for (String sql : List.of(chart.formatted("", ""), chart.formatted("region,", "GROUP BY 1"))) {
            assertLookups(1, sql);
            assertThat(queries.count(sql).get(Counter.FILES_SKIPPED_BY_RUNTIME_FILTER))
                    .isEqualTo(3);
            assertThat(queries.with("runtime_filter_enabled", "false").rows(sql))
                    .isEqualTo(queries.rows(sql));
        }
    }

    @Test
    void testTheEngineIsToldWhatADimensionsFilterLeaves() {
        queries.execute(
                "CREATE TABLE visits AS SELECT a page, b % 10 + a * 10 visitor FROM UNNEST(sequence(0, 399)) x(a), UNNEST(sequence(0, 199)) y(b)");
        queries.execute("CREATE TABLE pages AS SELECT page, page % 100 topic FROM UNNEST(sequence(0, 399)) t(page)");
        String chart =
                "SELECT visitor, count(*) FROM visits %s JOIN (SELECT page FROM pages WHERE topic = 7) USING (page) GROUP BY 1";
        assertLookups(1, chart.formatted("INNER"));
        // Four pages have 800 rows. A left join keeps all 4,000 visitors.
        assertThat(estimatedRowsOfLookupScan(chart.formatted("INNER"))).isBetween(40L, 1600L);
        assertThat(estimatedRowsOfLookupScan(chart.formatted("LEFT"))).isGreaterThan(3000L);
    }

    @Test
    void testOneKeyWithMoreMatchesThanABatch() {
        queries.execute(
                "CREATE TABLE crowd_facts AS SELECT n % 20000 k, n % 3 g FROM (SELECT a * 1000 + b n FROM UNNEST(sequence(0, 39)) x(a), UNNEST(sequence(0, 999)) y(b))");
        queries.execute(
                "CREATE TABLE crowd AS SELECT IF(n < 10000, 7, n) k, n % 5 v FROM (SELECT a * 1000 + b n FROM UNNEST(sequence(0, 24)) x(a), UNNEST(sequence(0, 999)) y(b))");
        assertLookups(1, "SELECT g, v, count(*) FROM crowd_facts LEFT JOIN crowd USING (k) GROUP BY 1, 2");
    }

    @Test
    void testWhatDoesNotFitIsJoinedByTrino() {
        String chart = "SELECT region, sum(price) FROM facts JOIN stores USING (store) GROUP BY 1";
        assertJoinedByTrino(queries.with("lookup_max_rows", "6"), chart, "more rows than lookup_max_rows");
        assertJoinedByTrino(queries.with("join_pushdown_enabled", "false"), chart, "join_pushdown_enabled is false");
        assertJoinedByTrino(
                queries, "SELECT boss, count(*) FROM facts JOIN regions ON weight = rate GROUP BY 1", "real or double");
        assertJoinedByTrino(queries, chart.replace("stores", "iceberg.test.stores"), "is not a table of this catalog");
        assertJoinedByTrino(
                queries,
                "SELECT region, count(*) FROM facts f LEFT JOIN stores s ON f.store = s.store AND size > quantity GROUP BY 1",
                "outer join with a condition");
    }

    private long estimatedRowsOfLookupScan(String sql) {
        String plan = queries.explain(sql);
        Matcher estimate =
                Pattern.compile("(?s) lookup=\\[.*?Estimates: \\{rows: (\\d+)").matcher(plan);
        assertThat(estimate.find()).as(plan).isTrue();
        return Long.parseLong(estimate.group(1));
    }

    private void assertLookups(int count, String sql) {
        assertThat(queries.explain(sql).split(" lookup=\\[", -1)).as(sql).hasSize(count + 1);
        List<String> expected = queries.bundled().rows(sql);
        assertThat(queries.rows(sql)).as(sql).isEqualTo(expected);
        assertThat(queries.rows(sql)).as("cached: %s", sql).isEqualTo(expected);
    }

    private static void assertJoinedByTrino(PlannerQueries session, String sql, String reason) {
        assertThat(session.explain(sql)).as(sql).doesNotContain("lookup=");
        MaterializedResultWithPlan result = session.runner().executeWithPlan(session.session(), sql);
        assertThat(PlannerQueries.sorted(result.result()))
                .as(sql)
                .isEqualTo(session.bundled().rows(sql));
        assertThat(session.rows("SELECT reason, reason_detail FROM system.scans WHERE query_id = '%s'"
                                .formatted(result.queryId()))
                        .toString())
                .contains("joined_by_trino", reason);
    }
}
