package io.serac.manifest;

import static io.airlift.slice.Slices.utf8Slice;
import static io.serac.error.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static java.util.Comparator.comparingLong;

import com.google.common.collect.Lists;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.serac.cache.Retained;
import io.serac.manifest.DeleteFileEntry.Kind;
import io.serac.type.ValueRange;
import io.trino.spi.TrinoException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Finds the delete files that apply to a data file, by the scan planning rules of the Iceberg specification. */
public final class DeleteIndex implements Retained {
    static final DeleteIndex EMPTY = new DeleteIndex();

    private static final Comparator<Indexed> ORDER = comparingLong(Indexed::newestAffected)
            .thenComparing(indexed -> indexed.entry().path());

    private record Partition(int specId, PartitionTuple values) {}

    private record KeyRange(int fieldId, Type type, ValueRange range) {}

    /** @param newestAffected the highest data sequence number of a file that the deletes can apply to */
    private record Indexed(DeleteFileEntry entry, long newestAffected, List<KeyRange> keyRanges) {}

    private final List<Indexed> global = new ArrayList<>();
    private final Map<Partition, List<Indexed>> byPartition = new HashMap<>();
    private final ByDataFile<List<Indexed>> byPath = new ByDataFile<>();
    private final ByDataFile<List<DeleteFileEntry>> vectors = new ByDataFile<>();
    private long newestAffected = Long.MIN_VALUE;
    private long retainedBytes = 256;

    private DeleteIndex() {}

    /** @param useMetrics whether an equality delete may be ruled out by comparing its keys' metrics with a file's */
    static DeleteIndex build(Iterable<Manifest> manifests, TableMetadata metadata, boolean useMetrics) {
        DeleteIndex index = new DeleteIndex();
        for (Manifest manifest : manifests) {
            for (int file = 0; file < manifest.fileCount(); file++) {
                index.add(manifest, file, metadata, useMetrics);
            }
        }
        index.global.sort(ORDER);
        index.byPartition.values().forEach(deletes -> deletes.sort(ORDER));
        index.byPath.forEach((_, deletes) -> deletes.sort(ORDER));
        return index;
    }

    private void add(Manifest manifest, int file, TableMetadata metadata, boolean useMetrics) {
        DeleteFileEntry entry = manifest.deletes().get(file).entry();
        String dataPath = manifest.deletes().get(file).dataPath();
        boolean equality = entry.kind() == Kind.EQUALITY;
        Indexed indexed = new Indexed(
                entry,
                equality ? entry.sequenceNumber() - 1 : entry.sequenceNumber(),
                equality && useMetrics ? keyRanges(manifest, file, entry, TableFields.of(metadata)) : List.of());
        newestAffected = Math.max(newestAffected, indexed.newestAffected());
        retainedBytes += 440
                + entry.path().length()
                + (dataPath == null ? 0 : dataPath.length())
                + 128L * indexed.keyRanges().size();

        if (dataPath != null && entry.kind() == Kind.VECTOR) {
            List<DeleteFileEntry> known = vectors.computeIfAbsent(utf8Slice(dataPath), () -> new ArrayList<>(1));
            known.add(entry);
            checkOneVector(dataPath, known);
        } else if (dataPath != null) {
            byPath.computeIfAbsent(utf8Slice(dataPath), () -> new ArrayList<>(1))
                    .add(indexed);
        } else if (equality && metadata.spec(manifest.specId()).isUnpartitioned()) {
            global.add(indexed);
        } else {
            byPartition
                    .computeIfAbsent(
                            new Partition(manifest.specId(), manifest.partition(file)), _ -> new ArrayList<>(1))
                    .add(indexed);
        }
    }

    private static void checkOneVector(String dataPath, List<DeleteFileEntry> vectors) {
        if (vectors.size() > 1) {
            throw new TrinoException(
                    ICEBERG_INVALID_METADATA,
                    "Data file %s has two deletion vectors, in %s and %s"
                            .formatted(
                                    dataPath,
                                    vectors.getFirst().path(),
                                    vectors.getLast().path()));
        }
    }

    private @Nullable DeleteFileEntry vectorFor(Slice path) {
        List<List<DeleteFileEntry>> bySpelling =
                vectors.find(path, known -> known.getFirst().path());
        if (bySpelling.size() > 1) {
            checkOneVector(path.toStringUtf8(), Lists.transform(bySpelling, List::getFirst));
        }
        return bySpelling.isEmpty() ? null : bySpelling.getFirst().getFirst();
    }

    private static List<KeyRange> keyRanges(Manifest manifest, int file, DeleteFileEntry entry, TableFields fields) {
        List<KeyRange> ranges = new ArrayList<>();
        for (int fieldId : entry.equalityFieldIds()) {
            TableFields.Field field = fields.find(fieldId);
            if (field != null) {
                ranges.add(new KeyRange(fieldId, field.type(), keyRange(manifest, file, fieldId, field.type())));
            }
        }
        return ranges;
    }

    private static ValueRange keyRange(Manifest manifest, int file, int fieldId, Type type) {
        ColumnMetrics metrics = manifest.metrics(fieldId, type);
        return metrics == null
                ? ValueRange.UNKNOWN
                : SoundBounds.widen(metrics.range(file), type, manifest.format(file) == FileFormat.ORC);
    }

    /** False only if no delete applies to any file of the data manifest. */
    public boolean mayApply(Manifest manifest) {
        return manifest.minSequenceNumber() <= newestAffected;
    }

    public List<DeleteFileEntry> deletesFor(Manifest manifest, int file) {
        if (manifest.sequenceNumber(file) > newestAffected) {
            return List.of();
        }
        Slice path = vectors.isEmpty() && byPath.isEmpty() ? Slices.EMPTY_SLICE : manifest.path(file);
        DeleteFileEntry vector = vectorFor(path);
        if (vector != null && vector.sequenceNumber() < manifest.sequenceNumber(file)) {
            throw new TrinoException(
                    ICEBERG_INVALID_METADATA,
                    "The deletion vector in %s is older than its data file %s"
                            .formatted(vector.path(), path.toStringUtf8()));
        }
        List<DeleteFileEntry> deletes = new ArrayList<>();
        // A deletion vector replaces all of a file's position deletes
        boolean positions = vector == null;
        collect(global, manifest, file, positions, deletes);
        collect(
                byPartition.get(new Partition(manifest.specId(), manifest.partition(file))),
                manifest,
                file,
                positions,
                deletes);
        for (List<Indexed> named :
                byPath.find(path, known -> known.getFirst().entry().path())) {
            collect(named, manifest, file, positions, deletes);
        }
        if (vector != null) {
            deletes.add(vector);
        }
        return deletes;
    }

    private static void collect(
            @Nullable List<Indexed> candidates,
            Manifest manifest,
            int file,
            boolean positions,
            List<DeleteFileEntry> into) {
        if (candidates == null) {
            return;
        }
        int first = candidates.size();
        while (first > 0 && candidates.get(first - 1).newestAffected() >= manifest.sequenceNumber(file)) {
            first--;
        }
        for (Indexed candidate : candidates.subList(first, candidates.size())) {
            if (candidate.entry().kind() == Kind.EQUALITY ? mayShareKeys(candidate, manifest, file) : positions) {
                into.add(candidate.entry());
            }
        }
    }

    private static boolean mayShareKeys(Indexed delete, Manifest manifest, int file) {
        for (KeyRange key : delete.keyRanges()) {
            if (!mayShareValue(key.range(), keyRange(manifest, file, key.fieldId(), key.type()))) {
                return false;
            }
        }
        return true;
    }

    /** To an equality delete, null equals null and NaN equals NaN. */
    private static boolean mayShareValue(ValueRange left, ValueRange right) {
        if ((left.mayBeNull() && right.mayBeNull()) || (left.mayBeNaN() && right.mayBeNaN())) {
            return true;
        }
        return left.mayBeNonNull()
                && right.mayBeNonNull()
                && !isAbove(left.low(), right.high())
                && !isAbove(right.low(), left.high());
    }

    private static boolean isAbove(@Nullable Object low, @Nullable Object high) {
        return low != null && high != null && StoredValues.compare(low, high) > 0;
    }

    @Override
    public long retainedBytes() {
        return retainedBytes;
    }
}
