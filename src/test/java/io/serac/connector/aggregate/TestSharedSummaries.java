package io.serac.connector.aggregate;

import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.error.SeracErrorCode;
import io.serac.metrics.Counter;
import io.serac.testing.QueryCounters;
import io.serac.testing.SeracQueryRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Queries.Shared.class)
class TestSharedSummaries {
    private static final int FILES = 3;
    private static final String DAY = "date_trunc('day', CAST(ts AS TIMESTAMP))";

    private final Queries queries;

    TestSharedSummaries(Queries queries) {
        this.queries = queries;
    }

    @Test
    void chartsThatAskForLessReadNothing() {
        create("shared_less");
        assertReads(
                FILES,
                "SELECT %s, mode, flag, sum(v), max(d), count(*), avg(d) FROM shared_less GROUP BY 1, 2, 3"
                        .formatted(DAY));
        for (String sql : List.of(
                "SELECT flag, mode, %s, count(*), max(d), sum(v) FROM shared_less GROUP BY 1, 2, 3",
                "SELECT %s, mode, flag, sum(d) FROM shared_less GROUP BY 1, 2, 3",
                "SELECT mode, sum(v) FROM shared_less GROUP BY 1",
                "SELECT sum(v), max(d) FROM shared_less",
                "SELECT DISTINCT mode FROM shared_less",
                "SELECT flag, count(DISTINCT mode), sum(v) FROM shared_less GROUP BY 1",
                "SELECT %s, sum(v) FROM shared_less WHERE mode IN ('m1', 'm3') AND flag > 0 GROUP BY 1",
                "SELECT sum(v) FROM shared_less WHERE mode IS NULL OR mode LIKE '%%2' OR flag = 1",
                "SELECT sum(v) FROM shared_less WHERE mode = 'm15'",
                "SELECT date_trunc('week', CAST(ts AS TIMESTAMP)), sum(v) FROM shared_less GROUP BY 1",
                "SELECT date_trunc('month', CAST(ts AS TIMESTAMP)), flag + 1, sum(v) FROM shared_less GROUP BY 1, 2",
                "SELECT mode, sum(v) FROM shared_less WHERE %s = TIMESTAMP '2024-02-03' GROUP BY 1",
                "SELECT mode, sum(v) FROM shared_less WHERE %s >= TIMESTAMP '2024-02-03' GROUP BY 1")) {
            assertReads(0, sql.formatted(DAY));
        }
        assertReads(FILES, "SELECT date_trunc('hour', CAST(ts AS TIMESTAMP)), max(d) FROM shared_less GROUP BY 1");
        assertReads(
                FILES, "SELECT mode, sum(v) FROM shared_less WHERE ts >= TIMESTAMP '2024-02-03 01:30:00' GROUP BY 1");
        assertThat(queries.with("summary_sharing_enabled", "false")
                        .count("SELECT flag, sum(v) FROM shared_less GROUP BY 1")
                        .get(Counter.FILES_READ))
                .isEqualTo(FILES);
    }

    @Test
    void summariesByADroppedColumnStillServe() {
        create("shared_dropped");
        assertReads(FILES, "SELECT mode, flag, sum(v), max(d) FROM shared_dropped GROUP BY 1, 2");
        queries.write("ALTER TABLE shared_dropped DROP COLUMN mode", "ALTER TABLE shared_dropped DROP COLUMN d");
        assertReads(0, "SELECT flag, sum(v) FROM shared_dropped GROUP BY 1");
    }

    @Test
    void monthsAreNotMadeOfWeeks() {
        create("shared_weeks");
        assertReads(FILES, "SELECT date_trunc('week', ts), sum(v) FROM shared_weeks GROUP BY 1");
        assertReads(FILES, "SELECT date_trunc('month', ts), sum(v) FROM shared_weeks GROUP BY 1");
    }

    @Test
    void narrowerFilterOnAKeyUsesTheWiderOne() {
        create("shared_wider");
        String chart = "SELECT mode, sum(v) FROM shared_wider WHERE mode IN (%s) GROUP BY 1";
        assertReads(FILES, chart.formatted("'m1', 'm2', 'm4'"));
        assertReads(0, chart.formatted("'m1', 'm4'"));
        assertReads(FILES, chart.formatted("'m1', 'm3'"));
    }

    @Test
    void addedMetricReadsOnlyItsColumn() {
        create("shared_added");
        Queries uncachedPages = queries.with("data_cache_enabled", "false");
        assertThat(uncachedPages
                        .assertPushed("SELECT mode, flag, sum(v) FROM shared_added GROUP BY 1, 2")
                        .get(Counter.COLUMN_CHUNKS_READ))
                .isEqualTo(3 * FILES);
        assertThat(uncachedPages
                        .assertPushed("SELECT flag, mode, max(d), sum(v) FROM shared_added GROUP BY 1, 2")
                        .get(Counter.COLUMN_CHUNKS_READ))
                .isEqualTo(3 * FILES);
        assertThat(uncachedPages
                        .assertPushed("SELECT flag, sum(v), min(ts), max(d) FROM shared_added GROUP BY 1")
                        .get(Counter.COLUMN_CHUNKS_READ))
                .isEqualTo(2 * FILES);
        assertReads(0, "SELECT flag, min(ts), sum(v) FROM shared_added GROUP BY 1");
    }

    @Test
    void clickingThroughFiltersStopsReading() {
        create("shared_clicks");
        String chart = "SELECT part, sum(v) FROM shared_clicks WHERE mode = 'm%d' AND d >= %d AND v > 7 GROUP BY 1";
        assertReads(FILES, chart.formatted(1, 1));
        assertReads(FILES, chart.formatted(2, 1));
        assertReads(0, chart.formatted(3, 1));
        assertReads(FILES, chart.formatted(3, 2));
        for (int click = 0; click < 4; click++) {
            assertReads(0, chart.formatted(click, click + 3));
        }
    }

    @Test
    void filterOnManyValuesStaysAFilter() {
        create("shared_many");
        String chart = "SELECT flag, max(d) FROM shared_many WHERE v > %d GROUP BY 1";
        for (int click = 10; click < 13; click++) {
            QueryCounters counters = assertReads(FILES, chart.formatted(click));
            assertThat(counters.get(Counter.SUMMARIES_ROLLED_UP)).isZero();
        }
    }

    @Test
    void zerosAreNotComputedFromTheirGroup() {
        queries.write("CREATE TABLE shared_zeros AS SELECT * FROM (VALUES (0e0, BIGINT '1'), (-0e0, 2)) t(x, v)");
        queries.assertPushed("SELECT x, sum(v) FROM shared_zeros GROUP BY 1");
        assertThat(queries.text("SELECT 1 / x, sum(v) FROM shared_zeros GROUP BY 1"))
                .isEqualTo("[[-Infinity, 2], [Infinity, 1]]");
    }

    @Test
    void localMonthsAreMadeOfLocalDaysWhereTheClocksAllow() {
        queries.write("""
                CREATE TABLE shared_zones AS SELECT TIMESTAMP '2020-09-20 00:00:00.000000 UTC' + v * INTERVAL '31' MINUTE tz, v
                FROM UNNEST(sequence(0, 3000)) t(v)""");
        String chart = "SELECT date_trunc('%s', tz AT TIME ZONE '%s'), sum(v) FROM shared_zones GROUP BY 1";
        // Havana repeats the first midnight of November, and Lord Howe moves by half an hour.
        Map.of("Europe/Berlin", 0, "America/Havana", 1, "Australia/Lord_Howe", 1)
                .forEach((zone, files) -> {
                    assertReads(1, chart.formatted("day", zone));
                    assertReads(files, chart.formatted("month", zone));
                });
    }

    @Test
    void verifyingFindsAFileThatWasChangedInPlace() throws IOException {
        String create =
                "CREATE TABLE %s WITH (compression_codec = 'NONE') AS SELECT * FROM (VALUES BIGINT '1', %d, 9) t(v)";
        queries.write(create.formatted("shared_first", 2), create.formatted("shared_other", 3));
        Queries verifying = queries.with("verify_summaries", "true").with("data_cache_enabled", "false");
        String sum = "SELECT sum(v) FROM shared_first";
        assertThat(verifying.text(sum)).isEqualTo("[[12]]");
        assertThat(verifying.count(sum).get(Counter.SUMMARIES_VERIFIED)).isEqualTo(1);

        Files.write(fileOf("shared_first"), Files.readAllBytes(fileOf("shared_other")));
        assertTrinoExceptionThrownBy(() -> verifying.execute(sum))
                .hasErrorCode(SeracErrorCode.SERAC_SUMMARY_MISMATCH)
                .hasMessageContaining("shared_first");
    }

    private Path fileOf(String table) {
        return SeracQueryRunner.path(
                queries.runner(), (String) queries.execute("SELECT \"$path\" FROM %s LIMIT 1".formatted(table))
                        .getOnlyValue());
    }

    private QueryCounters assertReads(int files, String sql) {
        QueryCounters counters = queries.assertPushed(sql);
        assertThat(counters.get(Counter.FILES_READ)).as(sql).isEqualTo(files);
        assertThat(queries.with("verify_summaries", "true").text(sql))
                .as(sql)
                .isEqualTo(Queries.sorted(counters.result()).toString());
        return counters;
    }

    /** Each file has rows of every day, and many values of v. */
    private void create(String name) {
        queries.write("""
                CREATE TABLE %s WITH (partitioning = ARRAY['part']) AS
                SELECT v %% %d part, TIMESTAMP '2024-01-20 00:00:00.000000' + v * INTERVAL '19' MINUTE ts,
                    IF(v %% 11 > 0, 'm' || CAST(v %% 5 AS varchar)) mode, v / 7 %% 3 flag, v, v %% 16 / 2e0 d
                FROM UNNEST(sequence(0, 2999)) t(v)""".formatted(name, FILES));
    }
}
