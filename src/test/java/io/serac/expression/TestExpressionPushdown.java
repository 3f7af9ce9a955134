package io.serac.expression;

import static io.serac.expression.RandomRows.COLUMNS;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.spi.type.TimeZoneKey;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.MaterializedRow;
import io.trino.testing.QueryFailedException;
import io.trino.testing.QueryRunner;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Through SQL, random predicates and computed columns give the same rows with every shortcut on and off. */
final class TestExpressionPushdown extends AbstractTestQueryFramework {
    private static final int QUERIES = Integer.getInteger("serac.test.queries", 60);
    private static final int FILES = 4;
    private static final int ROWS_PER_FILE = 16;

    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        QueryRunner runner = SeracQueryRunner.builder().build();
        String columns = COLUMNS.stream()
                .map(column -> "c" + column.fieldId() + " " + column.type())
                .collect(Collectors.joining(", "));
        runner.execute("CREATE TABLE iceberg.test.edges (id integer, " + columns + ") WITH (format_version = 3)");
        Random random = new Random(1);
        AtomicInteger ids = new AtomicInteger();
        for (int file = 0; file < FILES; file++) {
            String rows = RandomRows.rows(random, ROWS_PER_FILE).stream()
                    .map(row -> COLUMNS.stream()
                            .map(column -> RandomExpressions.sql(column.type(), row[column.fieldId()]))
                            .collect(Collectors.joining(", ", "(" + ids.incrementAndGet() + ", ", ")")))
                    .collect(Collectors.joining(", "));
            runner.execute("INSERT INTO iceberg.test.edges VALUES " + rows);
        }
        return runner;
    }

    @Test
    void testRandomQueriesInUtc() {
        checkRandomQueries(1, "UTC", "sync");
    }

    @Test
    void testRandomQueriesInAZoneWithDaylightSaving() {
        checkRandomQueries(2, "America/Los_Angeles", "off");
    }

    @Test
    void testTimeFiltersNeedNoFilterInTheEngine() {
        Session session = session("America/Los_Angeles", "async");
        for (String predicate : List.of(
                "date_trunc('week', CAST(c24 AS TIMESTAMP)) = TIMESTAMP '2021-01-04 00:00:00'",
                "date_trunc('day', CAST(c28 AS TIMESTAMP)) >= TIMESTAMP '2021-11-07 00:00:00'",
                "hour(c28) = 9 OR c32 LIKE '%a_'",
                "c28 < TIMESTAMP '2021-11-07 01:30:00 America/Los_Angeles' AND c10 * (1 - c12) > c11")) {
            String sql = "SELECT id FROM edges WHERE " + predicate;
            assertThat(computeActual(session, "EXPLAIN " + sql).getOnlyValue().toString())
                    .doesNotContain("filterPredicate");
            assertThat(rows(session, sql)).isEqualTo(rows(SeracQueryRunner.withoutShortcuts(session), sql));
        }
    }

    @Test
    void testDecimalsBeyondALong() {
        assertUpdate("CREATE TABLE wide (id integer, p decimal(18,6), q decimal(18,6), w decimal(38,18))");
        assertUpdate("INSERT INTO wide VALUES (1, 5000, 4000, 50), (2, 2, 3, 1), (3, -6000, 4000, 6)", 3);
        assertQuery("SELECT id FROM wide WHERE p * q > 10000000", "VALUES 1");
        assertQuery("SELECT id FROM wide WHERE p * q < -10000000", "VALUES 3");
        assertQuery("SELECT id FROM wide WHERE p * q IN (20000000, -24000000)", "VALUES 1, 3");
        assertQuery("SELECT id FROM wide WHERE coalesce(w, 0) > 10", "VALUES 1");
        assertQuery("SELECT id FROM wide WHERE w + w > 10", "VALUES 1, 3");
        assertQuery("SELECT id FROM wide ORDER BY p * q DESC LIMIT 1", "VALUES 1");
        assertQuery("SELECT id FROM wide ORDER BY p * q LIMIT 1", "VALUES 3");
        assertUpdate("CREATE TABLE wide_keys AS SELECT CAST(20000000 AS decimal(36,12)) k", 1);
        assertQuery("SELECT id FROM wide JOIN wide_keys ON p * q = k", "VALUES 1");
        assertUpdate("DELETE FROM wide WHERE (p * q > 10000000) IS NOT TRUE", 2);
        assertQuery("SELECT id FROM wide", "VALUES 1");
    }

    @Test
    void testGuardedExpressionsRaiseNoErrorAtTheEndsOfTime() {
        assertUpdate("CREATE TABLE ends (id integer, ts timestamp(6), d date, z timestamp(6) with time zone)");
        assertUpdate("""
                INSERT INTO ends VALUES
                    (1, TIMESTAMP '200000-01-01 00:00:00', DATE '-5877641-06-23', TIMESTAMP '-69387-04-22 03:45:14.752 UTC'),
                    (1, TIMESTAMP '-200000-01-01 00:00:00', DATE '5881580-07-11', TIMESTAMP '73326-09-11 20:14:45.2479 UTC'),
                    (2, TIMESTAMP '2024-01-01 00:00:00', DATE '2024-01-01', TIMESTAMP '2024-01-01 00:00:00 UTC')""", 3);
        Session session = session("UTC", "async");
        for (String guarded : List.of(
                "CAST(ts AS timestamp(3) with time zone)",
                "CAST(ts AS timestamp(6) with time zone)",
                "date_trunc('year', d)",
                "date_trunc('day', z)",
                "with_timezone(ts, 'UTC')",
                "d + INTERVAL '1' DAY",
                "CAST(d AS timestamp)",
                "CAST(d AS timestamp with time zone)",
                "CAST(z AS timestamp(3) with time zone)")) {
            String sql = "SELECT CASE WHEN id = 2 THEN %s END FROM ends".formatted(guarded);
            assertThat(rows(session, sql)).as(sql).isEqualTo(rows(SeracQueryRunner.withoutShortcuts(session), sql));
        }
    }

    @Test
    void testLongDisjunctionIsEnforced() {
        assertUpdate("CREATE TABLE pairs AS SELECT n a, nullif(n % 7, 3) b FROM UNNEST(sequence(1, 5000)) u(n)", 5000);
        String sql = IntStream.range(0, 400)
                .mapToObj(i -> "(a = %s AND b > %s)".formatted(i * 12, i % 5))
                .collect(Collectors.joining(" OR ", "SELECT a FROM pairs WHERE ", ""));
        assertThat((String) computeScalar("EXPLAIN " + sql)).doesNotContain("filterPredicate");
        assertThat(computeActual(sql).getOnlyColumnAsSet())
                .containsExactlyInAnyOrderElementsOf(IntStream.range(1, 400)
                        .filter(i -> i * 12 % 7 != 3 && i * 12 % 7 > i % 5)
                        .mapToObj(i -> i * 12L)
                        .toList());
    }

    private void checkRandomQueries(long seed, String zone, String compilation) {
        Session session = session(zone, compilation);
        RandomExpressions expressions = new RandomExpressions(new Random(seed));
        int selective = 0;
        for (int i = 0; i < QUERIES; i++) {
            String sql = "SELECT id, %s FROM edges WHERE %s"
                    .formatted(
                            expressions.any().sql(),
                            expressions.predicate(i % 3).sql());
            List<String> expected;
            try {
                expected = rows(SeracQueryRunner.withoutShortcuts(session), sql);
            } catch (QueryFailedException e) {
                assertThat(e)
                        .as(sql)
                        .hasMessageMatching("(?is).*(overflow|division by zero|out of range|cannot cast).*");
                continue;
            }
            assertThat(rows(session, sql)).as(sql).isEqualTo(expected);
            selective += expected.isEmpty() || expected.size() == FILES * ROWS_PER_FILE ? 0 : 1;
        }
        assertThat(selective).isGreaterThan(QUERIES / 3);
    }

    private Session session(String zone, String compilation) {
        return Session.builder(getSession())
                .setTimeZoneKey(TimeZoneKey.getTimeZoneKey(zone))
                .setCatalogSessionProperty("serac", "kernel_compilation", compilation)
                .build();
    }

    private List<String> rows(Session session, String sql) {
        return getQueryRunner().execute(session, sql).getMaterializedRows().stream()
                .map(MaterializedRow::toString)
                .sorted()
                .toList();
    }
}
