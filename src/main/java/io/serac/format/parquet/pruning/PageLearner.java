package io.serac.format.parquet.pruning;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableSortedMap;
import io.serac.cache.CacheRegion;
import io.serac.format.parquet.column.ColumnReader;
import io.serac.format.parquet.encoding.ParquetException;
import io.serac.format.parquet.metadata.PageDirectory.Location;
import io.serac.format.parquet.page.Page;
import io.serac.metrics.Counter;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Extends a chunk's {@link LearnedIndex} by the pages that are read anyway. It never asks for a page itself. */
final class PageLearner {
    /** A page is decoded whole to index it, so larger ones are left out. */
    private static final int MAX_PAGE_VALUES = 1 << 20;

    private final CacheRegion<LearnedIndex.Key, LearnedIndex> cache;
    private final LearnedIndex.Key key;
    private final LearnedIndex known;
    private final ColumnReader reader;
    private final NavigableMap<Long, LearnedPage> added = new TreeMap<>();
    private @Nullable Boolean cacheHasRoom;

    PageLearner(CacheRegion<LearnedIndex.Key, LearnedIndex> cache, ColumnReader reader) {
        this.cache = cache;
        this.reader = reader;
        this.key = new LearnedIndex.Key(reader.pages().key(), reader.column().type());
        this.known = requireNonNullElse(cache.getIfPresent(key), LearnedIndex.EMPTY);
    }

    /** What earlier queries have learned. */
    Iterable<LearnedPage> knownPages() {
        return known.pages().values();
    }

    void start(boolean withMembers) {
        reader.observePages((location, page) -> learn(location, page, withMembers));
    }

    private void learn(Location location, Page page, boolean withMembers) {
        LearnedPage earlier =
                added.getOrDefault(location.firstEntry(), known.pages().get(location.firstEntry()));
        boolean isKnown = earlier != null && (earlier.membersTried() || !withMembers);
        if (isKnown || page.size() > MAX_PAGE_VALUES || !cacheHasRoom(withMembers)) {
            return;
        }
        try {
            Vector values = page.valueCount() == 0 ? LongVector.sequence(0, 0) : reader.readValues(page);
            added.put(location.firstEntry(), LearnedPage.of(reader.column(), location, values, withMembers));
        } catch (ParquetException _) {
            // The value at fault may be in a row that no query decodes. One that does reports it.
        }
    }

    private boolean cacheHasRoom(boolean withMembers) {
        if (cacheHasRoom == null) {
            long filterBytes = reader.pages().totalEntries() * MembershipFilter.BITS_PER_VALUE / Byte.SIZE;
            cacheHasRoom = cache.wouldKeep(key, withMembers ? filterBytes : 0);
        }
        return cacheHasRoom;
    }

    long retainedBytes() {
        long bytes = 0;
        for (LearnedPage page : added.values()) {
            bytes += page.retainedBytes();
        }
        return bytes;
    }

    /** Of two queries that learn at once, the later one's pages stay. The other's are learned again when they are read. */
    void store() {
        if (!added.isEmpty()) {
            reader.pages().file().request().counters().add(Counter.PAGES_INDEXED, added.size());
            known.pages().forEach(added::putIfAbsent);
            cache.put(key, new LearnedIndex(ImmutableSortedMap.copyOfSorted(added)));
            added.clear();
        }
    }
}
