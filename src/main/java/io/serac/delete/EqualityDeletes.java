package io.serac.delete;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Sets;
import io.serac.cache.CacheRegion;
import io.serac.cache.NodeCache;
import io.serac.cache.Retained;
import io.serac.format.FileErrors;
import io.serac.manifest.DataFileEntry;
import io.serac.manifest.DeleteFileEntry;
import io.serac.storage.FileId;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Finds the rows that equality deletes remove, in one pass over the data file for each distinct list of key fields. */
final class EqualityDeletes {
    /** Adding a key to a set costs about as much as looking up this many rows. */
    private static final int ROWS_PER_KEY = 4;
    /** A null mark and a long. */
    private static final int TYPICAL_FIELD_BYTES = 1 + Long.BYTES;

    private final CacheRegion<KeysId, FileKeys> fileKeys;
    private final CacheRegion<KeysId, KeySet> keySets;
    private final DeleteFiles files;
    private final @Nullable RecentKeySets recent;

    /** @param newest ties the entry to a table and to those who may read it */
    record KeysId(FileId newest, DeleteSetId files, List<Integer> fieldIds, List<Type> types) {}

    private record FileKeys(List<KeyChunk> chunks) implements Retained {
        @Override
        public long retainedBytes() {
            return chunks.stream().mapToLong(KeyChunk::retainedBytes).sum();
        }
    }

    /** @param recent null outside a task, where nothing would account for it */
    EqualityDeletes(NodeCache cache, DeleteFiles files, @Nullable RecentKeySets recent) {
        this.recent = recent;
        this.fileKeys = cache.region("equality_delete_keys");
        this.keySets = cache.region("equality_delete_sets");
        this.files = files;
    }

    /** @param deletes oldest first */
    void addTo(RoaringBitmap rows, DataFileEntry file, List<DeleteFileEntry> deletes, DeleteContext context) {
        Map<List<Integer>, List<DeleteFileEntry>> byKey = deletes.stream()
                .collect(groupingBy(delete ->
                        delete.equalityFieldIds().stream().distinct().sorted().toList()));
        Map<KeysId, RecentKeySets.Held> used = new HashMap<>();
        byKey.forEach((fieldIds, group) -> {
            String location = context.storage().resolve(group.getFirst().path());
            KeySchema schema = KeySchema.of(location, fieldIds, context.schemas());
            try (Reservation memory = new Reservation(context.memory())) {
                List<KeySet> sets = new ArrayList<>();
                long held = 0;
                for (List<DeleteFileEntry> part : divide(group, file.recordCount())) {
                    long before = held;
                    KeysId id = id(part, schema, context);
                    KeySet set = recent == null || keySets.contains(id) ? null : recent.find(id);
                    if (set == null) {
                        set = keySets.get(id, () -> build(part, schema, context, memory, before));
                        held += set.retainedBytes();
                        memory.set(held);
                    }
                    sets.add(set);
                    used.put(id, new RecentKeySets.Held(set, keySets.contains(id)));
                }
                // Before the probe, which takes long enough for other splits to ask for the same sets.
                if (recent != null) {
                    recent.keep(Map.copyOf(used));
                }
                probe(rows, file, schema, sets, context);
            }
        });
    }

    /**
     * A large data file is worth one set of its own. Small ones, as streaming writers leave them, each have a different
     * number of the newest delete files; dividing that number into powers of two lets them share a few sets.
     */
    private static List<List<DeleteFileEntry>> divide(List<DeleteFileEntry> deletes, long rowCount) {
        long keyCount = keyCount(deletes);
        if (deletes.size() == 1 || (keyCount <= rowCount * ROWS_PER_KEY && keyCount <= KeySet.MAX_KEYS)) {
            return List.of(deletes);
        }
        int split = deletes.size() - Integer.highestOneBit(deletes.size() - (keyCount > KeySet.MAX_KEYS ? 1 : 0));
        if (split == 0) {
            return List.of(deletes);
        }
        List<List<DeleteFileEntry>> parts = new ArrayList<>(divide(deletes.subList(0, split), rowCount));
        parts.addAll(divide(deletes.subList(split, deletes.size()), rowCount));
        return parts;
    }

    private static long keyCount(List<DeleteFileEntry> deletes) {
        return deletes.stream().mapToLong(DeleteFileEntry::recordCount).sum();
    }

    private KeySet build(
            List<DeleteFileEntry> deletes, KeySchema schema, DeleteContext context, Reservation memory, long held) {
        long keyCount = keyCount(deletes);
        if (keyCount > KeySet.MAX_KEYS) {
            throw FileErrors.unsupported(
                    context.storage().resolve(deletes.getFirst().path()),
                    "it has more than the limit of %s equality deletes".formatted(KeySet.MAX_KEYS));
        }
        // Reserved ahead, so that Trino can stop a query that would not fit before it has taken the memory.
        long bytes = held + KeySet.tableBytes(keyCount);
        memory.set(bytes + keyCount * (Long.BYTES + Integer.BYTES + 2L * typicalKeyBytes(schema)));
        List<KeyChunk> chunks = new ArrayList<>();
        for (FileKeys keys : DeleteFiles.readEach(
                deletes,
                delete -> fileKeys.get(id(List.of(delete), schema, context), () -> read(delete, schema, context)))) {
            chunks.addAll(keys.chunks());
            bytes += keys.retainedBytes()
                    + keys.chunks().stream()
                            .mapToLong(chunk -> chunk.encoded().length())
                            .sum();
        }
        memory.set(bytes);
        return new KeySet(chunks);
    }

    private FileKeys read(DeleteFileEntry delete, KeySchema schema, DeleteContext context) {
        List<KeyChunk> chunks = new ArrayList<>();
        files.read(
                delete,
                schema.forDeleteFile(),
                Set.copyOf(schema.fieldIds()),
                context,
                batch -> chunks.add(
                        KeyChunk.of(new KeyBatch(schema, batch.size(), batch::column), typicalKeyBytes(schema))));
        return new FileKeys(chunks);
    }

    private static int typicalKeyBytes(KeySchema schema) {
        return schema.fieldIds().size() * TYPICAL_FIELD_BYTES;
    }

    private void probe(
            RoaringBitmap rows, DataFileEntry file, KeySchema schema, List<KeySet> sets, DeleteContext context) {
        Map<Integer, @Nullable Object> constants = context.identityValues().apply(file);
        Set<Integer> stored = Sets.difference(Set.copyOf(schema.fieldIds()), constants.keySet());
        files.read(file, schema.forDataFile(), stored, context, new KeyProbe(rows, schema, constants, sets));
    }

    private static KeysId id(List<DeleteFileEntry> deletes, KeySchema schema, DeleteContext context) {
        DeleteFileEntry newest = deletes.getLast();
        return new KeysId(
                context.storage().id(newest.path(), newest.size()),
                DeleteSetId.of(deletes),
                schema.fieldIds(),
                schema.types());
    }
}
