package io.serac.manifest;

import static io.serac.error.SeracErrorCode.ICEBERG_INVALID_METADATA;

import io.airlift.slice.Slice;
import io.serac.storage.Locations;
import io.trino.spi.TrinoException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Values by the path of the data file that deletes name. Writers do not always spell that path as the manifest does, and
 * to pass over such deletes would bring deleted rows back. Only one thread may add values, and before any is looked up.
 */
public final class ByDataFile<V> {
    private record Spelling<V>(Slice path, V value) {}

    private final Map<Slice, List<Spelling<V>>> byPlainPath = new HashMap<>();

    /** The value for exactly this spelling. The path is kept, so it must not change. */
    public V computeIfAbsent(Slice path, Supplier<V> newValue) {
        List<Spelling<V>> spellings = byPlainPath.computeIfAbsent(plainPath(path), _ -> new ArrayList<>(1));
        for (Spelling<V> spelling : spellings) {
            if (spelling.path().equals(path)) {
                return spelling.value();
            }
        }
        spellings.add(new Spelling<>(path, newValue.get()));
        return spellings.getLast().value();
    }

    /**
     * The values of all spellings that are certain to mean the data file. Fails if one may or may not.
     *
     * @param deleteFile names the delete file that a value comes from
     */
    public List<V> find(Slice dataFile, Function<V, String> deleteFile) {
        List<Spelling<V>> spellings = byPlainPath.get(plainPath(dataFile));
        if (spellings == null) {
            return List.of();
        }
        List<V> values = new ArrayList<>(1);
        for (Spelling<V> spelling : spellings) {
            if (spelling.path().equals(dataFile)
                    || isSameFile(
                            spelling.path().toStringUtf8(),
                            dataFile.toStringUtf8(),
                            deleteFile.apply(spelling.value()))) {
                values.add(spelling.value());
            }
        }
        return values;
    }

    public boolean isEmpty() {
        return byPlainPath.isEmpty();
    }

    public void forEach(BiConsumer<Slice, V> action) {
        byPlainPath.values().forEach(spellings -> spellings.forEach(one -> action.accept(one.path(), one.value())));
    }

    /** For two locations that have the same plain path. */
    private static boolean isSameFile(String named, String dataFile, String deleteFile) {
        if (Locations.canonical(named).equals(Locations.canonical(dataFile))) {
            return true;
        }
        if (Locations.areInDifferentBuckets(named, dataFile)) {
            return false;
        }
        throw new TrinoException(
                ICEBERG_INVALID_METADATA,
                "Cannot tell whether the deletes in %s are for data file %s: they name %s"
                        .formatted(deleteFile, dataFile, named));
    }

    /** The path without its scheme, its host or bucket, and its leading slashes. */
    private static Slice plainPath(Slice location) {
        int length = location.length();
        int start = Math.max(location.indexOfByte('/'), 0);
        boolean hasScheme = start > 0 && location.getByte(start - 1) == ':';
        if (!hasScheme) {
            start = 0;
        } else if (start + 1 < length && location.getByte(start + 1) == '/') {
            start += 2;
            while (start < length && location.getByte(start) != '/') {
                start++;
            }
        }
        while (start < length && location.getByte(start) == '/') {
            start++;
        }
        return location.slice(start, length - start);
    }
}
