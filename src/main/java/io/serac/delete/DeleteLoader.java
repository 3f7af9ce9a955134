package io.serac.delete;

import static java.util.Comparator.comparingLong;

import io.serac.cache.CacheRegion;
import io.serac.cache.NodeCache;
import io.serac.cache.Retained;
import io.serac.format.DeletedRows;
import io.serac.format.FileErrors;
import io.serac.format.FormatReaders;
import io.serac.manifest.DataFileEntry;
import io.serac.manifest.DeleteFileEntry;
import io.serac.manifest.DeleteFileEntry.Kind;
import io.serac.metrics.Counter;
import io.serac.storage.FileId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Gives a data file's deleted rows, and builds on the bitmap of an earlier snapshot if that is still cached. */
public final class DeleteLoader {
    private final NodeCache cache;
    private final FormatReaders readers;
    private final @Nullable RecentKeySets recentKeys;
    private final CacheRegion<Key, DeletedRows> bitmaps;
    private final PositionDeletes positions;
    private final EqualityDeletes equalities;

    private record Key(FileId dataFile, DeleteSetId deletes) implements Retained {
        @Override
        public long retainedBytes() {
            return dataFile.retainedBytes();
        }
    }

    public DeleteLoader(NodeCache cache, FormatReaders readers) {
        this(cache, readers, null);
    }

    private DeleteLoader(NodeCache cache, FormatReaders readers, @Nullable RecentKeySets recentKeys) {
        this.cache = cache;
        this.readers = readers;
        this.recentKeys = recentKeys;
        DeleteFiles files = new DeleteFiles(readers);
        this.bitmaps = cache.region("delete_bitmaps");
        this.positions = new PositionDeletes(cache, files);
        this.equalities = new EqualityDeletes(cache, files, recentKeys);
    }

    /** A loader for the splits of one task. It keeps the equality deletes that they share, even if the cache cannot. */
    public DeleteLoader forTask() {
        return new DeleteLoader(cache, readers, new RecentKeySets());
    }

    /** What a task's loader keeps outside the cache. */
    public long retainedBytes() {
        return recentKeys == null ? 0 : recentKeys.uncachedBytes();
    }

    /** Only positions that the file has are counted, so its live rows are its record count less the cardinality. */
    public DeletedRows load(DataFileEntry file, DeleteContext context) {
        if (file.deletes().isEmpty()) {
            return DeletedRows.NONE;
        }
        FileId id = context.storage().id(file.path(), file.size());
        if (file.recordCount() > DeletedRows.MAX_ROWS) {
            throw FileErrors.unsupported(
                    id.location(),
                    "it has deletes, and more than the limit of %s rows".formatted(DeletedRows.MAX_ROWS));
        }
        // Equality deletes come first: a commit may replace a deletion vector, but they only accumulate.
        List<DeleteFileEntry> deletes = new ArrayList<>(file.deletes());
        deletes.sort(
                comparingLong(delete -> delete.kind() == Kind.EQUALITY ? delete.sequenceNumber() : Long.MAX_VALUE));
        int equalityCount = (int) deletes.stream()
                .filter(delete -> delete.kind() == Kind.EQUALITY)
                .count();
        deletes.subList(equalityCount, deletes.size()).sort(comparingLong(DeleteFileEntry::sequenceNumber));

        Load load = new Load(file, id, deletes, equalityCount, context);
        DeletedRows rows = load.first(deletes.size());
        context.counters().increment(load.built ? Counter.DELETE_BITMAPS_BUILT : Counter.DELETE_BITMAPS_FROM_CACHE);
        return rows;
    }

    private final class Load {
        private final DataFileEntry file;
        private final List<DeleteFileEntry> deletes;
        private final int equalityCount;
        private final DeleteContext context;
        /** The key of the bitmap of each number of leading delete files. */
        private final List<Key> keys = new ArrayList<>();

        private boolean built;

        Load(DataFileEntry file, FileId id, List<DeleteFileEntry> deletes, int equalityCount, DeleteContext context) {
            this.file = file;
            this.deletes = deletes;
            this.equalityCount = equalityCount;
            this.context = context;
            // The name mapping can be changed, and decides which column of an imported file is a key.
            int mapping = equalityCount == 0
                    ? 0
                    : context.nameMapping()
                            .map(names -> names.asMappedFields().hashCode())
                            .orElse(0);
            keys.add(new Key(id, DeleteSetId.empty(mapping)));
            deletes.forEach(
                    delete -> keys.add(new Key(id, keys.getLast().deletes().and(delete))));
        }

        DeletedRows first(int count) {
            return count == 0 ? DeletedRows.NONE : bitmaps.get(keys.get(count), () -> build(count));
        }

        private DeletedRows build(int count) {
            built = true;
            int floor = count > equalityCount ? equalityCount : 0;
            int done = count - 1;
            DeletedRows earlier = null;
            while (done > floor && (earlier = bitmaps.getIfPresent(keys.get(done))) == null) {
                done--;
            }
            if (earlier == null) {
                earlier = first(floor);
            }
            List<DeleteFileEntry> added = deletes.subList(done, count);
            RoaringBitmap rows = earlier.copy();
            if (count > equalityCount) {
                positions.addTo(rows, file, added, context);
            } else {
                equalities.addTo(rows, file, added, context);
            }
            rows.remove(file.recordCount(), DeletedRows.MAX_ROWS);
            return DeletedRows.of(rows);
        }
    }
}
