package io.serac.write.sink;

import io.serac.write.parquet.RowSet;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one partition, starting a new file at the target size. */
final class PartitionWriter {
    private final StructLike partition;
    private final FileSet files;
    private final long targetFileBytes;
    private final @Nullable SortBuffer unsorted;

    private @Nullable OpenFile file;
    private boolean idle;
    private long retainedBytes;
    private long openBytes;

    PartitionWriter(StructLike partition, FileSet files, long targetFileBytes, @Nullable SortBuffer unsorted) {
        this.partition = partition;
        this.files = files;
        this.targetFileBytes = targetFileBytes;
        this.unsorted = unsorted;
    }

    void append(RowSet rows) {
        idle = false;
        if (unsorted == null) {
            write(rows);
        } else {
            unsorted.add(rows);
        }
        measure();
    }

    private void write(RowSet rows) {
        if (file == null) {
            file = files.open(partition);
        }
        file.write(rows);
        if (file.estimatedSize() >= targetFileBytes) {
            finishFile();
        } else if (unsorted != null && file.rowGroupBytes() > unsorted.budget().rowGroupBytes()) {
            file.flushRowGroup();
        }
    }

    private void finishFile() {
        if (file != null) {
            files.finish(file, partition);
            file = null;
        }
    }

    /** Frees at least half of the memory. */
    void release() {
        if (unsorted != null) {
            unsorted.spill();
            if (unsorted.spilledBytes() >= targetFileBytes) {
                finish();
            }
        } else if (file != null) {
            file.flushRowGroup();
            // An object store's stream keeps what it is given until it has a whole part.
            if (file.retainedBytes() > retainedBytes / 2) {
                finishFile();
            }
        }
        measure();
    }

    /** Finishes a large enough file if no row has come since the last call. */
    void finishIfIdle(long minBytes) {
        if (idle && openBytes >= minBytes) {
            finish();
        }
        idle = true;
    }

    void finish() {
        if (unsorted != null) {
            unsorted.drain(page -> write(RowSet.all(page)));
        }
        finishFile();
        measure();
    }

    void abandon() {
        if (file != null) {
            file.abandon();
        }
    }

    private void measure() {
        if (unsorted == null) {
            retainedBytes = file == null ? 0 : file.retainedBytes();
            openBytes = file == null ? 0 : file.estimatedSize();
        } else {
            retainedBytes = unsorted.retainedBytes();
            openBytes = retainedBytes + unsorted.spilledBytes();
        }
    }

    long retainedBytes() {
        return retainedBytes;
    }

    /** What sorting and writing the waiting rows will take besides {@link #retainedBytes}. */
    long mergeBytes() {
        return unsorted == null ? 0 : unsorted.mergeBytes();
    }

    /** The size of what is not yet in a finished file. */
    long openBytes() {
        return openBytes;
    }
}
