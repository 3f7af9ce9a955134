package io.serac.services;

import static io.serac.testing.SeracQueryRunner.without;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.connector.session.Shortcut;
import io.serac.metrics.Counter;
import io.serac.testing.QueryCounters;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.testing.QueryRunner;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("services")
final class TestReadAheadOnMinio {
    @Test
    void testSameRowsFromNoMoreBytes() throws Exception {
        try (Minio minio = new Minio("read-ahead", "access-key", "secret-key")) {
            SeracQueryRunner.Builder builder = SeracQueryRunner.builder();
            minio.catalogProperties().forEach(builder::addSeracProperty);
            try (QueryRunner runner = builder.build()) {
                runner.execute("""
                        CREATE TABLE remote WITH (location = 's3://read-ahead/remote', partitioning = ARRAY['part'], compression_codec = 'NONE') AS
                        SELECT n % 24 part, n, n % 7 kind, rpad(CAST(n AS varchar), 1000, 'x') text
                        FROM (SELECT sequential_number n FROM TABLE(sequence(1, 36000)))""");
                Session session = Session.builder(runner.getDefaultSession())
                        .setCatalogSessionProperty("serac", "max_split_size", "1GB")
                        .build();
                for (String query : List.of(
                        "SELECT checksum(text) FROM remote WHERE kind = 3",
                        "SELECT kind, sum(length(text)) FROM remote GROUP BY kind",
                        "SELECT n FROM remote ORDER BY kind, n LIMIT 5")) {
                    runner.execute("CALL system.flush_caches()");
                    QueryCounters plain = QueryCounters.run(runner, without(session, Shortcut.READ_AHEAD), query);
                    runner.execute("CALL system.flush_caches()");
                    QueryCounters ahead = QueryCounters.run(runner, session, query);
                    assertThat(ahead.result().getMaterializedRows())
                            .containsExactlyInAnyOrderElementsOf(plain.result().getMaterializedRows());
                    assertThat(plain.get(Counter.FILES_READ_AHEAD)).isZero();
                    assertThat(ahead.get(Counter.FILES_READ_AHEAD)).as(query).isPositive();
                    assertThat(ahead.get(Counter.STORAGE_BYTES))
                            .as(query)
                            .isLessThanOrEqualTo(plain.get(Counter.STORAGE_BYTES) * 11 / 10);
                    assertThat(QueryCounters.run(runner, session, query).get(Counter.FILES_READ_AHEAD))
                            .as(query)
                            .isZero();
                }
            }
        }
    }
}
