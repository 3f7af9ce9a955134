package io.serac.scan;

import static io.serac.metrics.Counter.PAGES_INDEXED;
import static io.serac.metrics.Counter.PAGES_SKIPPED_BY_LEARNED_BOUNDS;
import static io.serac.metrics.Counter.PAGES_SKIPPED_BY_LEARNED_FILTER;
import static io.serac.metrics.Counter.ROWS_MATCHED_BY_CONDITION_CACHE;
import static io.serac.metrics.Counter.ROWS_READ;
import static io.serac.metrics.Counter.ROWS_SKIPPED_BY_CONDITION_CACHE;
import static io.serac.metrics.Counter.ROWS_SKIPPED_BY_FILTER;
import static io.serac.testing.SeracQueryRunner.without;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.connector.session.Shortcut;
import io.serac.testing.QueryCounters;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** What queries remember for later ones. The bundled connector writes the tables, so their files have no page index. */
final class TestLearning extends AbstractTestQueryFramework {
    private static final int ROWS = 20_000;

    private static final String COLUMNS = """
            n, n * 7919 % 20011 scattered, 'k' || CAST(n * 7919 % 20011 AS varchar) text,
            CAST(lpad(to_base(n * 7919 % 20011, 16), 8, '0') || '-0000-0000-0000-000000000000' AS uuid) id,
            IF(n % 3000 > 1200, n / 700) clustered,
            CASE WHEN n % 5000 = 7 THEN nan() WHEN n = 9000 THEN -0e0 WHEN n NOT BETWEEN 2000 AND 4500 THEN n - 10000e0 END measure,
            CAST(n - 10000 AS real) single,
            CAST(n AS decimal(38, 0)) * IF(n > 15000, DECIMAL '10000000000000000000000', 1) wide,
            TIMESTAMP '1969-12-31 22:00:00.000000 UTC' + n * INTERVAL '1' SECOND moment,
            CAST(ROW(IF(n % 9 > 0, n / 10)) AS row(member integer)) struct""";

    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        return SeracQueryRunner.builder().build();
    }

    @Test
    void testLookUpOfAnotherValueReadsFewPages() {
        create("look_ups");
        for (String filter :
                List.of("scattered = %s", "text = 'k%s'", "id = UUID '0000%s-0000-0000-0000-000000000000'")) {
            String query = "SELECT n FROM %%s WHERE " + filter;
            assertThat(check(query.formatted(1234), "look_ups").get(PAGES_INDEXED))
                    .isGreaterThan(15);
            QueryCounters other = check(query.formatted(4321), "look_ups");
            assertThat(other.result().getRowCount()).isOne();
            assertThat(other.get(PAGES_SKIPPED_BY_LEARNED_FILTER)).isGreaterThan(12);
            assertThat(other.get(ROWS_READ)).isLessThan(ROWS / 4);
            assertThat(other.get(PAGES_INDEXED)).isZero();
            for (Shortcut off : List.of(Shortcut.LEARNED_INDEX, Shortcut.DATA_CACHE)) {
                assertThat(check(without(getSession(), off), query.formatted(2222), "look_ups")
                                .get(ROWS_READ))
                        .isEqualTo(ROWS);
            }
        }
    }

    @Test
    void testBoundsServeRangesTopNAndRuntimeFilters() {
        create("ranges");
        assertThat(check(without(getSession(), Shortcut.DATA_CACHE), "SELECT text FROM %s WHERE n > 19000", "ranges")
                        .get(PAGES_INDEXED))
                .isZero();
        check("SELECT text FROM %s WHERE n > 19000", "ranges");
        QueryCounters range = check("SELECT text FROM %s WHERE n BETWEEN 5100 AND 5900", "ranges");
        assertThat(range.get(PAGES_SKIPPED_BY_LEARNED_BOUNDS)).isGreaterThan(15);
        assertThat(range.get(ROWS_READ)).isLessThan(ROWS / 4);

        QueryCounters join = check("SELECT text FROM %s JOIN tpch.tiny.nation ON n = nationkey + 7000", "ranges");
        assertThat(join.get(PAGES_SKIPPED_BY_LEARNED_BOUNDS)).isGreaterThan(15);

        // The first row group sets the threshold by which the pages of the second are skipped.
        assertUpdate(smallPages(), """
                CREATE TABLE iceberg.test.top WITH (parquet_writer_row_group_size = '50kB') AS
                SELECT IF(n % 5000 = 0, -n, n * 7919 % 20011) v, to_hex(md5(to_utf8(CAST(n AS varchar)))) filler FROM (SELECT sequential_number n FROM TABLE(sequence(0, 59999)))""", 60_000);
        check("SELECT * FROM %s ORDER BY v LIMIT 1", "top");
        assertThat(check("SELECT * FROM %s ORDER BY v LIMIT 2", "top").get(PAGES_SKIPPED_BY_LEARNED_BOUNDS))
                .isPositive();
    }

    @Test
    void testCostlyConjunctIsNotEvaluatedAgain() {
        create("patterns");
        String query = "SELECT n FROM %%s WHERE text LIKE '%%%%77%%%%' AND scattered <> %s";
        assertThat(check(query.formatted(770), "patterns").get(ROWS_SKIPPED_BY_CONDITION_CACHE))
                .isZero();
        check(query.formatted(771), "patterns");
        QueryCounters again = check(query.formatted(772), "patterns");
        assertThat(again.get(ROWS_MATCHED_BY_CONDITION_CACHE))
                .isEqualTo(again.result().getRowCount() + 1);
        assertThat(again.get(ROWS_SKIPPED_BY_CONDITION_CACHE))
                .isEqualTo(ROWS - again.result().getRowCount() - 1);
        assertThat(again.get(ROWS_SKIPPED_BY_FILTER)).isOne();
        for (Shortcut off : List.of(Shortcut.CONDITION_CACHE, Shortcut.DATA_CACHE)) {
            assertThat(check(without(getSession(), off), query.formatted(773), "patterns")
                            .get(ROWS_SKIPPED_BY_CONDITION_CACHE))
                    .isZero();
        }

        String cheap = "SELECT text FROM %s WHERE n + scattered = 7920";
        check(cheap, "patterns");
        assertThat(check(cheap, "patterns").get(ROWS_SKIPPED_BY_CONDITION_CACHE))
                .isGreaterThan(ROWS / 8);
    }

    @Test
    void testWhatWasLearnedOutlivesDeletesAndSchemaChanges() {
        create("changing");
        long before = (long)
                computeScalar("SELECT snapshot_id FROM \"changing$snapshots\" ORDER BY committed_at DESC LIMIT 1");
        computeActual("DELETE FROM iceberg.test.changing WHERE n % 3 = 0 OR n < 9000");
        List<String> filters =
                List.of("text LIKE '%%12%%'", "scattered = 7919", "struct.member = 30", "single = REAL '-9997'");
        for (String table : List.of("changing", "changing FOR VERSION AS OF " + before, "changing")) {
            filters.forEach(filter -> check("SELECT n FROM %s WHERE " + filter, table));
        }
        assertUpdate("ALTER TABLE changing ALTER COLUMN single SET DATA TYPE double");
        assertUpdate("ALTER TABLE changing ALTER COLUMN struct.member SET DATA TYPE bigint");
        assertUpdate("ALTER TABLE changing DROP COLUMN text");
        assertUpdate("ALTER TABLE changing ADD COLUMN text varchar");
        assertQuery("SELECT n FROM changing WHERE single > 9997", "VALUES 19999");
        assertQuery("SELECT n FROM changing WHERE single < -997", "VALUES 9001, 9002");
        assertQuery("SELECT count(n) FROM changing WHERE struct.member = 1000", "VALUES 7");
        assertQueryReturnsEmptyResult("SELECT n FROM changing WHERE text LIKE '%12%'");
    }

    @Test
    void testRandomFiltersAgreeWithReadingEverything() {
        create("random_filters");
        List<String> templates = List.of(
                "n < #",
                "n IN (#, #, #)",
                "scattered = #",
                "text >= 'k#'",
                "text LIKE 'k#%'",
                "text LIKE '%1%'",
                "text LIKE '%23'",
                "clustered = # / 700",
                "clustered IS NULL",
                "(clustered IS NULL OR clustered = # / 700)",
                "clustered IS NOT NULL",
                "measure > # - 10000",
                "NOT (measure < # - 10000)",
                "measure = 0",
                "measure <> 5",
                "measure IS NULL",
                "single <= # - 10000",
                "wide = #",
                "wide > #",
                "wide = DECIMAL '190000000000000000000000000'",
                "struct.member = # / 10",
                "moment < TIMESTAMP '1969-12-31 22:00:00 UTC' + # * INTERVAL '1' SECOND",
                "moment = TIMESTAMP '1969-12-31 23:00:00 +01:00' + # * INTERVAL '1' SECOND",
                "n % 8192 = 5");
        Random random = new Random(7);
        Session plain = without(getSession(), Shortcut.DATA_CACHE);
        for (int round = 0; round < 2 * templates.size() + 12; round++) {
            String filter = templates.get(round % templates.size())
                    + (round < templates.size() || random.nextBoolean()
                            ? ""
                            : " AND " + templates.get(random.nextInt(templates.size())));
            while (filter.contains("#")) {
                filter = filter.replaceFirst("#", Integer.toString(random.nextInt(ROWS)));
            }
            String query = "SELECT count(*), checksum(n) FROM random_filters WHERE " + filter;
            assertThat(computeActual(query).getMaterializedRows())
                    .as(query)
                    .isEqualTo(computeActual(plain, query).getMaterializedRows());
        }
    }

    private void create(String table) {
        assertUpdate(
                smallPages(),
                "CREATE TABLE iceberg.test.%s AS SELECT %s FROM (SELECT sequential_number n FROM TABLE(sequence(0, %s)))"
                        .formatted(table, COLUMNS, ROWS - 1),
                ROWS);
    }

    private Session smallPages() {
        return Session.builder(getSession())
                .setCatalogSessionProperty("iceberg", "parquet_writer_page_value_count", "1000")
                .setCatalogSessionProperty("iceberg", "parquet_writer_batch_size", "500")
                .setSystemProperty("task_min_writer_count", "1")
                .setSystemProperty("task_max_writer_count", "1")
                .build();
    }

    private QueryCounters check(String query, String table) {
        return check(getSession(), query, table);
    }

    /** Runs the query, whose rows must be the bundled connector's. */
    private QueryCounters check(Session session, String query, String table) {
        QueryCounters counters = QueryCounters.run(getQueryRunner(), session, query.formatted(table));
        assertThat(counters.result().getMaterializedRows())
                .as(query)
                .containsExactlyInAnyOrderElementsOf(
                        computeActual(query.formatted("iceberg.test." + table)).getMaterializedRows());
        return counters;
    }
}
