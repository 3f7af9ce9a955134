package io.serac.expression;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.spi.type.TimeZoneKey;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.MaterializedRow;
import io.trino.testing.QueryRunner;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** What charts compute is pushed down, as a column, a filter and a key, and gives the bundled connector's answers. */
final class TestScalarFunctions extends AbstractTestQueryFramework {
    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        QueryRunner runner = SeracQueryRunner.builder().build();
        // Rows every 20 minutes around the day on which Berlin sets its clocks back.
        runner.execute("""
                CREATE TABLE iceberg.test.events WITH (partitioning = ARRAY['day(ts)']) AS
                SELECT n, ts, with_timezone(ts, 'UTC') zoned, date(ts) d, CAST(n * 1.37 AS decimal(12, 2)) price,
                    ARRAY['Air', ' Éclair ', 'RAIL', NULL][n % 4 + 1] || VARCHAR '' mode,
                    ARRAY['deliver in person', 'collect', 'none'][n % 3 + 1] || VARCHAR '' note,
                    format('{"id": %s, "tag": "Ü%s"}', n, n % 5) payload,
                    IF(n % 7 > 0, sequence(0, n % 3)) numbers,
                    ARRAY[IF(n % 2 = 0, ARRAY[n]), sequence(0, n % 2)] deep,
                    MAP(ARRAY[VARCHAR 'a', CAST(n % 2 AS varchar)], ARRAY[VARCHAR 'x', CAST(n % 3 AS varchar)]) labels
                FROM (
                    SELECT n, TIMESTAMP '2021-10-29 12:00:00.000000' + INTERVAL '20' MINUTE * n ts
                    FROM UNNEST(sequence(1, 300)) u(n))""");
        return runner;
    }

    @Test
    void testTimeZones() {
        assertPushedDown("date_trunc('day', with_timezone(ts, 'UTC') AT TIME ZONE 'Europe/Berlin')");
        assertPushedDown("date_trunc('hour', ts AT TIME ZONE INTERVAL '330' MINUTE)");
        assertPushedDown("hour(zoned AT TIME ZONE 'Europe/Berlin')");
        assertPushedDown("CAST(zoned AT TIME ZONE 'Europe/Berlin' AS date)");
        assertSameRows("""
                SELECT mode, max(zoned AT TIME ZONE 'Asia/Tokyo'), min(CAST(ts AS timestamp with time zone))
                FROM events GROUP BY 1""");
        assertSameRows("""
                SELECT max(CAST(zoned AT TIME ZONE 'Europe/Berlin' AS timestamp)), max(zoned AT TIME ZONE 'Asia/Tokyo')
                FROM events WHERE zoned < TIMESTAMP '2021-10-31 01:10:00 UTC'""");
        assertSameRows("SELECT zoned AT TIME ZONE 'Europe/Berlin' FROM events ORDER BY 1 DESC LIMIT 3");
    }

    @Test
    void testGrainsOfSupersetAndMetabase() {
        assertPushedDown("date_trunc('minute', CAST(ts AS TIMESTAMP))"
                + " - interval '1' minute * (minute(CAST(ts AS TIMESTAMP)) % 30)");
        assertPushedDown("date_trunc('week', CAST(ts AS TIMESTAMP) + interval '1' day) + interval '5' day");
        assertPushedDown("date_add('day', -1, date_trunc('week', date_add('day', 1, zoned AT TIME ZONE 'CET')))");
        assertPushedDown("date_diff('day', DATE '2021-01-01', d + INTERVAL '3' MONTH)");
    }

    @Test
    void testDateFormats() {
        assertPushedDown("date_format(ts, '%Y-%m %W')");
        assertPushedDown("format_datetime(zoned AT TIME ZONE 'Europe/Berlin', 'MMMM d HH')");
    }

    @Test
    void testText() {
        assertPushedDown("lower(mode) || ' / ' || substr(note, 1, 4)");
        assertPushedDown("coalesce(nullif(trim(BOTH 'A ' FROM mode), 'ir'), 'other')");
        assertPushedDown("CAST(note AS varchar(3))");
        assertPushedDown("reverse(mode)");
        assertPushedDown("regexp_replace(note, '(\\w)\\w+', '$1.')");
        assertPushedDown("try_cast(json_extract_scalar(payload, '$.id') AS integer) % 4");
    }

    @Test
    void testNumbers() {
        assertPushedDown("floor(price / 50) * 50");
        assertPushedDown("least(abs(round(n, -2) - 150), 100)");
    }

    @Test
    void testArraysAndMaps() {
        assertPushedDown("element_at(numbers, -2)");
        assertPushedDown("element_at(labels, '1') || CAST(cardinality(numbers) AS varchar)");
        assertPushedDown("element_at(numbers, 2)");
        assertPushedDown("element_at(labels, CAST(n % 3 AS varchar)) || CAST(cardinality(labels) AS varchar)");
        assertSameRows("SELECT element_at(deep, 1), element_at(element_at(deep, -1), 2) FROM events");
        assertSameRows("SELECT coalesce(numbers, numbers), IF(cardinality(numbers) > 2, numbers[3]) FROM events");
    }

    private void assertPushedDown(String expression) {
        String grouping = "SELECT %s, count(*) FROM events GROUP BY 1".formatted(expression);
        assertThat((String) computeScalar(session("serac"), "EXPLAIN " + grouping))
                .as(expression)
                .doesNotContain("Aggregate[");
        assertSameRows(grouping);
        assertSameRows("SELECT n, %1$s FROM events WHERE (%1$s) IS NOT NULL OR n < 9".formatted(expression));
    }

    private void assertSameRows(String sql) {
        assertThat(rows("serac", sql)).as(sql).isNotEmpty().isEqualTo(rows("iceberg", sql));
    }

    private List<String> rows(String catalog, String sql) {
        return computeActual(session(catalog), sql).getMaterializedRows().stream()
                .map(MaterializedRow::toString)
                .sorted()
                .toList();
    }

    private Session session(String catalog) {
        return Session.builder(getSession())
                .setCatalog(catalog)
                .setTimeZoneKey(TimeZoneKey.getTimeZoneKey("America/Los_Angeles"))
                .setLocale(Locale.FRANCE)
                .build();
    }
}
