package io.serac.format.parquet;

import static io.serac.metrics.Counter.COLUMN_CHUNKS_FROM_CACHE;
import static io.serac.metrics.Counter.FOOTERS_FROM_CACHE;
import static io.serac.metrics.Counter.PAGES_READ;
import static io.serac.metrics.Counter.PAGES_SKIPPED_BY_SELECTION;
import static io.trino.spi.type.BigintType.BIGINT;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.cache.NodeCache;
import io.serac.format.ReadOptions;
import io.serac.vector.BatchReader;
import io.serac.vector.Dictionary;
import io.serac.vector.DictionaryVector;
import io.serac.vector.Selection;
import io.serac.vector.Vectors;
import io.trino.spi.predicate.Domain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

/** Which requests a read makes of storage, and what the caches save. */
final class TestFetching {
    private static final ReadOptions UNCACHED = new ReadOptions(true, false, true, false, false, false, true);
    private static final NestedField ID = optional(1, "id", Types.LongType.get());
    private static final NestedField TEXT = optional(2, "text", Types.StringType.get());
    private static final NestedField KIND = optional(3, "kind", Types.LongType.get());
    private static final int ROWS = 20_000;
    /** One row group of 20 MB, nearly all of it text, in pages of 500 rows. */
    private static final byte[] WIDE = write(ROWS, ROWS, 1000);
    /** Four row groups of 1 MB. */
    private static final byte[] GROUPED = write(ROWS, ROWS / 4, 200);

    private static final byte[] SMALL = write(1000, 250, 10);

    @Test
    void smallFileTakesOneRequest() {
        for (MemoryFile file : List.of(file(SMALL), file(SMALL).remote())) {
            Reading reading = new Reading(file, ID, TEXT, KIND);
            assertThat(reading.whereEqual(3, 1L).readAll()).isEqualTo(1000);
            assertThat(file.requests()).hasSize(1);
        }
    }

    @Test
    void rowGroupTakesOneRequestAndTheNextIsFetchedEarly() {
        MemoryFile file = file(GROUPED).remote();
        Reading reading = new Reading(file, ID, TEXT, KIND).with(UNCACHED);
        assertThat(reading.readAll()).isEqualTo(ROWS);
        assertThat(file.requests()).hasSize(1 + 4);
        assertThat(reading.readAll()).isEqualTo(ROWS);
        assertThat(file.requests()).hasSize(4);

        try (BatchReader batches = reading.open()) {
            batches.next().column(1);
            assertThat(file.requests()).hasSize(2);
            batches.next().column(1);
            assertThat(file.requests()).hasSize(3);
        }
    }

    @Test
    void wideColumnWaitsForASurvivingRow() {
        for (MemoryFile file : List.of(file(WIDE), file(WIDE).remote())) {
            Reading reading = new Reading(file, ID, TEXT, KIND).with(UNCACHED).where(1, Domain.notNull(BIGINT));
            reading.forEachBatch(batch -> batch.column(1));
            assertThat(file.requests()).hasSize(2);
            assertThat(file.bytesRequested()).isLessThan(WIDE.length / 20);
        }
    }

    @Test
    void largeChunkIsFetchedInWindows() {
        MemoryFile file = file(WIDE).remote();
        Reading reading = new Reading(file, TEXT).with(UNCACHED);
        for (int run = 0; run < 2; run++) {
            assertThat(reading.values(2)).hasSize(ROWS);
            assertThat(file.requests()).hasSizeLessThanOrEqualTo(6).allMatch(request -> request.length() <= 9 << 20);
            assertThat(file.bytesRequested()).isLessThan(WIDE.length * 11L / 10);
        }
    }

    @Test
    void pageIndexLeadsStraightToThePage() {
        MemoryFile file = file(WIDE).remote();
        Reading reading = new Reading(file, ID, TEXT).whereEqual(1, 12_345L);
        assertThat(reading.readAll()).isEqualTo(500);
        assertThat(file.requests()).hasSizeLessThanOrEqualTo(3);
        assertThat(file.bytesRequested()).isLessThan(WIDE.length / 20);
    }

    @Test
    void pageWithNoSelectedRowIsNotDecompressed() {
        MemoryFile file = file(WIDE);
        Reading reading = new Reading(file, TEXT).with(UNCACHED);
        reading.readAll();
        reading.forEachBatch(batch -> {
            batch.retain(new Selection(new int[] {7}, 1));
            batch.column(2);
        });
        assertThat(reading.count(PAGES_READ)).isEqualTo(3);
        assertThat(reading.count(PAGES_SKIPPED_BY_SELECTION)).isEqualTo(37);
        assertThat(file.requests()).hasSize(3);
    }

    @Test
    void cachedFileNeedsNoRequest() {
        MemoryFile file = file(GROUPED).remote();
        Reading reading = new Reading(file, ID, TEXT, KIND);
        reading.readAll();
        assertThat(reading.readAll()).isEqualTo(ROWS);
        assertThat(file.requests()).isEmpty();
        assertThat(reading.count(FOOTERS_FROM_CACHE)).isEqualTo(1);
        assertThat(reading.count(COLUMN_CHUNKS_FROM_CACHE)).isEqualTo(12);

        reading.with(UNCACHED).readAll();
        assertThat(reading.count(FOOTERS_FROM_CACHE)).isEqualTo(1);
        assertThat(reading.count(COLUMN_CHUNKS_FROM_CACHE)).isZero();
    }

    @Test
    void bigScanLeavesHotDataCached() {
        NodeCache cache = new NodeCache(8 << 20);
        Reading hot = new Reading(MemoryFile.local("hot", GROUPED), ID, KIND).through(cache);
        Reading big = new Reading(file(WIDE), ID, TEXT, KIND).through(cache);
        hot.readAll();
        long pages = hot.count(PAGES_READ);
        big.readAll();
        for (int run = 0; run < 10; run++) {
            hot.readAll();
        }
        big.from(MemoryFile.local("other", WIDE)).readAll();
        hot.readAll();
        // Eviction by age alone would have kept no page.
        assertThat(hot.count(PAGES_READ)).isLessThan(pages / 2);
    }

    @Test
    void fileLargerThanTheCacheKeepsItsFooterAndAPartOfItsPages() {
        NodeCache cache = new NodeCache(8 << 20);
        Reading reading = new Reading(file(WIDE), ID, TEXT, KIND).through(cache);
        List<Object> expected = reading.values(2);
        long pages = reading.count(PAGES_READ);
        for (int run = 0; run < 3; run++) {
            assertThat(reading.values(2)).isEqualTo(expected);
            assertThat(reading.count(FOOTERS_FROM_CACHE)).isEqualTo(1);
            assertThat(reading.count(PAGES_READ)).isBetween(pages / 2, pages * 3 / 4);
        }
        assertThat(cache.statistics()).allMatch(region -> region.evictions() == 0);
    }

    @Test
    void structMembersSkipPagesToo() {
        byte[] content = ApacheFiles.write(
                "required int64 id = 1; optional group pair = 2 { optional int64 first = 3; optional int64 second = 4; }",
                ROWS,
                writer -> writer.withPageRowCountLimit(500).withDictionaryEncoding(false),
                (row, index) -> row.append("id", (long) index)
                        .addGroup("pair")
                        .append("first", index + 1L)
                        .append("second", index + 2L));
        NestedField pair = optional(
                2,
                "pair",
                Types.StructType.of(
                        optional(3, "first", Types.LongType.get()), optional(4, "second", Types.LongType.get())));
        RoaringBitmap allButTwo = RoaringBitmap.bitmapOfRange(0, ROWS);
        allButTwo.remove(7_499);
        allButTwo.remove(12_000);
        Reading reading = new Reading(content, pair).only(2).with(UNCACHED).deleting(allButTwo);
        List<Object> pairs = new ArrayList<>();
        reading.forEachBatch(batch -> IntStream.range(0, batch.size())
                .forEach(row -> pairs.add(
                        reading.type(2).getObjectValue(Vectors.toBlock(batch.column(2), reading.type(2)), row))));
        assertThat(pairs).containsExactly(List.of(7_500L, 7_501L), List.of(12_001L, 12_002L));
        assertThat(reading.count(PAGES_READ)).isEqualTo(4);
    }

    @Test
    void chunkHasOneDictionary() {
        Set<Dictionary> dictionaries = new HashSet<>();
        new Reading(WIDE, KIND)
                .with(UNCACHED)
                .forEachBatch(batch -> dictionaries.add(((DictionaryVector) batch.column(3)).dictionary()));
        assertThat(dictionaries).singleElement().extracting(Dictionary::size).isEqualTo(3);
    }

    @Test
    void eachRowGroupBelongsToOneSplit() {
        for (int splitSize : new int[] {1000, 7000, SMALL.length}) {
            assertSplitsCoverFile(file(SMALL), splitSize);
        }
    }

    @Test
    void misstatedSizeFallsBackToTheRealOne() {
        for (long stated : new long[] {5, SMALL.length / 3, SMALL.length - 1, SMALL.length + 1, SMALL.length * 3L}) {
            assertSplitsCoverFile(file(SMALL).withStatedLength(stated), 9000);
        }
    }

    private static void assertSplitsCoverFile(MemoryFile file, int splitSize) {
        Reading reading = new Reading(file, ID).with(UNCACHED);
        List<Object> ids = new ArrayList<>();
        for (long start = 0; start < file.length(); start += splitSize) {
            ids.addAll(reading.split(start, Math.min(splitSize, file.length() - start))
                    .values(1));
        }
        assertThat(ids).isEqualTo(LongStream.range(0, 1000).boxed().toList());
    }

    private static MemoryFile file(byte[] content) {
        return MemoryFile.local("data.parquet", content);
    }

    private static byte[] write(int rows, int groupRows, int textBytes) {
        String padding = "x".repeat(textBytes);
        return ApacheFiles.write(
                "required int64 id = 1; required binary text (STRING) = 2; optional int64 kind = 3;",
                rows,
                writer -> writer.withRowGroupRowCountLimit(groupRows)
                        .withPageRowCountLimit(500)
                        .withDictionaryEncoding("text", false),
                (row, index) -> row.append("id", (long) index)
                        .append("text", index + padding)
                        .append("kind", index % 3L));
    }
}
