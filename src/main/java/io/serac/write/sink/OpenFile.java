package io.serac.write.sink;

import static io.serac.error.SeracErrorCode.ICEBERG_WRITER_DATA_ERROR;

import io.serac.write.parquet.ParquetFileWriter;
import io.serac.write.parquet.ParquetWriterFactory;
import io.serac.write.parquet.RowSet;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.spi.TrinoException;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A Parquet file that is being written to storage. Its errors name it. */
public final class OpenFile {
    private final String path;
    private final AggregatedMemoryContext streamMemory = AggregatedMemoryContext.newSimpleAggregatedMemoryContext();
    private final ParquetFileWriter writer;

    public OpenFile(String path, TrinoFileSystem fileSystem, ParquetWriterFactory writers) {
        this.path = path;
        this.writer =
                writers.create(() -> fileSystem.newOutputFile(Location.of(path)).create(streamMemory));
    }

    public void write(RowSet rows) {
        try {
            writer.write(rows);
        } catch (IOException | UncheckedIOException e) {
            throw failed(e);
        }
    }

    void flushRowGroup() {
        try {
            writer.flushRowGroup();
        } catch (IOException | UncheckedIOException e) {
            throw failed(e);
        }
    }

    public ParquetFileWriter.Summary finish() {
        try {
            return writer.finish();
        } catch (IOException | UncheckedIOException e) {
            throw failed(e);
        }
    }

    /** Releases the stream. The caller deletes the file. */
    public void abandon() {
        try {
            writer.close();
        } catch (IOException | RuntimeException _) {
            // The failure that led here is the one to report.
        }
    }

    private TrinoException failed(Exception cause) {
        return new TrinoException(
                ICEBERG_WRITER_DATA_ERROR, "Cannot write %s: %s".formatted(path, cause.getMessage()), cause);
    }

    String path() {
        return path;
    }

    long estimatedSize() {
        return writer.estimatedSize();
    }

    /** The memory that ending the row group frees. */
    long rowGroupBytes() {
        return writer.rowGroupBytes();
    }

    long retainedBytes() {
        return writer.retainedBytes() + streamMemory.getBytes();
    }
}
