package io.serac.scan;

import static io.trino.spi.type.BigintType.BIGINT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.InDomain;
import io.serac.format.DeletedRows;
import io.serac.format.FileReading;
import io.serac.format.FormatReaders;
import io.serac.format.ReadOptions;
import io.serac.format.ReadRequest;
import io.serac.format.parquet.ApacheFiles;
import io.serac.format.parquet.MemoryFile;
import io.serac.manifest.DataFileEntry;
import io.serac.manifest.PartitionTuple;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.serac.plan.ScanUnit;
import io.serac.storage.StoredFile;
import io.serac.vector.Batch;
import io.serac.vector.BatchReader;
import io.trino.spi.predicate.Domain;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

final class TestFilePrefetcher {
    private static final Schema SCHEMA = new Schema(
            Types.NestedField.optional(1, "id", Types.LongType.get()),
            Types.NestedField.optional(2, "text", Types.StringType.get()));
    private static final int ROWS = 5000;
    private static final byte[] FIVE_MEGABYTES = write(1000);

    private final FormatReaders formats = FileReading.readers();
    private final Counters counters = new Counters();
    private final AtomicLong reserved = new AtomicLong();
    private final FilePrefetcher prefetcher = new FilePrefetcher(formats, counters, new ScanMemory(reserved::set));
    private final Map<String, MemoryFile> files = new HashMap<>();
    private List<Expression> filter = List.of();

    @Test
    void testReaderNeedsNoFurtherRequest() {
        List<ScanUnit> units = IntStream.range(0, 6)
                .mapToObj(number -> unit(remote("file" + number, FIVE_MEGABYTES)))
                .toList();
        prefetch(units);
        assertThat(reserved.get()).isBetween(4L * 5_000_000, FilePrefetcher.MAX_BYTES);
        for (ScanUnit unit : units.subList(0, 4)) {
            StoredFile file = prefetcher.take(unit);
            assertThat(requests(unit)).hasSize(2);
            assertThat(read(unit, file)).isEqualTo(ROWS);
            assertThat(requests(unit)).hasSize(2);
        }
        assertThat(prefetcher.take(units.get(4))).isNull();
        assertThat(counters.get(Counter.FILES_READ_AHEAD)).isEqualTo(4);
        assertThat(counters.get(Counter.FOOTERS_READ)).isEqualTo(4);
        prefetcher.close();
        assertThat(reserved).hasValue(0);
    }

    @Test
    void testWhatIsRuledOutIsNotFetched() {
        ScanUnit unit = unit(remote("pruned", FIVE_MEGABYTES));
        filter = List.of(new InDomain(new Column(1, BIGINT), Domain.singleValue(BIGINT, 2222L)));
        prefetch(List.of(unit));
        assertThat(read(unit, prefetcher.take(unit))).isEqualTo(100);
        assertThat(requests(unit).stream().mapToLong(MemoryFile.Request::length).sum())
                .isLessThan(400_000);
    }

    @Test
    void testLargeFilesStayWithinTheLimit() {
        byte[] content = write(4000);
        List<ScanUnit> units = IntStream.range(0, 4)
                .mapToObj(number -> unit(remote("large" + number, content)))
                .toList();
        prefetch(units);
        assertThat(reserved.get()).isLessThanOrEqualTo(FilePrefetcher.MAX_BYTES);
        StoredFile file = prefetcher.take(units.getFirst());
        assertThat(requests(units.getFirst()).stream()
                        .mapToLong(MemoryFile.Request::length)
                        .sum())
                .isBetween(8L << 20, 12L << 20);
        assertThat(read(units.getFirst(), file)).isEqualTo(ROWS);

        prefetch(List.of());
        assertThat(prefetcher.take(units.get(1))).isNull();
        assertThat(reserved).hasValue(0);
    }

    @Test
    void testFaultsAreLeftToTheReader() {
        ScanUnit misstated = unit(remote("misstated", FIVE_MEGABYTES).withStatedLength(FIVE_MEGABYTES.length + 9));
        ScanUnit cut = unit(remote("cut", Arrays.copyOf(FIVE_MEGABYTES, FIVE_MEGABYTES.length - 1)));
        prefetch(List.of(misstated, cut));
        assertThat(read(misstated, prefetcher.take(misstated))).isEqualTo(ROWS);
        StoredFile damaged = prefetcher.take(cut);
        assertThatThrownBy(() -> read(cut, damaged)).hasMessageContainingAll("memory:///cut", "PAR1");
    }

    private void prefetch(List<ScanUnit> units) {
        prefetcher.prefetch(units, unit -> files.get(unit.file().path()), this::request);
    }

    private long read(ScanUnit unit, StoredFile file) {
        long rows = 0;
        try (BatchReader reader = formats.open(FileFormat.PARQUET, request(unit, file))) {
            for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                batch.column(1);
                rows += batch.column(2).size();
            }
        }
        return rows;
    }

    private ReadRequest request(ScanUnit unit, StoredFile file) {
        List<Expression> pruning = filter;
        return new ReadRequest(
                file,
                ROWS,
                unit.start(),
                unit.length(),
                SCHEMA,
                Optional.empty(),
                Set.of(1, 2),
                () -> pruning,
                DeletedRows.NONE,
                ReadOptions.DEFAULT.withoutDataCache(),
                new Counters());
    }

    private List<MemoryFile.Request> requests(ScanUnit unit) {
        return files.get(unit.file().path()).requests();
    }

    private static MemoryFile remote(String name, byte[] content) {
        return MemoryFile.local(name, content).remote();
    }

    private ScanUnit unit(MemoryFile file) {
        files.put(file.location(), file);
        return ScanUnit.wholeFile(
                new DataFileEntry(
                        file.location(),
                        FileFormat.PARQUET,
                        file.length(),
                        ROWS,
                        0,
                        PartitionTuple.EMPTY,
                        1,
                        OptionalLong.empty(),
                        List.of()),
                new BitSet());
    }

    private static byte[] write(int textBytes) {
        String padding = "x".repeat(textBytes);
        return ApacheFiles.write(
                "required int64 id = 1; required binary text (STRING) = 2;",
                ROWS,
                writer -> writer.withPageRowCountLimit(100).withDictionaryEncoding(false),
                (row, index) -> row.append("id", (long) index).append("text", index + padding));
    }
}
