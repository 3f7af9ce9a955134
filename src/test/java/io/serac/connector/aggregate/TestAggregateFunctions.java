package io.serac.connector.aggregate;

import static io.serac.metrics.Counter.AGGREGATE_EXTRA_PASSES;
import static io.serac.metrics.Counter.ROWS_READ;
import static io.trino.spi.StandardErrorCode.DIVISION_BY_ZERO;
import static io.trino.spi.StandardErrorCode.FUNCTION_NOT_FOUND;
import static io.trino.spi.StandardErrorCode.INVALID_SESSION_PROPERTY;
import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Queries.Shared.class)
class TestAggregateFunctions {
    private static final List<String> NUMBERS = List.of("i", "b", "r", "d", "short", "wide");
    private static final List<String> COLUMNS =
            List.of("i", "b", "r", "d", "short", "wide", "flag", "s", "bin", "day", "t", "ts", "tz", "ns", "u");

    private final Queries queries;

    TestAggregateFunctions(Queries queries) {
        this.queries = queries;
    }

    @BeforeAll
    static void createTables(Queries queries) {
        queries.write("""
                CREATE TABLE every_type WITH (partitioning = ARRAY['part'], format_version = 3) AS
                SELECT n % 3 part, n % 4 g, CAST(v AS integer) i, v * 1000000007 b, CAST(v AS real) / 4 r, v / 8e0 d,
                    CAST(v * 0.37 AS decimal(9, 2)) short,
                    CAST(v AS decimal(2, 0)) * IF(n % 3 = 0, DECIMAL '1234567890123456789012345.678', 1.001) wide,
                    v > 0 flag, 'é' || CAST(v AS varchar) s, to_big_endian_64(v) bin,
                    DATE '1970-01-01' + v * INTERVAL '20' DAY day, TIME '12:00:00.000001' + v * INTERVAL '1' MINUTE t,
                    TIMESTAMP '1970-01-01 23:59:59.999600' + v * INTERVAL '1' DAY ts,
                    TIMESTAMP '2021-11-07 08:50:00.000001 UTC' + v * INTERVAL '10' MINUTE tz,
                    TIMESTAMP '1970-01-01 00:00:00.000000001' + v * INTERVAL '1' DAY ns,
                    CAST(md5(to_big_endian_64(v)) AS uuid) u
                FROM (SELECT n, IF(n % 4 <> 0 AND n % 7 <> 0, n % 23 - 11) v FROM UNNEST(sequence(1, 300)) t(n))""", """
                CREATE TABLE many_groups WITH (partitioning = ARRAY['part']) AS
                SELECT orderkey % 3 part, orderkey, custkey, comment FROM tpch.tiny.orders""");
    }

    @Test
    void everyFunctionOnEveryType() {
        String calls = each(COLUMNS, "count(#), min(#), max(#)") + ", " + each(NUMBERS, "sum(#), avg(#)")
                + ", count(*), count_if(flag), count_if(i > 3)";
        queries.assertPushed("SELECT " + calls + " FROM every_type");
        // Group 0 has nothing but nulls.
        queries.assertPushed("SELECT g, " + calls + " FROM every_type GROUP BY g");
        queries.assertPushed("SELECT " + calls + " FROM every_type WHERE i = 3 AND g = 0");
    }

    @Test
    void chosenValuesAndEstimatesOnEveryType() {
        // Every column follows from i, so tied rows have the same value.
        List<String> columns =
                COLUMNS.stream().filter(not(List.of("wide", "flag")::contains)).toList();
        String calls = each(columns, "min_by(#, i), max_by(s, #)") + ", " + each(COLUMNS, "approx_distinct(#)")
                + ", max_by(wide, wide), min_by(flag, flag), bool_and(flag), every(i < 99), bool_or(flag), bool_or(i > 99)";
        queries.assertPushed("SELECT g, " + calls + " FROM every_type GROUP BY g");
        queries.assertPushed(
                "SELECT i, " + each(columns, "any_value(#)") + ", arbitrary(flag) FROM every_type GROUP BY i");
        queries.assertPushed(
                "SELECT approx_distinct(s), min_by(s, i), any_value(i), bool_or(flag) FROM every_type WHERE i = 3 AND g = 0");
        String zoned = "tz AT TIME ZONE 'Asia/Tokyo'";
        queries.assertPushed("SELECT i, %s FROM every_type GROUP BY i"
                .formatted(each(List.of(zoned), "max_by(#, b), any_value(#), approx_distinct(#)")));
        // The value of the best row may be null.
        assertThat(queries.text("SELECT min_by(i, g), max_by(g, i) IS NULL FROM every_type"))
                .isEqualTo("[[null, false]]");
    }

    @Test
    void approximateDistinctIsTrinosOwnEstimate() {
        String sql = "SELECT approx_distinct(orderkey), approx_distinct(comment), approx_distinct(custkey * 2e0)";
        queries.assertPushed(sql + " FROM many_groups");
        queries.assertPushed(sql + ", part FROM many_groups GROUP BY part");
        assertThat(queries.execute("SELECT approx_distinct(orderkey) FROM many_groups")
                        .getOnlyValue())
                .isNotEqualTo(15_000L);
    }

    @Test
    void statisticsAgreeToRounding() {
        String calls = each(List.of("i", "b", "r", "short"), "stddev(#)") + ", "
                + each(List.of("variance", "var_samp", "var_pop", "stddev_samp", "stddev_pop"), "#(d)") + ", "
                + each(
                        List.of("corr", "covar_pop", "covar_samp", "regr_slope", "regr_intercept"),
                        "#(d * d, d), #(r * r, r)");
        queries.assertPushedAndClose("SELECT " + calls + " FROM every_type");
        queries.assertPushedAndClose("SELECT g, " + calls + " FROM every_type GROUP BY g ORDER BY g");
        queries.assertPushedAndClose("SELECT " + calls + " FROM every_type WHERE i = 3 AND g = 0");
        queries.assertPushedAndClose("SELECT stddev(DISTINCT d), stddev(d) FROM every_type");
        // A sum of squares would lose every digit here.
        queries.assertPushedAndClose("SELECT round(stddev(d + 1e9), 5) FROM every_type");
    }

    @Test
    void percentileIsOfferedOnlyAsAColumn() {
        queries.write("""
                CREATE TABLE ranked WITH (partitioning = ARRAY['g']) AS SELECT g, x, p, CAST(x AS real) r, b FROM (VALUES
                    (1, 1e0, 0.5e0, 1), (1, 7, 0.5, 7), (1, 3, 0.5, 3), (1, 99, NULL, 99), (1, NULL, 0.5, NULL),
                    (2, NULL, 0.5, NULL), (3, 1, 1.5, 1), (4, nan(), 0.5, 9007199254740993)) t(g, x, p, b)""");
        queries.assertPushed("SELECT g, " + each(List.of("x", "r", "b"), "approx_percentile(#, p)")
                + " FROM ranked WHERE g < 3 GROUP BY g");
        Map<String, String> failures = Map.of(
                "(x, p) FROM ranked WHERE g = 3", "Percentile must be between 0 and 1",
                "(r, p) FROM ranked WHERE g = 4", "value must be finite; was NaN",
                "(b, p) FROM ranked WHERE g = 4", "no exact double representation for long: 9007199254740993");
        failures.forEach((rest, message) -> {
            String sql = "SELECT approx_percentile" + rest;
            assertTrinoExceptionThrownBy(() -> queries.execute(sql)).hasMessage(message);
            assertTrinoExceptionThrownBy(() -> queries.expected(sql)).hasMessage(message);
        });
        assertThat(queries.explain("SELECT approx_percentile(x, 0.5) FROM ranked"))
                .doesNotContain("aggregation=");
    }

    @Test
    void trinoMergesPartialStatesExactly() {
        String merges = """
                SELECT serac.system."$merge:count:row(bigint)"(n),
                    serac.system."$merge:sum:row(bigint,bigint)"(ROW(low, high)),
                    serac.system."$merge:avg:row(decimal(18,2),decimal(18,2))"(IF(n > 0, ROW(n * 3, high, n)))
                FROM (SELECT orderkey % 3 g, IF(orderkey % 3 > 0, orderkey % 2 + 1) n, BIGINT '0' high,
                        IF(orderkey % 3 > 0, IF(orderkey % 2 = 0, 1, -1) * 9223372036854775807) low
                    FROM many_groups WHERE orderkey IN (1, 2, 3, 4, 5, 6))
                """;
        assertThat(queries.text(merges)).isEqualTo("[[6, 0, 0.03]]");
        assertThat(queries.text(merges + "GROUP BY g")).isEqualTo("[[0, null, null], [3, 0, 0.03], [3, 0, 0.03]]");
        assertThat(queries.text(merges + "WHERE g > n + 5")).isEqualTo("[[0, null, null]]");
        assertTrinoExceptionThrownBy(() -> queries.execute("SELECT serac.system.\"$merge:mode:row(bigint)\"(1)"))
                .hasErrorCode(FUNCTION_NOT_FOUND);
    }

    @Test
    void everyTypeAsKey() {
        String keys = String.join(", ", COLUMNS);
        queries.assertPushed("SELECT " + keys + ", count(*) FROM every_type GROUP BY " + keys);
        queries.assertPushed("SELECT DISTINCT s FROM every_type");
    }

    @Test
    void computedKeysAndArguments() {
        queries.assertPushed("""
                SELECT date_trunc('day', CAST(ts AS TIMESTAMP)), year(day), i > 0, date_trunc('hour', tz),
                    sum(short * (1 - short)), avg(wide * 2), sum(d * d), avg(i + 1), max(-b), count(i / 2)
                FROM every_type GROUP BY 1, 2, 3, 4""");
    }

    @Test
    void distinctCalls() {
        queries.assertPushed("SELECT count(DISTINCT s) FROM every_type");
        queries.assertPushed("SELECT count(DISTINCT b), sum(DISTINCT b), sum(b), count(b), max(s) FROM every_type");
        queries.assertPushed("SELECT g, avg(DISTINCT short), min(DISTINCT i), count(*) FROM every_type GROUP BY g");
        queries.assertPushed("SELECT g, count(DISTINCT g), count(*) FROM every_type GROUP BY g");
        queries.assertPushed("SELECT count(DISTINCT b), count(*) FROM every_type WHERE i = 3 AND g = 0");
    }

    @Test
    void severalDistinctArguments() {
        String calls = "count(DISTINCT i), sum(DISTINCT b), sum(d), count(DISTINCT s), count(DISTINCT g), count(i)";
        queries.assertPushed("SELECT " + calls + " FROM every_type");
        queries.assertPushed("SELECT " + calls + " FROM every_type WHERE i = 3 AND g = 0");
        queries.assertPushed("SELECT flag, g, " + calls + " FROM every_type GROUP BY flag, g");
        queries.assertPushed("SELECT count(DISTINCT part), count(DISTINCT day), count(*) FROM every_type");
    }

    @Test
    void eachGroupKeepsTheSignOfItsZero() {
        queries.write(
                "CREATE TABLE zeros AS SELECT g, x, CAST(x AS real) r FROM (VALUES (1, -0e0), (2, 0e0), (3, -0e0)) t(g, x)");
        assertThat(queries.text("SELECT g, x, r, count(*) FROM zeros GROUP BY g, x, r"))
                .isEqualTo("[[1, -0.0, -0.0, 1], [2, 0.0, 0.0, 1], [3, -0.0, -0.0, 1]]");
    }

    @Test
    void laterOperatorsSeeGroupsNotRows() {
        queries.assertPushed(
                "SELECT i, count(*) FROM every_type GROUP BY i HAVING sum(b) > 0 AND i < 9 ORDER BY 1 LIMIT 3");
        queries.assertPushed("""
                SELECT c FROM (SELECT g, count(*) c FROM every_type GROUP BY g)
                JOIN tpch.tiny.region ON g = regionkey AND name = 'ASIA'""");
        queries.assertPushed("SELECT count(*) FROM (SELECT g, sum(b) FROM every_type GROUP BY g)");
        assertThat(queries.text("SELECT count(*) FROM (SELECT g FROM every_type LIMIT 7)"))
                .isEqualTo("[[7]]");
    }

    @Test
    void specialFloatingPointValues() {
        queries.write("""
                CREATE TABLE specials WITH (partitioning = ARRAY['g']) AS SELECT g, x, CAST(x AS real) r FROM (VALUES
                    (1, 1e0), (1, nan()), (2, nan()), (3, -0e0), (3, -0e0), (4, infinity()), (4, -infinity()),
                    (5, NULL), (6, 0e0), (6, nan()), (6, -2e0)) t(g, x)""");
        queries.assertPushed("SELECT g, min(x), max(x), min(r), max(r), sum(x), avg(r) FROM specials GROUP BY g");
        queries.assertPushed("""
                SELECT g, min_by(x, x), max_by(r, r), approx_distinct(x), approx_distinct(r), var_pop(x), stddev(x),
                    corr(x, x), covar_pop(x, x), regr_slope(r, r)
                FROM specials GROUP BY g""");
        queries.assertPushed("SELECT approx_distinct(x), approx_distinct(r), min_by(g, x), max_by(g, r) FROM specials");
        assertThat(queries.text("SELECT min(x), max(x) FROM specials WHERE g = 1"))
                .isEqualTo("[[1.0, 1.0]]");
        assertThat(queries.text("SELECT min(x), max(x) FROM specials WHERE g = 2"))
                .isEqualTo("[[NaN, NaN]]");
        queries.assertPushed("SELECT min(x), max(x) FROM specials WHERE g IN (1, 2, 3)");
        queries.assertPushed("SELECT x, r, count(*) FROM specials WHERE g < 6 GROUP BY x, r");
        assertThat(queries.text("SELECT count(DISTINCT x), count(DISTINCT r) FROM specials"))
                .isEqualTo("[[6, 6]]");
    }

    @Test
    void overflowAndRounding() {
        queries.write("""
                CREATE TABLE huge AS SELECT g, BIGINT '9223372036854775807' b, CAST(cents AS decimal(3, 2)) cents,
                    DECIMAL '99999999999999999999999999999999999999' wide
                FROM (VALUES (1, 0.01), (1, 0.02), (2, -0.01), (2, -0.02), (0, 0)) t(g, cents)""");
        for (String sum : List.of("sum(b)", "sum(wide)", "sum(b + g)")) {
            assertTrinoExceptionThrownBy(() -> queries.execute("SELECT " + sum + " FROM huge"))
                    .hasErrorCode(NUMERIC_VALUE_OUT_OF_RANGE);
        }
        assertTrinoExceptionThrownBy(() -> queries.execute("SELECT count(b / g) FROM huge"))
                .hasErrorCode(DIVISION_BY_ZERO);
        queries.assertPushed("SELECT g, avg(cents), avg(b), avg(wide) FROM huge GROUP BY g");
        queries.assertPushed("SELECT sum(b), sum(wide) FROM huge WHERE g = 0");
    }

    @Test
    void emptyTable() {
        queries.write("CREATE TABLE nothing (x bigint)");
        assertThat(queries.text("SELECT count(*), count(x), sum(x), avg(x), min(x), count(DISTINCT x) FROM nothing"))
                .isEqualTo("[[0, 0, null, null, null, 0]]");
        assertThat(queries.text("SELECT x, count(*) FROM nothing GROUP BY x")).isEqualTo("[]");
    }

    @Test
    void groupsPastTheMemoryBudgetTakeMorePasses() {
        Queries tight = queries.with("aggregation_max_memory", "200kB");
        for (String sql : List.of(
                "SELECT comment, sum(custkey), count(*) FROM many_groups GROUP BY comment",
                "SELECT count(DISTINCT comment), sum(custkey) FROM many_groups",
                "SELECT custkey, count(DISTINCT orderkey), count(*) FROM many_groups GROUP BY custkey",
                "SELECT part, count(DISTINCT comment), sum(DISTINCT orderkey), count(DISTINCT part), count(*) FROM many_groups GROUP BY part",
                "SELECT custkey, count(DISTINCT comment), count(DISTINCT orderkey) FROM many_groups GROUP BY custkey")) {
            assertThat(tight.assertPushed(sql).get(AGGREGATE_EXTRA_PASSES))
                    .as(sql)
                    .isPositive();
        }
        tight.assertPushed(
                "SELECT part, count(DISTINCT comment), count(*) FROM many_groups WHERE part = 1 GROUP BY part");
    }

    @Test
    void distinctWithLimitStopsEarlyAndCachesNothingPartial() {
        queries.write("CREATE TABLE long_file AS SELECT suppkey FROM tpch.tiny.lineitem ORDER BY suppkey");
        var limited = queries.count("SELECT DISTINCT suppkey FROM long_file LIMIT 2");
        assertThat(limited.result().getRowCount()).isEqualTo(2);
        assertThat(limited.get(ROWS_READ)).isBetween(1L, 30_000L);
        queries.assertPushed("SELECT DISTINCT suppkey FROM long_file");
    }

    @Test
    void explainShowsWhatWasPushedAndWhyNot() {
        assertThat(queries.explain("SELECT g, sum(b) FROM every_type GROUP BY g"))
                .contains("sum(b) GROUP BY g");
        queries.assertDeclined("SELECT skewness(d) FROM every_type", DeclineReason.UNSUPPORTED_FUNCTION);
        queries.write("CREATE TABLE lists AS SELECT ARRAY[1] list");
        queries.assertDeclined("SELECT max(list) FROM lists", DeclineReason.UNSUPPORTED_TYPE);
        queries.with("aggregation_max_groups", "100")
                .assertDeclined("SELECT DISTINCT orderkey FROM many_groups", DeclineReason.TOO_MANY_GROUPS);
        queries.with("aggregation_pushdown_enabled", "false")
                .assertDeclined("SELECT count(*) FROM every_type", DeclineReason.DISABLED);
        assertTrinoExceptionThrownBy(
                        () -> queries.with("aggregation_max_groups", "0").execute("SELECT DISTINCT g FROM every_type"))
                .hasErrorCode(INVALID_SESSION_PROPERTY);
    }

    private static String each(List<String> columns, String calls) {
        return columns.stream().map(column -> calls.replace("#", column)).collect(joining(", "));
    }
}
