package io.serac.write.sink;

import static io.serac.error.SeracErrorCode.ICEBERG_TOO_MANY_OPEN_PARTITIONS;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.airlift.slice.Slice;
import io.serac.format.FormatReaders;
import io.serac.storage.TableStorage;
import io.serac.type.TypeMapping;
import io.serac.write.parquet.ParquetWriterFactory;
import io.serac.write.parquet.RowSet;
import io.trino.spi.Page;
import io.trino.spi.PageIndexerFactory;
import io.trino.spi.PageSorter;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorPageSink;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Writes pages as the data files of a {@link WriteTarget}. {@link WriteResult} reads the fragments that it returns. */
public final class DataSink implements ConnectorPageSink {
    private final WriteOptions options;
    private final PartitionRouter router;
    private final FileSet files;
    private final Supplier<@Nullable SortBuffer> sortBuffers;
    private final List<PartitionWriter> writers = new ArrayList<>();
    private final WriterMemory memory;
    private final boolean sorted;
    private long maxBytes;

    /** The node's services that a sink uses. */
    public record Tools(
            TypeMapping types,
            PageIndexerFactory indexers,
            PageSorter sorter,
            FormatReaders readers,
            WriterMemory memory) {}

    public DataSink(WriteTarget target, TableStorage storage, String queryId, Tools tools) {
        Schema schema = target.fileSchema();
        PartitionSpec spec = PartitionSpecParser.fromJson(schema, target.specJson());
        SortOrder order = SortOrderParser.fromJson(schema, target.sortOrderJson());
        this.options = target.options();
        this.memory = tools.memory();
        this.sorted = order.isSorted();
        this.router = new PartitionRouter(schema, spec, tools.indexers());
        this.files = new FileSet(
                spec,
                order.orderId(),
                target.locations(queryId),
                storage.fileSystem(),
                new ParquetWriterFactory(
                        schema, options.parquet(), metricsConfig(target, schema, order), target.sketchedFields()));
        if (sorted) {
            RowSorter sorter = new RowSorter(schema, order.fields(), tools.types(), tools.sorter());
            RunFiles runs = new RunFiles(schema, options.parquet(), files, storage, tools);
            this.sortBuffers = () -> new SortBuffer(sorter, runs, this::sortBudget);
        } else {
            this.sortBuffers = () -> null;
        }
    }

    private static MetricsConfig metricsConfig(WriteTarget target, Schema schema, SortOrder order) {
        Map<String, String> properties = new HashMap<>(target.properties());
        // A null in these columns stands for an inherited value, which their metrics would not cover.
        for (NestedField lineage : List.of(MetadataColumns.ROW_ID, MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER)) {
            if (target.rowLineage()) {
                properties.put(
                        TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + schema.findColumnName(lineage.fieldId()),
                        "none");
            }
        }
        return MetricsConfig.from(properties, schema, order);
    }

    @Override
    public CompletableFuture<?> appendPage(Page page) {
        if (page.getPositionCount() == 0) {
            return NOT_BLOCKED;
        }
        @Nullable RowSet[] partitions = router.route(page);
        if (partitions.length > options.maxPartitions()) {
            throw new TrinoException(
                    ICEBERG_TOO_MANY_OPEN_PARTITIONS,
                    "Exceeded limit of %s open writers for partitions: write fewer at a time, or raise the session property max_partitions_per_writer"
                            .formatted(options.maxPartitions()));
        }
        for (int number = 0; number < partitions.length; number++) {
            if (number == writers.size()) {
                writers.add(new PartitionWriter(
                        router.partition(number), files, options.targetFileBytes(), sortBuffers.get()));
            }
            RowSet rows = partitions[number];
            if (rows != null) {
                writers.get(number).append(rows);
            }
        }
        maxBytes = Math.min(options.maxMemory(), memory.shareOf(this));
        while (bufferedBytes() > (sorted ? sortBudget().bufferBytes() : maxBytes)) {
            Collections.max(writers, Comparator.comparingLong(PartitionWriter::retainedBytes))
                    .release();
        }
        return NOT_BLOCKED;
    }

    private SortBudget sortBudget() {
        return new SortBudget(maxBytes);
    }

    private long bufferedBytes() {
        return writers.stream().mapToLong(PartitionWriter::retainedBytes).sum();
    }

    /** Includes what a merge will need, since the engine does not ask while one is running. */
    @Override
    public long getMemoryUsage() {
        long mergeBytes =
                writers.stream().mapToLong(PartitionWriter::mergeBytes).max().orElse(0);
        return bufferedBytes() + mergeBytes + files.retainedBytes();
    }

    @Override
    public long getCompletedBytes() {
        return files.finishedBytes()
                + writers.stream().mapToLong(PartitionWriter::openBytes).sum();
    }

    @Override
    public void closeIdleWriters() {
        writers.forEach(writer -> writer.finishIfIdle(options.idleFileBytes()));
    }

    @Override
    public CompletableFuture<Collection<Slice>> finish() {
        boolean finished = false;
        try {
            writers.forEach(PartitionWriter::finish);
            finished = true;
        } finally {
            memory.leave(this);
            if (!finished) {
                abort();
            }
        }
        return completedFuture(files.fragments());
    }

    @Override
    public void abort() {
        memory.leave(this);
        writers.forEach(PartitionWriter::abandon);
        writers.clear();
        files.deleteAll();
    }
}
