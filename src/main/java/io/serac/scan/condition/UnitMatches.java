package io.serac.scan.condition;

import io.serac.cache.CacheRegion;
import io.serac.format.DeletedRows;
import io.serac.scan.condition.ConditionCache.TestedRows;
import io.serac.vector.Batch;
import io.serac.vector.BlockVector;
import io.serac.vector.BytesVector;
import io.serac.vector.Selection;
import io.serac.vector.Vector;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * What is known, and what is being found out, of one condition in one unit. A batch without any match is always recorded.
 * Single rows are recorded where the condition reads strings or nested values, which cost far more to decode than that.
 */
public final class UnitMatches {
    private final CacheRegion<ConditionCache.Key, TestedRows> cache;
    private final ConditionCache.Key key;
    private final @Nullable TestedRows known;
    private final RoaringBitmap tested = new RoaringBitmap();
    private final RoaringBitmap matched = new RoaringBitmap();
    private @Nullable Boolean cacheHasRoom;

    UnitMatches(CacheRegion<ConditionCache.Key, TestedRows> cache, ConditionCache.Key key) {
        this.cache = cache;
        this.key = key;
        this.known = cache.getIfPresent(key);
    }

    /** Drops the rows that are known not to match, and tells whether all the others are known to. */
    public boolean narrow(Batch batch) {
        if (known == null || batch.size() == 0) {
            return false;
        }
        long[] rows = batch.rowPositions().values();
        int size = batch.size();
        long first = rows[0];
        int span = Math.toIntExact(rows[size - 1] + 1 - first);
        Selection open = known.rejected().live(first, span);
        Selection kept = open == null ? Selection.all(size) : span == size ? open : among(rows, size, open);
        batch.retain(kept);
        if (known.matched().rangeCardinality(first, first + span) == (open == null ? span : open.size())) {
            return true;
        }
        for (int i = 0; i < kept.size(); i++) {
            if (!known.matched().contains((int) rows[kept.positions()[i]])) {
                return false;
            }
        }
        return true;
    }

    /** The indexes of the rows that the selection, which counts from the first row, has. */
    private static Selection among(long[] rows, int size, Selection selection) {
        int[] kept = new int[Math.min(size, selection.size())];
        int count = 0;
        int index = 0;
        for (int i = 0; i < selection.size(); i++) {
            long row = rows[0] + selection.positions()[i];
            while (rows[index] < row) {
                index++;
            }
            if (rows[index] == row) {
                kept[count++] = index;
            }
        }
        return new Selection(kept, count);
    }

    /** @param matches the rows of the batch for which the condition is true */
    public void record(Batch batch, Selection matches) {
        if (!(matches.isEmpty() || isCostly(batch)) || !cacheHasRoom()) {
            return;
        }
        long[] rows = batch.rowPositions().values();
        addRows(tested, rows, Selection.all(batch.size()));
        addRows(matched, rows, matches);
    }

    private static void addRows(RoaringBitmap bitmap, long[] rows, Selection selection) {
        int[] chosen = selection.positions();
        int size = selection.size();
        if (size > 0 && rows[chosen[size - 1]] - rows[chosen[0]] == size - 1) {
            bitmap.add(rows[chosen[0]], rows[chosen[0]] + size);
            return;
        }
        int[] values = new int[size];
        for (int i = 0; i < size; i++) {
            values[i] = (int) rows[chosen[i]];
        }
        bitmap.addN(values, 0, size);
    }

    private boolean isCostly(Batch batch) {
        for (int fieldId : key.condition().fieldIds()) {
            Vector column = batch.column(fieldId);
            if (column instanceof BytesVector || column instanceof BlockVector) {
                return true;
            }
        }
        return false;
    }

    private boolean cacheHasRoom() {
        if (cacheHasRoom == null) {
            cacheHasRoom = cache.wouldKeep(key, 0);
        }
        return cacheHasRoom;
    }

    public long retainedBytes() {
        return tested.getLongSizeInBytes() + matched.getLongSizeInBytes();
    }

    /** Gives the cache what was recorded. Nothing may be recorded afterwards. */
    public void store() {
        if (tested.isEmpty()) {
            return;
        }
        RoaringBitmap rejected = RoaringBitmap.andNot(tested, matched);
        if (known != null) {
            matched.or(known.matched());
            rejected.or(known.rejected().copy());
        }
        matched.runOptimize();
        matched.trim();
        cache.put(key, new TestedRows(matched, DeletedRows.of(rejected)));
    }
}
