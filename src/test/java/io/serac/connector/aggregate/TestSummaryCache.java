package io.serac.connector.aggregate;

import static io.serac.metrics.Counter.FILES_ANSWERED_BY_READING;
import static io.serac.metrics.Counter.FILES_ANSWERED_FROM_SUMMARY;
import static io.serac.metrics.Counter.FILES_READ;
import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.SELECT_COLUMN;
import static io.trino.testing.TestingAccessControlManager.privilege;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.testing.QueryCounters;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.metadata.QualifiedObjectName;
import io.trino.spi.security.Identity;
import io.trino.spi.security.ViewExpression;
import io.trino.testing.TestingAccessControlManager;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Queries.Shared.class)
class TestSummaryCache {
    private final Queries queries;

    TestSummaryCache(Queries queries) {
        this.queries = queries;
    }

    @Test
    void refreshReadsOnlyTheEdgesAndWhatWasAppended() {
        createHourly("refreshed");
        String chart = """
                SELECT date_trunc('day', CAST(ts AS TIMESTAMP)), sum(v * 2) FROM refreshed
                WHERE ts >= TIMESTAMP '2024-01-02 0%1$d:00:00' AND ts < TIMESTAMP '2024-01-09 0%1$d:00:00' GROUP BY 1""";
        assertThat(queries.assertPushed(chart.formatted(1)).get(FILES_READ)).isEqualTo(8);

        queries.write("INSERT INTO refreshed VALUES (TIMESTAMP '2024-01-05 12:00:00', 1000, 0)");
        QueryCounters refresh = queries.assertRight(chart.formatted(2));
        assertThat(refresh.get(FILES_READ)).isEqualTo(3);
        assertThat(refresh.get(FILES_ANSWERED_FROM_SUMMARY)).isEqualTo(6);

        assertThat(queries.count(chart.formatted(2)).get(FILES_READ)).isZero();
        assertThat(queries.with("aggregate_cache_enabled", "false")
                        .count(chart.formatted(2))
                        .get(FILES_READ))
                .isEqualTo(9);
        assertThat(queries.explain("ANALYZE VERBOSE " + chart.formatted(2))).contains("filesAnsweredFromSummary");
    }

    @Test
    void neverStale() {
        String sum = "SELECT sum(v) FROM changing";
        queries.write("CREATE TABLE changing AS SELECT * FROM (VALUES (1, 100), (2, 200), (4, 400)) t(v, w)");
        assertThat(queries.text(sum)).isEqualTo("[[7]]");
        Object first = queries.execute("SELECT snapshot_id FROM iceberg.test.\"changing$snapshots\"")
                .getOnlyValue();

        assertAfter(sum, 6, "DELETE FROM changing WHERE v = 1");
        assertAfter(sum, 4, "DELETE FROM changing WHERE v = 2");
        assertAfter(sum, 12, "INSERT INTO changing VALUES (8, 800)");
        assertAfter(sum, 12, "ALTER TABLE changing EXECUTE optimize");
        assertAfter(sum, 7, "ALTER TABLE changing EXECUTE rollback_to_snapshot(" + first + ")");
        assertAfter(sum, 7, "ALTER TABLE changing ALTER COLUMN v SET DATA TYPE bigint");
        assertAfter(sum, 700, "ALTER TABLE changing DROP COLUMN v", "ALTER TABLE changing RENAME COLUMN w TO v");
        assertAfter(sum, 3, "DROP TABLE changing", "CREATE TABLE changing AS SELECT 3 v");
    }

    @Test
    void sumOfDoublesDoesNotDependOnWhatIsCached() {
        createHourly("repeatable");
        String sum = "SELECT sum(d) FROM repeatable";
        String cold = queries.with("aggregate_cache_enabled", "false").text(sum);
        queries.execute(sum + " WHERE ts >= TIMESTAMP '2024-01-04' AND ts < TIMESTAMP '2024-01-07'");
        assertThat(queries.text(sum)).isEqualTo(cold);
        assertThat(queries.text(sum)).isEqualTo(cold);
    }

    @Test
    void partitionTextFollowsAWidenedColumn() {
        queries.execute("CREATE TABLE widened WITH (partitioning = ARRAY['f']) AS SELECT REAL '0.1' f, BIGINT '1' v");
        String sum = "SELECT \"$partition\", sum(v) FROM widened GROUP BY 1";
        assertThat(queries.text(sum)).isEqualTo("[[f=0.1, 1]]");
        queries.execute("ALTER TABLE widened ALTER COLUMN f SET DATA TYPE double");
        assertThat(queries.text(sum)).isEqualTo("[[f=0.10000000149011612, 1]]");
    }

    @Test
    void modificationTimeIsNeverCached() throws IOException {
        queries.write("CREATE TABLE touched AS SELECT BIGINT '1' v");
        String chart = "SELECT year(\"$file_modified_time\"), sum(v) FROM touched GROUP BY 1";
        queries.assertPushed(chart);
        String location =
                (String) queries.execute("SELECT \"$path\" FROM touched").getOnlyValue();
        Files.setLastModifiedTime(SeracQueryRunner.path(queries.runner(), location), FileTime.fromMillis(86_400_000));
        assertThat(queries.text(chart)).isEqualTo("[[1970, 1]]");
    }

    /** With file pruning a file's rows are counted from its manifest, and without it from its footer. */
    @Test
    void summariesThatCountDifferentlyAreNotMixed() {
        queries.write("CREATE TABLE counted WITH (partitioning = ARRAY['p']) AS SELECT * FROM (VALUES 3, 3) t(p)");
        String sum = "SELECT sum(p) FROM counted";
        assertThat(queries.assertPushed(sum).get(FILES_ANSWERED_BY_READING)).isEqualTo(1);
        assertThat(queries.with("file_pruning_enabled", "false")
                        .assertPushed(sum)
                        .get(FILES_ANSWERED_FROM_SUMMARY))
                .isZero();
    }

    @Test
    void concurrentQueriesShareTheirReading() {
        createHourly("popular");
        try (ExecutorService clients = Executors.newCachedThreadPool()) {
            List<CompletableFuture<QueryCounters>> started = Stream.generate(() ->
                            CompletableFuture.supplyAsync(() -> queries.count("SELECT sum(v) FROM popular"), clients))
                    .limit(4)
                    .toList();
            List<QueryCounters> results =
                    started.stream().map(CompletableFuture::join).toList();
            assertThat(results)
                    .allMatch(counters -> counters.result().getOnlyValue().equals(239L * 120));
            // An owner takes over a file that a starved query holds for too long, so a few may be read twice.
            assertThat(results.stream()
                            .mapToLong(counters -> counters.get(FILES_ANSWERED_BY_READING))
                            .sum())
                    .isBetween(10L, 19L);
        }
    }

    @Test
    void accessControlHoldsWhenTheCacheIsWarm() {
        createHourly("guarded");
        String sum = "SELECT sum(v), count(*) FROM guarded";
        assertThat(queries.text(sum)).isEqualTo("[[28680, 240]]");

        QualifiedObjectName table = new QualifiedObjectName("serac", "test", "guarded");
        TestingAccessControlManager access = queries.runner().getAccessControl();
        access.rowFilter(
                table, "filtered", ViewExpression.builder().expression("v < 4").build());
        access.columnMask(
                table,
                "v",
                "masked",
                ViewExpression.builder().expression("v % 2").build());
        access.deny(privilege("denied", "guarded", SELECT_COLUMN));
        try {
            assertThat(as("filtered").text(sum)).isEqualTo("[[6, 4]]");
            assertThat(as("masked").text(sum)).isEqualTo("[[120, 240]]");
            assertThatThrownBy(() -> as("denied").text(sum)).hasMessageContaining("Access Denied");
        } finally {
            access.reset();
        }
    }

    private Queries as(String user) {
        return queries.with(Session.builder(queries.session()).setIdentity(Identity.ofUser(user)));
    }

    private void assertAfter(String sql, long expected, String... statements) {
        queries.write(statements);
        assertThat(queries.execute(sql).getOnlyValue()).as(statements[0]).isEqualTo(expected);
    }

    /** Ten files, one a day. */
    private void createHourly(String name) {
        queries.write("CREATE TABLE " + name + " WITH (partitioning = ARRAY['day(ts)']) AS " + """
                SELECT TIMESTAMP '2024-01-01 00:00:00.000000' + v * INTERVAL '1' HOUR ts, v, exp(v % 37) / 3 d
                FROM UNNEST(sequence(0, 239)) t(v)""");
    }
}
