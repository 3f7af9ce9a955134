package io.serac.connector.aggregate;

import static io.serac.metrics.Counter.FILES_ANSWERED_BY_READING;
import static io.serac.metrics.Counter.FILES_ANSWERED_FROM_SUMMARY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

import io.serac.testing.QueryCounters;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

@TestInstance(PER_CLASS)
@ExtendWith(Queries.Shared.class)
class TestJoinPushdown {
    private static final String CREATE = """
            CREATE TABLE %s WITH (partitioning = ARRAY['year(shipdate)']) AS
            SELECT shipdate, shipmode, suppkey, orderkey, linenumber, discount, CAST(extendedprice AS decimal(12, 2)) AS price
            FROM tpch.tiny.lineitem""";
    private static final String TOP =
            "(SELECT shipmode AS mode, sum(price) AS total FROM series GROUP BY 1 ORDER BY 2 DESC LIMIT 3) AS top";
    private static final String JOINED = " FROM series JOIN " + TOP + " ON shipmode = mode ";

    private Queries queries;

    @BeforeAll
    void createTable(Queries shared) {
        queries = shared;
        queries.write(CREATE.formatted("series"));
    }

    @Test
    void chartWithASeriesLimitReadsOnlyTheEdgesOfItsWindow() {
        queries.write(CREATE.formatted("series_chart"));
        String chart = """
                SELECT linenumber, shipmode, sum(price) AS m FROM series_chart
                JOIN (SELECT shipmode AS mode, sum(price) AS total FROM series_chart WHERE shipdate >= DATE '%1$s'
                    GROUP BY shipmode ORDER BY total DESC LIMIT 3) AS series_limit ON shipmode = mode
                WHERE shipdate >= DATE '%1$s' GROUP BY 1, 2 ORDER BY m DESC LIMIT 10000""";
        assertThat(queries.explain(chart.formatted("1992-06-01"))).doesNotContain("Aggregate");
        assertThat(assertPushed(chart.formatted("1992-06-01")).get(FILES_ANSWERED_BY_READING))
                .isEqualTo(2 * 7);
        QueryCounters refresh = assertPushed(chart.formatted("1992-06-02"));
        assertThat(refresh.get(FILES_ANSWERED_BY_READING)).isEqualTo(2);
        assertThat(refresh.get(FILES_ANSWERED_FROM_SUMMARY)).isEqualTo(2 * 6);

        queries.write("INSERT INTO series_chart (shipdate, shipmode, price) VALUES (DATE '1995-01-01', 'OWL', 9e9)");
        assertThat(assertPushed(chart.formatted("1992-06-02")).result().toString())
                .contains("OWL");
    }

    @Test
    void whateverFollowsTheJoinSeesOnlyItsRows() {
        for (String sql : List.of(
                "SELECT orderkey, mode, shipmode" + JOINED,
                "SELECT count(*)" + JOINED,
                "SELECT min(price), max(shipmode), min(mode)" + JOINED,
                "SELECT year(shipdate), count(*)" + JOINED + "GROUP BY 1",
                "SELECT date_trunc('month', shipdate), shipmode, sum(price)" + JOINED + "GROUP BY 1, 2",
                "SELECT day_of_year(shipdate), shipmode, sum(price)" + JOINED + "GROUP BY 1, 2",
                "SELECT mode, shipmode, count(DISTINCT mode), count(*)" + JOINED + "GROUP BY 1, 2",
                "SELECT mode, shipmode" + JOINED + "GROUP BY ROLLUP (mode, shipmode)",
                "SELECT suppkey, count(*)" + JOINED + "GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5",
                "SELECT count(*), sum(CASE WHEN linenumber = 1 THEN price END)" + JOINED,
                "SELECT orderkey, linenumber" + JOINED + "ORDER BY shipdate DESC, 1, 2 LIMIT 40",
                "SELECT count(*) FROM (SELECT orderkey" + JOINED + "LIMIT 20000)",
                "SELECT count(*) FROM " + TOP + " JOIN series ON mode = shipmode WHERE shipdate > DATE '1995-05-05'",
                "SELECT name, count(*)" + JOINED
                        + "JOIN tpch.tiny.supplier s ON s.suppkey = series.suppkey GROUP BY 1")) {
            assertPushed(sql);
            queries.with("aggregate_cache_enabled", "false").assertRight(sql);
        }
    }

    @Test
    void scansOfOneTaskKeepTheirSubqueriesApart() {
        assertPushed(
                "SELECT orderkey, mode" + JOINED + "UNION ALL SELECT orderkey, mode" + JOINED.replace("DESC", "ASC"));
    }

    @Test
    void nullTakesAPlaceAmongTheTopButJoinsNothing() {
        queries.write(
                "CREATE TABLE series_nulls AS SELECT * FROM (VALUES (NULL, BIGINT '9'), ('a', 5), ('b', 1)) AS t (k, v)");
        String sql = """
                SELECT count(*), sum(v) FROM series_nulls
                JOIN (SELECT k AS best FROM series_nulls GROUP BY 1 ORDER BY sum(v) DESC LIMIT %s) ON k = best""";
        assertThat(Queries.sorted(assertPushed(sql.formatted(1)).result())).containsExactly("[0, null]");
        assertThat(Queries.sorted(assertPushed(sql.formatted(2)).result())).containsExactly("[1, 5]");
    }

    @Test
    void subqueryWithoutGroupsLeavesNoRows() {
        String sql = "SELECT count(*)" + JOINED.replace("GROUP BY", "WHERE suppkey * 2 = 51 GROUP BY");
        assertThat(assertPushed(sql).result().getOnlyValue()).isEqualTo(0L);
    }

    @Test
    void otherJoinsStayWithTrino() {
        queries.write(CREATE.formatted("series_copy"));
        for (String sql : List.of(
                "SELECT count(*), sum(total)" + JOINED,
                "SELECT count(*), count(mode)" + JOINED.replace("JOIN", "LEFT JOIN"),
                "SELECT count(*)" + JOINED.replace("shipmode = mode", "shipmode IS NOT DISTINCT FROM mode"),
                "SELECT count(*)" + JOINED.replace("shipmode = mode", "shipmode > mode"),
                "SELECT count(*)" + JOINED + "AND price * 5000 > total",
                "SELECT count(*)" + JOINED.replace("series JOIN", "series_copy JOIN"),
                "SELECT count(*)" + JOINED.replace("shipmode", "discount"),
                "SELECT count(*)" + JOINED.replace("GROUP BY 1", "GROUP BY 1, linenumber"))) {
            assertThat(queries.explain(sql)).as(sql).doesNotContain("lookup=");
            queries.assertRight(sql);
        }
        assertThat(queries.with("join_pushdown_enabled", "false").explain("SELECT count(*)" + JOINED))
                .doesNotContain("lookup=");
    }

    @Test
    void versionsOfOneTableAreNotMixed() {
        queries.write(CREATE.formatted("series_history"));
        Object before = queries.execute("SELECT snapshot_id FROM \"series_history$snapshots\"")
                .getOnlyValue();
        queries.write("INSERT INTO series_history (shipmode, price) VALUES ('OWL', 9e9)");
        queries.assertRight("SELECT count(*)"
                + JOINED.replace("series JOIN", "series_history FOR VERSION AS OF " + before + " JOIN")
                        .replace("series GROUP", "series_history GROUP"));
    }

    @Test
    void joinThatWouldPruneMostFilesStaysWithTrino() {
        queries.write("""
                CREATE TABLE series_by_mode WITH (partitioning = ARRAY['shipmode']) AS SELECT * FROM series""");
        String sql = """
                SELECT sum(price) FROM series_by_mode JOIN
                (SELECT shipmode AS mode FROM series_by_mode GROUP BY 1 ORDER BY count(*), 1 LIMIT 1) ON shipmode = mode""";
        assertThat(queries.explain(sql)).contains("topN=").doesNotContain("lookup=");
        queries.assertRight(sql);
    }

    @Test
    void subqueryStillNeedsAPartitionFilter() {
        Queries strict = queries.with("query_partition_filter_required", "true");
        assertThatThrownBy(() -> strict.execute("SELECT count(*)" + JOINED + "WHERE shipdate > DATE '1993-01-01'"))
                .hasMessageContaining("Filter required");
    }

    @Test
    void changesTouchOnlyTheJoinedRows() {
        queries.write(CREATE.formatted("series_changed"));
        long joined = (long) queries.execute("SELECT count(*)" + JOINED).getOnlyValue();
        String merge = "MERGE INTO series_changed USING %s ON shipmode = mode WHEN MATCHED THEN DELETE"
                .formatted(TOP.replace("series", "series_changed"));
        assertThat(queries.execute(merge).getUpdateCount()).hasValue(joined);
        assertThat(queries.text("SELECT count(DISTINCT shipmode) FROM series_changed"))
                .isEqualTo("[[4]]");
    }

    @Test
    void largeTopGroupsAreNeverSkippedOutOfOrder() {
        queries.write(
                "CREATE TABLE series_wide AS SELECT rpad(CAST(n AS varchar), 20000, 'x') s, n v FROM UNNEST(sequence(1, 120)) u(n)");
        String joined =
                "SELECT count(*), sum(v) FROM series_wide JOIN (SELECT s top FROM series_wide GROUP BY 1 ORDER BY sum(v) DESC %s LIMIT 100) ON s = top";
        assertPushed(joined.formatted(""));
        assertThatThrownBy(() -> queries.execute(joined.formatted("OFFSET 5")))
                .hasMessageContaining("join_pushdown_enabled");
        assertThat(queries.with("join_pushdown_enabled", "false").text(joined.formatted("OFFSET 5")))
                .isEqualTo("[[100, 6550]]");
    }

    @Test
    void topGroupsDoNotDependOnWhatANodeHasCached() {
        // In row order the ones vanish beside 1e16, and a sums to 0. Rolled up by side, it sums to 2.
        queries.write("""
                CREATE TABLE series_close AS SELECT CAST(k AS varchar) k, side, x
                FROM (VALUES ('a', 0, 1e16), ('a', 1, 1e0), ('a', 1, 1e0), ('a', 0, -1e16), ('b', 0, 1e0)) t(k, side, x)""");
        queries.execute("SELECT k, side, sum(x) FROM series_close GROUP BY 1, 2");
        String joined =
                "SELECT DISTINCT k FROM series_close JOIN (SELECT k top FROM series_close GROUP BY 1 ORDER BY sum(x) DESC LIMIT 1) ON k = top";
        assertThat(queries.explain(joined)).contains("lookup=");
        assertThat(queries.text(joined)).isEqualTo("[[b]]");
    }

    @Test
    void randomChartsAgreeWithTrino() {
        RandomAggregates random = new RandomAggregates(5, "series_random");
        random.createTable(queries.root());
        int pushed = 0;
        for (int index = 0; index < 40; index++) {
            String sql = random.nextQueryOfTopSeries();
            pushed += queries.explain(sql).contains("lookup=") ? 1 : 0;
            queries.assertRight(sql);
        }
        assertThat(pushed).isGreaterThan(25);
    }

    private QueryCounters assertPushed(String sql) {
        assertThat(queries.explain(sql)).as(sql).contains("lookup=");
        return queries.assertRight(sql);
    }
}
