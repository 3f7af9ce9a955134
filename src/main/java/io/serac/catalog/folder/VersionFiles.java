package io.serac.catalog.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import io.serac.catalog.DeletionRule;
import io.serac.catalog.MetadataHistory;
import io.serac.catalog.StorageFiles;
import io.serac.catalog.TableMetadataFiles;
import io.serac.storage.Locations;
import io.serac.storage.StorageErrors;
import io.trino.filesystem.TrinoFileSystem;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;

/** Finds the current metadata file in a table's {@code metadata} folder. */
record VersionFiles(TrinoFileSystem fileSystem, String folder, Function<String, TableMetadata> reader) {
    private static final String HINT = "version-hint.text";
    private static final int MAX_HINT_BYTES = 255;
    private static final List<String> EXTENSIONS = List.of(".metadata.json", ".gz.metadata.json", ".metadata.json.gz");

    String hint() {
        return Locations.child(folder, HINT);
    }

    String file(long version, String extension) {
        return Locations.child(folder, "v" + version + extension);
    }

    boolean holdsTable() {
        return StorageFiles.exists(fileSystem, hint()) || !history().files().isEmpty();
    }

    /** The folder is listed each time, since another catalog may have begun to commit to it. */
    Optional<String> current() {
        String hint = readHint();
        Optional<String> named = namedBy(hint);
        if (named.isPresent()) {
            return named;
        }
        String cure = "Write the whole name of the right one into %s, or give it to register_table in another catalog"
                .formatted(hint());
        MetadataHistory history = history();
        // Some writers put a file's name without its extension into the hint
        Optional<String> current = history.latest(file -> Locations.name(file).startsWith(hint + "."), cure)
                // A listing can miss every version while writers add new ones and delete old ones
                .or(() -> Optional.ofNullable(Longs.tryParse(hint)).flatMap(this::find));
        if (current.isPresent() && MetadataHistory.isFromFolderCatalog(current.get())) {
            long version = MetadataHistory.number(current.get());
            for (Optional<String> next = find(++version); next.isPresent(); next = find(++version)) {
                current = next;
            }
        }
        return current;
    }

    /** A hint that is a whole file name was written by a person, and settles which file is current. */
    Optional<String> namedByHint() {
        return namedBy(readHint());
    }

    Optional<TableMetadata> lastReadable() {
        return history().lastReadable();
    }

    /** Keeps the table's last state under a name that is no version, so that it can be registered again. */
    void setAside(TableMetadata table) {
        StorageFiles.write(
                fileSystem,
                Locations.child(folder, "dropped-" + UUID.randomUUID() + TableMetadataFiles.extension(table)),
                TableMetadataFiles.toBytes(table));
    }

    /** The newest version goes last, so that no reader meets an older state of the table. */
    void deleteAll() {
        DeletionRule.deleteCatalogEntries(
                fileSystem,
                Stream.concat(Stream.of(hint()), history().files().stream())
                        .flatMap(file -> Stream.of(file, StorageFiles.checksumFile(file)))
                        .toList());
    }

    private MetadataHistory history() {
        return MetadataHistory.list(fileSystem, folder, reader);
    }

    private Optional<String> namedBy(String hint) {
        return TableMetadataFiles.isMetadataFile(hint) && FolderNames.isValid(hint)
                ? Optional.of(Locations.child(folder, hint))
                : Optional.empty();
    }

    private String readHint() {
        try (InputStream stream =
                fileSystem.newInputFile(Locations.parse(hint())).newStream()) {
            return new String(stream.readNBytes(MAX_HINT_BYTES), UTF_8).strip();
        } catch (IOException e) {
            if (StorageErrors.isMissing(e)) {
                return "";
            }
            throw StorageErrors.failure("read", hint(), e);
        }
    }

    private Optional<String> find(long version) {
        return EXTENSIONS.stream()
                .map(extension -> file(version, extension))
                .filter(file -> StorageFiles.exists(fileSystem, file))
                .findFirst();
    }
}
