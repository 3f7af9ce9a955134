package io.serac.format.parquet.page;

import static io.serac.format.parquet.page.FileBytes.SMALL_BYTES;
import static io.serac.format.parquet.page.FileBytes.WINDOW_BYTES;

import io.serac.format.nested.Leaf;
import io.serac.format.parquet.metadata.ByteRange;
import io.serac.format.parquet.metadata.RowGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The chunks of a row group that a request may need, and the choice of which to fetch together.
 *
 * <p>Local storage is asked for each chunk or page when a row needs it. Remote storage is asked for all chunks as soon as one
 * is needed, except that large columns which no filter uses wait until a row has passed the filters.
 */
public final class RowGroupPages {
    private final ParquetFile file;
    private final RowGroup rowGroup;
    private final List<ChunkPages> chunks = new ArrayList<>();
    private final Set<Integer> filterColumns;

    private RowRanges rows = RowRanges.ALL;
    private boolean filtersFetched;
    private boolean othersFetched;

    /** @param filterColumns ordinals of leaves */
    public RowGroupPages(ParquetFile file, RowGroup rowGroup, Set<Integer> filterColumns) {
        this.filterColumns = filterColumns;
        this.file = file;
        this.rowGroup = rowGroup;
    }

    public ParquetFile file() {
        return file;
    }

    public RowGroup rowGroup() {
        return rowGroup;
    }

    public ChunkPages add(Leaf leaf) {
        ChunkPages chunk = new ChunkPages(this, leaf);
        chunks.add(chunk);
        return chunk;
    }

    public List<ChunkPages> chunks() {
        return chunks;
    }

    public RowRanges rows() {
        return rows;
    }

    public boolean hasRows() {
        return rows.overlaps(0, rowGroup.rowCount());
    }

    public void restrictTo(RowRanges rows) {
        this.rows = rows;
    }

    /** Whether remote storage had to be asked, so that the next row group is probably not cached either. */
    public boolean usedRemoteStorage() {
        return filtersFetched;
    }

    /** Begins to fetch from remote storage what will be needed first. */
    public void prefetch() {
        if (!filtersFetched) {
            fetch(new ArrayList<>(), false);
        }
    }

    void fetchWith(ChunkPages chunk, ByteRange missing) {
        List<ByteRange> ranges = new ArrayList<>();
        ranges.add(missing);
        if (!file.bytes().isRemote()) {
            if (totalBytes() <= SMALL_BYTES) {
                chunks.forEach(each -> ranges.add(each.chunk().range()));
                file.bytes().plan(ranges);
            }
        } else if (isFilter(chunk) ? filtersFetched : othersFetched) {
            chunk.addWanted(ranges, 0);
            file.bytes().plan(ranges);
        } else {
            fetch(ranges, !isFilter(chunk));
        }
    }

    private void fetch(List<ByteRange> ranges, boolean othersNeeded) {
        List<ByteRange> others = new ArrayList<>();
        for (ChunkPages chunk : chunks) {
            if (!isFilter(chunk)) {
                chunk.addWanted(others, 0);
            } else if (!filtersFetched) {
                chunk.addWanted(ranges, 0);
            }
        }
        filtersFetched = true;
        if (othersNeeded
                || filterColumns.isEmpty()
                || others.stream().mapToLong(ByteRange::length).sum() <= WINDOW_BYTES) {
            ranges.addAll(others);
            othersFetched = true;
        }
        file.bytes().plan(ranges);
    }

    private boolean isFilter(ChunkPages chunk) {
        return filterColumns.contains(chunk.leaf().column());
    }

    public long totalBytes() {
        long bytes = 0;
        for (ChunkPages chunk : chunks) {
            bytes += chunk.chunk().range().length();
        }
        return bytes;
    }

    public void close() {
        long start = Long.MAX_VALUE;
        long end = 0;
        for (ChunkPages chunk : chunks) {
            chunk.close();
            start = Math.min(start, chunk.chunk().range().start());
            end = Math.max(end, chunk.chunk().range().end());
        }
        file.bytes().release(new ByteRange(start, end)::contains);
    }
}
