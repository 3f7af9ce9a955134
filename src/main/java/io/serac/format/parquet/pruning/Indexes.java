package io.serac.format.parquet.pruning;

import io.serac.cache.CacheRegion;
import io.serac.cache.NodeCache;
import io.serac.format.parquet.column.ColumnReader;
import io.serac.format.parquet.encoding.ParquetException;
import io.serac.format.parquet.metadata.BloomFilter;
import io.serac.format.parquet.metadata.ByteRange;
import io.serac.format.parquet.metadata.ColumnIndex;
import io.serac.format.parquet.metadata.PageDirectory;
import io.serac.format.parquet.page.ChunkKey;
import io.serac.format.parquet.page.ChunkPages;
import io.serac.format.parquet.page.ParquetFile;
import io.serac.format.parquet.page.RowGroupPages;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Loads and caches Bloom filters and page indexes. Thread-safe. */
final class Indexes {
    /** A row group this small is fetched alongside its indexes, since waiting for them first costs more than it saves. */
    private static final int SMALL_ROW_GROUP_BYTES = 2 << 20;

    private final CacheRegion<ChunkKey, BloomFilter> bloomFilters;
    private final CacheRegion<ChunkKey, ColumnIndex> columnIndexes;

    private final CacheRegion<LearnedIndex.Key, LearnedIndex> learned;

    Indexes(NodeCache cache) {
        learned = cache.region("parquet_learned_indexes");
        bloomFilters = cache.region("parquet_bloom_filters");
        columnIndexes = cache.region("parquet_page_indexes");
    }

    PageLearner learner(ColumnReader reader) {
        return new PageLearner(learned, reader);
    }

    BloomFilter bloomFilter(RowGroupPages group, ChunkPages pages, ByteRange range) {
        return bloomFilters.get(
                pages.key(),
                () -> naming(pages, () -> {
                    ParquetFile file = pages.file();
                    fetch(group, List.of(file.checkIndex(range)));
                    return BloomFilter.read(range.start(), file::readIndex);
                }));
    }

    ColumnIndex columnIndex(RowGroupPages group, ChunkPages pages, ByteRange columnIndex, ByteRange offsetIndex) {
        return columnIndexes.get(
                pages.key(),
                () -> naming(pages, () -> {
                    List<ByteRange> ranges = offsetIndexes(group);
                    ranges.add(pages.file().checkIndex(columnIndex));
                    fetch(group, ranges);
                    return ColumnIndex.read(pages.file().readIndex(columnIndex), directory(pages, offsetIndex));
                }));
    }

    /** Learns where every column's pages lie, so that those which are ruled out need not be fetched. */
    static void locatePages(RowGroupPages group) {
        group.file().bytes().plan(offsetIndexes(group));
        for (ChunkPages pages : group.chunks()) {
            ByteRange range = neededOffsetIndex(pages);
            if (range != null) {
                pages.setDirectory(naming(pages, () -> directory(pages, range)));
            }
        }
    }

    private static List<ByteRange> offsetIndexes(RowGroupPages group) {
        List<ByteRange> ranges = new ArrayList<>();
        for (ChunkPages pages : group.chunks()) {
            ByteRange range = neededOffsetIndex(pages);
            if (range != null) {
                ranges.add(naming(pages, () -> pages.file().checkIndex(range)));
            }
        }
        return ranges;
    }

    private static @Nullable ByteRange neededOffsetIndex(ChunkPages pages) {
        return pages.leaf().maxRepetition() > 0 || pages.isLocated()
                ? null
                : pages.chunk().offsetIndex();
    }

    private static PageDirectory directory(ChunkPages pages, ByteRange offsetIndex) {
        return PageDirectory.fromOffsetIndex(
                pages.file().readIndex(offsetIndex), pages.chunk(), (int) pages.totalEntries());
    }

    private static void fetch(RowGroupPages group, List<ByteRange> ranges) {
        group.file().bytes().plan(ranges);
        if (group.file().bytes().isRemote() && group.totalBytes() <= SMALL_ROW_GROUP_BYTES) {
            group.prefetch();
        }
    }

    static <T> T naming(ChunkPages pages, Supplier<T> read) {
        try {
            return read.get();
        } catch (ParquetException e) {
            throw pages.file().failure(pages.leaf(), e);
        }
    }
}
