package io.serac.aggregate.execution;

import static io.trino.spi.type.BigintType.BIGINT;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.aggregate.planning.PlannedUnits;
import io.serac.aggregate.planning.SummaryPlan;
import io.serac.aggregate.summarizer.Summarizer;
import io.serac.aggregate.summarizer.SummarizerOptions;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.expression.Column;
import io.serac.expression.kernel.KernelCompiler;
import io.serac.expression.kernel.KernelMode;
import io.serac.format.FileReading;
import io.serac.format.ReadOptions;
import io.serac.format.parquet.ApacheFiles;
import io.serac.manifest.DataFileEntry;
import io.serac.manifest.PartitionTuple;
import io.serac.metrics.Counters;
import io.serac.plan.PartitionLayout;
import io.serac.plan.ScanUnit;
import io.serac.plan.TableShape;
import io.serac.scan.JoinedDimensions;
import io.serac.scan.ScanContext;
import io.serac.scan.ScanServices;
import io.serac.scan.TableScanner;
import io.serac.storage.LocalFolders;
import io.serac.storage.StorageAccess;
import io.serac.storage.StorageFactory;
import io.serac.storage.StorageOptions;
import io.serac.storage.TableStorage;
import io.trino.filesystem.Location;
import io.trino.filesystem.memory.MemoryFileSystemFactory;
import io.trino.spi.security.ConnectorIdentity;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

final class TestUnitProcessor {
    private static final Schema SCHEMA = new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
    private static final SummaryLayout LAYOUT = new SummaryLayout(List.of(new Column(1, BIGINT)), List.of());
    private static final int ROWS = 10;

    @AutoClose
    private final StorageFactory factory = new StorageFactory(
            new MemoryFileSystemFactory(),
            new StorageOptions(
                    _ -> true,
                    new LocalFolders(Optional.empty(), Optional.empty()),
                    false,
                    Duration.ofDays(1),
                    4,
                    Optional.empty()));

    @AutoClose
    private final KernelCompiler compiler = new KernelCompiler();

    private final TableStorage storage =
            factory.create(ConnectorIdentity.ofUser("user"), StorageAccess.inPlace("table"), Optional.empty());
    private final AtomicLong reserved = new AtomicLong();

    /** The scanner of an aggregated dimension has no page source that would do it. */
    @Test
    void testClosingDropsTheFilesFetchedAhead() throws IOException {
        UnitQueue queue = new UnitQueue(new AggregationUnits(
                List.of(new PlannedUnits(LAYOUT, new SummaryPlan(List.of(), List.of(), writeUnits(4), List.of())))));
        try (UnitProcessor processor = new UnitProcessor(queue, summarizers())) {
            while (reserved.get() == 0) {
                assertThat(processor.step()).as("units are left").isTrue();
            }
        }
        assertThat(reserved).hasValue(0);
    }

    private SplitSummarizers summarizers() {
        TableShape shape = new TableShape(
                List.of(SchemaParser.toJson(SCHEMA)), List.of(new PartitionLayout(0, List.of())), Optional.empty());
        TableScanner scanner = new TableScanner(
                new ScanServices(FileReading.readers(), null, null, compiler, new Counters()),
                new ScanContext(
                        shape, List.of(), JoinedDimensions.NONE, storage, ReadOptions.DEFAULT, KernelMode.OFF, true),
                reserved::set);
        SummarizerOptions options =
                new SummarizerOptions(ReadOptions.DEFAULT, Long.MAX_VALUE, Long.MAX_VALUE, false, false);
        return new SplitSummarizers(scanner, List.of(new Summarizer(LAYOUT, scanner, options, Optional.empty())));
    }

    private List<ScanUnit> writeUnits(int count) throws IOException {
        byte[] content =
                ApacheFiles.write("required int64 id = 1;", ROWS, _ -> {}, (row, id) -> row.append("id", (long) id));
        List<ScanUnit> units = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            String path = "memory:///%s.parquet".formatted(index);
            storage.fileSystem().newOutputFile(Location.of(path)).createOrOverwrite(content);
            DataFileEntry entry = new DataFileEntry(
                    path,
                    FileFormat.PARQUET,
                    content.length,
                    ROWS,
                    0,
                    PartitionTuple.EMPTY,
                    1,
                    OptionalLong.empty(),
                    List.of());
            units.add(ScanUnit.wholeFile(entry, new BitSet()));
        }
        return units;
    }
}
