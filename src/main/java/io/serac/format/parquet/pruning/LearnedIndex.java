package io.serac.format.parquet.pruning;

import com.google.common.collect.ImmutableSortedMap;
import io.serac.cache.Retained;
import io.serac.format.parquet.page.ChunkKey;
import org.apache.iceberg.types.Type;

/** The pages of a column chunk that filters have read so far, by their first rows. */
record LearnedIndex(ImmutableSortedMap<Long, LearnedPage> pages) implements Retained {
    static final LearnedIndex EMPTY = new LearnedIndex(ImmutableSortedMap.of());

    /** @param type the table's, in which the values were seen */
    record Key(ChunkKey chunk, Type type) {}

    @Override
    public long retainedBytes() {
        return pages.values().stream().mapToLong(LearnedPage::retainedBytes).sum();
    }
}
