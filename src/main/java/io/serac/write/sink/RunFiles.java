package io.serac.write.sink;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.AbstractIterator;
import io.serac.format.DeletedRows;
import io.serac.format.ReadOptions;
import io.serac.format.ReadRequest;
import io.serac.metrics.Counters;
import io.serac.storage.TableStorage;
import io.serac.vector.Batch;
import io.serac.vector.BatchReader;
import io.serac.vector.Vectors;
import io.serac.write.parquet.ParquetFileWriter;
import io.serac.write.parquet.ParquetOptions;
import io.serac.write.parquet.ParquetWriterFactory;
import io.serac.write.parquet.RowSet;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Temporary Parquet files beside the table's data, which hold sorted rows until they are merged. */
final class RunFiles {
    private static final long MIN_ROW_GROUP_BYTES = 1 << 20;

    /** A merge holds one row group of each run, as decompressed pages and again as blocks. */
    private static final int COPIES_WHILE_READ = 2;

    private final Schema schema;
    private final FileSet files;
    private final TableStorage storage;
    private final DataSink.Tools tools;
    private final ParquetWriterFactory writers;

    /** @param readBytes the memory that reading the run takes */
    record SortedRun(String path, long size, long rows, long readBytes) {}

    RunFiles(Schema schema, ParquetOptions data, FileSet files, TableStorage storage, DataSink.Tools tools) {
        this.schema = schema;
        this.files = files;
        this.storage = storage;
        this.tools = tools;
        // The data files' codec makes a run's size a fair estimate of theirs.
        ParquetOptions options = new ParquetOptions(
                data.compression(),
                Long.MAX_VALUE,
                Integer.MAX_VALUE,
                data.pageBytes(),
                data.pageRows(),
                true,
                Map.of());
        this.writers = new ParquetWriterFactory(schema, options, MetricsConfig.getDefault(), Set.of());
    }

    /**
     * @param readBytes the memory that reading the run should take
     * @param rows is handed where to put its pages
     */
    SortedRun write(long readBytes, Consumer<Consumer<Page>> rows) {
        OpenFile file = files.openTemporary(writers);
        try {
            RowGroupCutter output =
                    new RowGroupCutter(file, Math.max(MIN_ROW_GROUP_BYTES, readBytes / COPIES_WHILE_READ));
            rows.accept(output);
            ParquetFileWriter.Summary summary = file.finish();
            return new SortedRun(
                    file.path(), summary.size(), summary.metrics().recordCount(), output.largest * COPIES_WHILE_READ);
        } catch (RuntimeException e) {
            file.abandon();
            throw e;
        }
    }

    /** Ends row groups by the size of their rows in memory, which their encoded size does not bound. */
    private static final class RowGroupCutter implements Consumer<Page> {
        private final OpenFile file;
        private final long maxBytes;
        private long bytes;
        private long largest;

        RowGroupCutter(OpenFile file, long maxBytes) {
            this.file = file;
            this.maxBytes = maxBytes;
        }

        @Override
        public void accept(Page page) {
            if (bytes + page.getSizeInBytes() > maxBytes) {
                file.flushRowGroup();
                bytes = 0;
            }
            file.write(RowSet.all(page));
            bytes += page.getSizeInBytes();
            largest = Math.max(largest, bytes);
        }
    }

    /** Lends out the runs' pages, and then deletes the runs. */
    void consume(List<SortedRun> runs, Consumer<List<Iterator<Page>>> consumer) {
        List<BatchReader> readers = new ArrayList<>();
        try {
            runs.forEach(run -> readers.add(open(run)));
            consumer.accept(readers.stream().map(this::pages).toList());
        } finally {
            readers.forEach(BatchReader::close);
        }
        files.delete(runs.stream().map(SortedRun::path).toList());
    }

    private BatchReader open(SortedRun run) {
        Counters counters = new Counters();
        Set<Integer> fieldIds =
                schema.columns().stream().map(NestedField::fieldId).collect(toImmutableSet());
        return tools.readers()
                .open(
                        FileFormat.PARQUET,
                        new ReadRequest(
                                storage.open(run.path(), run.size(), counters),
                                run.rows(),
                                0,
                                run.size(),
                                schema,
                                Optional.empty(),
                                fieldIds,
                                List::of,
                                DeletedRows.NONE,
                                ReadOptions.DEFAULT.withoutDataCache(),
                                counters));
    }

    private Iterator<Page> pages(BatchReader reader) {
        return new AbstractIterator<>() {
            @Override
            protected @Nullable Page computeNext() {
                Batch batch = reader.next();
                if (batch == null) {
                    return endOfData();
                }
                return new Page(
                        batch.size(),
                        schema.columns().stream()
                                .map(column -> Vectors.toBlock(
                                        batch.column(column.fieldId()),
                                        tools.types().toTrino(column.type())))
                                .toArray(Block[]::new));
            }
        };
    }
}
