package io.serac.scan.condition;

import io.serac.cache.CacheRegion;
import io.serac.cache.NodeCache;
import io.serac.cache.Retained;
import io.serac.format.DeletedRows;
import io.serac.manifest.DataFileEntry;
import io.serac.plan.ScanUnit;
import io.serac.storage.FileId;
import org.roaringbitmap.RoaringBitmap;

/** The node's record of which rows matched which conditions. Thread-safe. */
public final class ConditionCache {
    private static final int KEY_BYTES = 400;
    private static final int BITMAP_BYTES = 256;

    private final CacheRegion<Key, TestedRows> region;

    /** @param entry brings in the partition values. Deletes play no part, since only rows that were tested are recorded. */
    record Key(FileId file, DataFileEntry entry, long start, long length, Condition condition) implements Retained {
        @Override
        public long retainedBytes() {
            return KEY_BYTES + 2L * entry.path().length() + condition.retainedBytes();
        }
    }

    /** Positions in the file. Nothing is known of a row that is in neither set, and neither set changes. */
    record TestedRows(RoaringBitmap matched, DeletedRows rejected) implements Retained {
        @Override
        public long retainedBytes() {
            return BITMAP_BYTES + matched.getLongSizeInBytes() + rejected.retainedBytes();
        }
    }

    public ConditionCache(NodeCache cache) {
        // Most conjuncts have a constant that never comes again.
        region = cache.speculativeRegion("condition_matches");
    }

    public UnitMatches open(FileId file, ScanUnit unit, Condition condition) {
        return new UnitMatches(
                region, new Key(file, unit.file().withoutDeletes(), unit.start(), unit.length(), condition));
    }
}
