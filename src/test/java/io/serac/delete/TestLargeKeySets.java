package io.serac.delete;

import static io.serac.testing.TableBuilder.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.metrics.Counter;
import io.serac.testing.QueryCounters;
import io.serac.testing.SeracQueryRunner;
import io.serac.testing.TableBuilder;
import io.trino.testing.QueryRunner;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

final class TestLargeKeySets {
    private static final int FILES = 40;

    @Test
    void testKeysLargerThanTheCacheAreReadOnceForEachQuery() throws Exception {
        try (QueryRunner runner = SeracQueryRunner.builder()
                        .addSeracProperty("serac.cache.max-size", "512kB")
                        .build();
                TableBuilder table = TableBuilder.create(
                        SeracQueryRunner.root(runner),
                        "upserts",
                        2,
                        new Schema(optional(1, "id", Types.LongType.get())))) {
            table.commit(LongStream.range(0, FILES)
                    .mapToObj(file -> table.dataFile(List.of(row(2 * file), row(2 * file + 1))))
                    .toArray(DataFile[]::new));
            table.commit(table.equalityDeletes(
                    List.of("id"),
                    null,
                    LongStream.range(0, 50_000).mapToObj(key -> row(2 * key)).toList()));

            for (String query : List.of("SELECT sum(id) FROM upserts", "SELECT sum(id + random(1)) FROM upserts")) {
                runner.execute("CALL system.flush_caches()");
                QueryCounters counters = QueryCounters.run(runner, query);
                assertThat(counters.result().getOnlyValue()).isEqualTo((long) FILES * FILES);
                assertThat(counters.get(Counter.DELETE_BITMAPS_BUILT)).isEqualTo(FILES);
                assertThat(counters.get(Counter.DELETE_FILES_READ)).isBetween(1L, 2L);
            }
        }
    }
}
