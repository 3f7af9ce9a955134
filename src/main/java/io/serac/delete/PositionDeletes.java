package io.serac.delete;

import static org.apache.iceberg.MetadataColumns.DELETE_FILE_PATH;
import static org.apache.iceberg.MetadataColumns.DELETE_FILE_POS;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.serac.cache.CacheRegion;
import io.serac.cache.NodeCache;
import io.serac.cache.Retained;
import io.serac.format.DeletedRows;
import io.serac.format.FileErrors;
import io.serac.manifest.ByDataFile;
import io.serac.manifest.DataFileEntry;
import io.serac.manifest.DeleteFileEntry;
import io.serac.metrics.Counter;
import io.serac.storage.FileId;
import io.serac.storage.StoredFile;
import io.serac.vector.Batch;
import io.serac.vector.BytesVector;
import io.serac.vector.LongVector;
import io.serac.vector.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import org.apache.iceberg.Schema;
import org.roaringbitmap.RoaringBitmap;

/** Position delete files and deletion vectors. */
final class PositionDeletes {
    private static final Schema SCHEMA = new Schema(DELETE_FILE_PATH, DELETE_FILE_POS);
    private static final Set<Integer> FIELD_IDS = Set.of(DELETE_FILE_PATH.fieldId(), DELETE_FILE_POS.fieldId());

    private final CacheRegion<FileId, PositionsByPath> shared;
    private final DeleteFiles files;

    PositionDeletes(NodeCache cache, DeleteFiles files) {
        this.shared = cache.region("position_deletes");
        this.files = files;
    }

    void addTo(RoaringBitmap rows, DataFileEntry file, List<DeleteFileEntry> deletes, DeleteContext context) {
        // Delete files name the path that the manifest states, wherever the table lies now.
        Slice path = Slices.utf8Slice(file.path());
        DeleteFiles.readEach(deletes, delete -> positions(delete, path, context))
                .forEach(rows::or);
    }

    private RoaringBitmap positions(DeleteFileEntry delete, Slice path, DeleteContext context) {
        if (delete.kind() == DeleteFileEntry.Kind.VECTOR) {
            context.counters().increment(Counter.DELETE_FILES_READ);
            try (StoredFile file = context.storage().open(delete.path(), delete.size(), context.counters())) {
                return DeletionVectors.read(file, delete);
            }
        }
        PositionsByPath all = delete.fileScoped()
                ? read(delete, context)
                : shared.get(context.storage().id(delete.path(), delete.size()), () -> read(delete, context));
        List<RoaringBitmap> found =
                all.positions().find(path, _ -> context.storage().resolve(delete.path()));
        return found.size() == 1 ? found.getFirst() : RoaringBitmap.or(found.iterator());
    }

    private PositionsByPath read(DeleteFileEntry delete, DeleteContext context) {
        ByDataFile<RoaringBitmap> positions = new ByDataFile<>();
        String location = context.storage().resolve(delete.path());
        files.read(delete, SCHEMA, FIELD_IDS, context, batch -> collect(location, batch, positions));
        positions.forEach((_, rows) -> rows.trim());
        return new PositionsByPath(positions);
    }

    private static void collect(String location, Batch batch, ByDataFile<RoaringBitmap> byPath) {
        BytesVector paths = (BytesVector) Vectors.flatten(batch.column(DELETE_FILE_PATH.fieldId()));
        LongVector positions = (LongVector) Vectors.flatten(batch.column(DELETE_FILE_POS.fieldId()));
        int[] run = new int[batch.size()];
        int row = 0;
        while (row < batch.size()) {
            int first = row;
            int count = 0;
            for (; row < batch.size() && samePath(paths, first, row); row++) {
                long position = positions.values()[row];
                if (paths.isNull(row) || positions.isNull(row) || position < 0) {
                    throw FileErrors.damaged(location, "a delete has no path, or no valid position");
                }
                if (position < DeletedRows.MAX_ROWS) {
                    run[count++] = (int) position;
                }
            }
            byPath.computeIfAbsent(paths.slice(first).copy(), RoaringBitmap::new)
                    .addN(run, 0, count);
        }
    }

    private static boolean samePath(BytesVector paths, int left, int right) {
        int leftStart = paths.starts()[left];
        int rightStart = paths.starts()[right];
        int length = paths.lengths()[left];
        return length == paths.lengths()[right]
                && (leftStart == rightStart
                        || Arrays.equals(
                                paths.data(),
                                leftStart,
                                leftStart + length,
                                paths.data(),
                                rightStart,
                                rightStart + length));
    }

    private record PositionsByPath(ByDataFile<RoaringBitmap> positions) implements Retained {
        private static final int ENTRY_BYTES = 320;

        @Override
        public long retainedBytes() {
            LongAdder bytes = new LongAdder();
            positions.forEach((path, rows) -> bytes.add(ENTRY_BYTES + path.length() + rows.getLongSizeInBytes()));
            return bytes.sum();
        }
    }
}
