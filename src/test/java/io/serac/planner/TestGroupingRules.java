package io.serac.planner;

import static io.trino.spi.StandardErrorCode.DIVISION_BY_ZERO;
import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
import static io.trino.spi.StandardErrorCode.QUERY_REJECTED;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each rule's answers, against those that Trino computes from the bundled connector's rows. */
@ExtendWith(PlannerQueries.Shared.class)
final class TestGroupingRules {
    private static final String CALLS =
            "count(*), count(mode), sum(quantity), sum(price), avg(price), avg(quantity), sum(weight), min(day), max(mode)";

    /** A key that only Trino computes. */
    private static final String OPAQUE = "cardinality(ARRAY[mode, 'air'] || ARRAY[mode]) + length(mode)";

    private final PlannerQueries queries;

    TestGroupingRules(PlannerQueries queries) {
        // With look-ups, most joins here would not reach the rules.
        this.queries = queries.with("join_pushdown_enabled", "false");
    }

    @Test
    void testProjectionsAndFilters() {
        assertGroupedAlsoWhenEmpty("SELECT " + OPAQUE + ", " + CALLS + " FROM facts GROUP BY 1");
        assertGroupedAlsoWhenEmpty("SELECT " + CALLS + " FROM facts WHERE " + OPAQUE + " > 6");
        queries.assertGrouped("SELECT " + CALLS + " FROM facts WHERE " + OPAQUE + " > 600");
        queries.assertGrouped("SELECT month(day), count(*) FROM facts WHERE " + OPAQUE + " > 6 GROUP BY 1");
        queries.assertGrouped(
                "SELECT transform(ARRAY[1, 2], x -> if(x > store, part)), sum(price) FROM facts GROUP BY 1");
        queries.assertGrouped("SELECT DISTINCT " + OPAQUE + " FROM facts LIMIT 10000");
        queries.assertGrouped("SELECT part, min(ARRAY[store]), max(" + OPAQUE + "), count(*) FROM facts GROUP BY 1");
    }

    @Test
    void testConditionals() {
        assertGroupedAlsoWhenEmpty("""
                SELECT mode, sum(CASE WHEN store > 2 THEN price ELSE 0 END), avg(IF(store = 1, quantity)), count(CASE store WHEN 0 THEN mode END),
                    sum(CASE WHEN store < 2 THEN 1 WHEN store < 4 THEN quantity END), min(CASE store WHEN part THEN day END)
                FROM facts GROUP BY 1""");
        queries.assertGrouped(
                "SELECT CASE WHEN weight < 0 THEN 'low' WHEN weight < 1 THEN 'mid' END, sum(price) FROM facts GROUP BY 1");
        queries.assertGrouped("SELECT part, sum(CASE WHEN " + OPAQUE + " > 6 THEN quantity ELSE 1 END), avg(IF("
                + OPAQUE + " = 6, price)) FROM facts GROUP BY 1");
    }

    @Test
    void testFilterClauses() {
        assertGroupedAlsoWhenEmpty(
                "SELECT mode, count(*) FILTER (WHERE store > part), avg(price) FILTER (WHERE store > 100), count(*) FROM facts GROUP BY 1");
        assertGroupedAlsoWhenEmpty(
                "SELECT count(*) FILTER (WHERE store = 1), sum(price) FILTER (WHERE store = 2) FROM facts");
        queries.assertGrouped("""
                SELECT part, count(*) FILTER (WHERE store = 0), sum(price) FILTER (WHERE store = 1), avg(quantity) FILTER (WHERE store = 2),
                    max(mode) FILTER (WHERE store = 100), count(DISTINCT mode) FILTER (WHERE store = 4), count(mode) FILTER (WHERE store = 1)
                FROM facts GROUP BY 1""");
    }

    @Test
    void testConstants() {
        assertGroupedAlsoWhenEmpty("SELECT sum(1), avg(2.5), count(CAST(NULL AS bigint)), max('x') FROM facts");
        assertGroupedAlsoWhenEmpty("SELECT 'all', sum(1), sum(CAST(NULL AS double)), sum(price) FROM facts GROUP BY 1");
        assertGroupedAlsoWhenEmpty("SELECT DISTINCT 1 FROM facts");
        // No file's bounds exclude this, and no row has it.
        queries.assertGrouped("SELECT 'all', count(*), sum(1) FROM facts WHERE price = 0.01 GROUP BY 1");
    }

    @Test
    void testGroupingSets() {
        assertGroupedAlsoWhenEmpty(
                "SELECT part, mode, grouping(part, mode), " + CALLS + " FROM facts GROUP BY ROLLUP (part, mode)");
        queries.assertGrouped(
                "SELECT store, mode, sum(store), count(*) FILTER (WHERE part = 1), count(DISTINCT quantity) FROM facts GROUP BY CUBE (store, mode)");
        assertGroupedAlsoWhenEmpty(
                "SELECT mode, count(*), sum(price) FROM facts GROUP BY GROUPING SETS ((), (), (mode), (mode))");
    }

    @Test
    void testUnions() {
        assertGroupedAlsoWhenEmpty("""
                SELECT source, lower(k), count(*), avg(v), sum(w) FROM (
                    SELECT 'a' AS source, mode AS k, quantity AS v, quantity AS w FROM facts WHERE part = 1
                    UNION ALL SELECT 'b', mode, 7, quantity + 1 FROM facts
                    UNION ALL SELECT region, region, size, NULL FROM stores)
                GROUP BY 1, 2""");
        queries.assertGrouped("SELECT store FROM facts UNION SELECT store FROM stores");
        queries.assertGrouped("SELECT store FROM facts EXCEPT SELECT store FROM stores");
        queries.assertLeftToTrino(
                "SELECT k, count(*) FROM (SELECT store AS k FROM facts UNION ALL SELECT regionkey FROM tpch.tiny.nation) GROUP BY 1");
    }

    @Test
    void testSeveralDistincts() {
        for (String strategy : List.of("automatic", "pre_aggregate", "mark_distinct")) {
            PlannerQueries planned =
                    queries.with("aggregation_max_groups", "1").withSystem("distinct_aggregations_strategy", strategy);
            String sql = "SELECT %s count(DISTINCT store), avg(DISTINCT price), count(*), avg(price) FROM %s";
            planned.assertGrouped(sql.formatted("mode,", "facts GROUP BY 1"));
            planned.assertRight(sql.formatted("", "nothing"));
            planned.assertGrouped(sql.formatted("sum(1),", "facts WHERE price = 0.01"));
        }
        queries.assertGrouped(
                "SELECT store, count(DISTINCT store), count(DISTINCT mode), sum(DISTINCT part), array_sort(array_agg(DISTINCT quantity)) FROM facts GROUP BY 1");
    }

    @Test
    void testSeveralExtremesKeepRepeatedValues() {
        queries.assertLeftToTrino("SELECT max(quantity, 3) FROM facts");
        queries.assertLeftToTrino("SELECT part, min(mode, 2), max(mode) FROM facts GROUP BY 1");
        queries.assertGrouped("SELECT part, max(DISTINCT quantity, 3), count(*) FROM facts GROUP BY 1");
        queries.assertGrouped("SELECT part, approx_distinct(quantity, 0.01), count(*) FROM facts GROUP BY 1");
    }

    @Test
    void testJoins() {
        assertGroupedAlsoWhenEmpty("SELECT region, " + CALLS + " FROM facts JOIN stores USING (store) GROUP BY 1");
        queries.assertGrouped("SELECT upper(region), month(day), " + CALLS
                + " FROM facts LEFT JOIN stores USING (store) GROUP BY 1, 2");
        queries.assertGrouped("""
                SELECT region, count(*), sum(IF(size > 2, price, 1)), max(size), count(DISTINCT size)
                FROM stores s RIGHT JOIN facts f ON s.store = f.store AND size > quantity % 3 GROUP BY 1""");
        queries.assertGrouped("""
                SELECT n.name, r.name, sum(price) FROM facts, tpch.tiny.nation n, tpch.tiny.region r
                WHERE store = n.nationkey AND part = r.regionkey AND (mode = 'air' OR r.name = 'ASIA') GROUP BY 1, 2""");
        queries.assertGrouped("SELECT count(*), sum(price) FROM facts CROSS JOIN stores");
        queries.assertGrouped(
                "SELECT a.mode, b.mode, count(*) FROM facts a JOIN facts b ON a.store = b.part GROUP BY 1, 2");
        queries.assertGrouped("SELECT count(*), sum(price) FROM facts JOIN stores USING (store) WHERE size = 7");
    }

    @Test
    void testSidesThatAJoinPadsStayRows() {
        queries.assertLeftToTrino(
                "SELECT region, count(*), sum(price) FROM stores LEFT JOIN facts USING (store) GROUP BY 1");
        queries.assertLeftToTrino(
                "SELECT region, count(*), sum(price) FROM stores FULL JOIN facts USING (store) GROUP BY 1");
        queries.assertLeftToTrino("SELECT sum(price * size) FROM facts JOIN stores USING (store)");
        queries.assertGrouped(
                "SELECT coalesce(size, 0), size IS NULL, count(*) FROM facts LEFT JOIN stores USING (store) GROUP BY 1, 2");
    }

    @Test
    void testSemiJoins() {
        queries.assertGrouped(
                "SELECT mode, " + CALLS + " FROM facts WHERE store IN (SELECT store FROM stores) GROUP BY 1");
        queries.assertGrouped("SELECT store IN (SELECT store FROM stores), sum(price) FROM facts GROUP BY 1");
        queries.assertGrouped(
                "SELECT count(*) FROM facts WHERE store NOT IN (SELECT store FROM stores WHERE size < 5)");
        queries.assertGrouped("SELECT count(*) FROM facts WHERE store NOT IN (SELECT store FROM stores)");
    }

    @Test
    void testErrorsNeitherAppearNorVanish() {
        queries.assertGrouped("SELECT CASE WHEN store <> 0 THEN 60 / store END, sum(price) FROM facts GROUP BY 1");
        queries.assertGrouped(
                "SELECT 60 / quantity, sum(price) FROM facts WHERE contains(ARRAY[1, 2, part + 1], quantity) GROUP BY 1");
        queries.assertGrouped(
                "SELECT 60 / (store - 3 + size - size), count(*) FROM facts JOIN stores USING (store) GROUP BY 1");
        queries.assertRight("SELECT mode, sum(IF(quantity <> 0, 60 / quantity)) FROM facts GROUP BY 1");
        for (String sql : List.of(
                "SELECT 60 / store, sum(price) FROM facts GROUP BY 1",
                "SELECT mode, sum(IF(store > 0, 60 / quantity)) FROM facts GROUP BY 1",
                "SELECT mode, sum(IF(60 / store > 1, price)) FROM facts GROUP BY 1",
                "SELECT mode, sum(60 / quantity) FILTER (WHERE quantity <> 0), count(*) FROM facts GROUP BY 1")) {
            assertTrinoExceptionThrownBy(() -> queries.bundled().execute(sql)).hasErrorCode(DIVISION_BY_ZERO);
            assertTrinoExceptionThrownBy(() -> queries.execute(sql)).hasErrorCode(DIVISION_BY_ZERO);
        }
    }

    @Test
    void testRowsThatOnlyLookAlikeAreNotMerged() {
        // Zero and negative zero are one group, and two strings.
        queries.assertRight("SELECT json_format(CAST(ARRAY[weight] AS json)), count(*) FROM facts GROUP BY 1");
        assertThat(queries.explain("SELECT random() < 0.5, count(*) FROM facts GROUP BY 1"))
                .doesNotContain(PlannerQueries.PARTIAL);
        assertThat(queries.explain("SELECT sum(price) FROM facts TABLESAMPLE BERNOULLI (50)"))
                .doesNotContain(PlannerQueries.PARTIAL);
        queries.assertLeftToTrino("SELECT count(*), sum(1) FROM (SELECT * FROM facts LIMIT 10)");
    }

    @Test
    void testRequiredPartitionFilter() {
        PlannerQueries strict = queries.with("query_partition_filter_required", "true");
        strict.assertGrouped("SELECT sum(price) FROM facts WHERE contains(ARRAY[part], 1)");
        assertTrinoExceptionThrownBy(() ->
                        strict.execute("SELECT part, sum(price) FROM facts WHERE contains(ARRAY[store], 1) GROUP BY 1"))
                .hasErrorCode(QUERY_REJECTED);
    }

    @Test
    void testScansThatNeedTheSameSummariesAtOnce() {
        queries.assertGrouped("""
                WITH totals AS (SELECT ARRAY[coalesce(quantity, -1)] AS k, sum(id + 7) AS total FROM facts GROUP BY 1)
                SELECT * FROM totals a JOIN totals b ON a.k = b.k JOIN totals c ON b.total = c.total""");
    }

    @Test
    void testTimeZonesSurvive() {
        String zoned = "with_timezone(CAST(day AS timestamp(6)), 'UTC') AT TIME ZONE 'Asia/Kolkata'";
        queries.assertGrouped(
                "SELECT date_trunc('month', %1$s), max(%1$s), sum(1) FROM facts GROUP BY 1".formatted(zoned));
        queries.assertRight("SELECT max_by(%s, id), sum(1) FROM facts".formatted(zoned));
    }

    @Test
    void testEdgeValues() {
        queries.execute("""
                CREATE TABLE edges WITH (partitioning = ARRAY['part']) AS SELECT * FROM (VALUES
                    (1, 9223372036854775807, DECIMAL '99999999999999999999999999999999999999', REAL '16777216', nan()),
                    (1, 9223372036854775807, DECIMAL '99999999999999999999999999999999999999', REAL '1', 1e0),
                    (2, -9223372036854775807, DECIMAL '-99999999999999999999999999999999999999', REAL '1', infinity()),
                    (2, -9223372036854775800, DECIMAL '-99999999999999999999999999999999999996', NULL, NULL))
                t(part, big, wide, single, odd)""");
        // Each file's sums are out of range, and the totals are not.
        String totals =
                "SELECT sum(1), sum(big), sum(wide), avg(wide), sum(single), min(odd), max(odd), sum(odd) FROM edges";
        assertThat(queries.explain(totals)).contains(PlannerQueries.PARTIAL);
        assertThat(queries.rows(totals)).containsExactly("[4, 7, 3, 1, 1.6777218E7, 1.0, Infinity, NaN]");
        for (String column : List.of("big", "wide")) {
            assertTrinoExceptionThrownBy(() ->
                            queries.execute("SELECT part, sum(%s) FROM edges GROUP BY ROLLUP (part)".formatted(column)))
                    .hasErrorCode(NUMERIC_VALUE_OUT_OF_RANGE);
        }
    }

    private void assertGroupedAlsoWhenEmpty(String sql) {
        queries.assertGrouped(sql);
        queries.assertRight(sql.replace("facts", "nothing"));
    }
}
