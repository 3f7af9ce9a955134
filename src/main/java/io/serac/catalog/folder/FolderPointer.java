package io.serac.catalog.folder;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.airlift.log.Logger;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.CommitOutcome;
import io.serac.catalog.DeletionRule;
import io.serac.catalog.LoadedTable;
import io.serac.catalog.MetadataHistory;
import io.serac.catalog.PointerOperations;
import io.serac.catalog.StorageFiles;
import io.serac.catalog.TableMetadataFiles;
import io.serac.catalog.TablePointer;
import io.serac.storage.Locations;
import io.serac.storage.Relocation;
import io.serac.storage.StorageAccess;
import io.serac.storage.StorageErrors;
import io.serac.storage.StorageFactory;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.ConnectorIdentity;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.jspecify.annotations.Nullable;

/** The pointer of a table in a folder is its highest version. Whoever creates the next one's file has committed. */
final class FolderPointer implements TablePointer {
    private static final Logger log = Logger.get(FolderPointer.class);
    private static final Set<String> SCHEMES_WITH_ATOMIC_RENAME = Set.of("hdfs", "viewfs");

    private final TableMetadataFiles files;
    private final ConnectorIdentity user;
    private final SchemaTableName name;
    private final String folder;
    private final TrinoFileSystem fileSystem;
    private final VersionFiles versions;

    FolderPointer(TableMetadataFiles files, ConnectorIdentity user, SchemaTableName name, String folder) {
        this.files = files;
        this.user = user;
        this.name = name;
        this.folder = folder;
        this.fileSystem = files.storage().fileSystem(user);
        this.versions =
                new VersionFiles(fileSystem, Locations.child(folder, "metadata"), file -> files.read(user, file));
    }

    String folder() {
        return folder;
    }

    VersionFiles versions() {
        return versions;
    }

    /** The table where it lies now, whatever place its metadata names. */
    Optional<LoadedTable> load() {
        return read().map(this::open);
    }

    /** For a table whose current metadata file is damaged or missing. */
    Optional<LoadedTable> loadLastReadable() {
        return versions.lastReadable().map(this::open);
    }

    private LoadedTable open(TableMetadata metadata) {
        StorageFactory storage = files.storage();
        Optional<Relocation> relocation = storage.isSameFolder(metadata.location(), folder)
                ? Optional.empty()
                : Optional.of(new Relocation(metadata.location(), folder));
        Optional<String> reason = relocation
                .map(_ -> "it was copied or moved here from " + metadata.location())
                .or(() -> MetadataHistory.isFromFolderCatalog(metadata.metadataFileLocation())
                        ? Optional.empty()
                        : Optional.of("its metadata files were written through another catalog"));
        if (reason.isEmpty()) {
            return PointerOperations.load(name, this, metadata, storage, user);
        }
        StorageAccess access = new StorageAccess(TableMetadataFiles.uuid(metadata), relocation);
        return LoadedTable.readOnly(
                name, metadata, access, storage.create(user, access, Optional.empty()), reason.get());
    }

    @Override
    public Optional<TableMetadata> read() {
        return versions.current().map(location -> files.read(user, location));
    }

    @Override
    public void commit(@Nullable TableMetadata base, TableMetadata next) {
        if (!files.storage().isSameFolder(TableMetadataFiles.folder(next), versions.folder())) {
            throw new TrinoException(
                    NOT_SUPPORTED, "In a hadoop catalog, table %s must keep its location: %s".formatted(name, folder));
        }
        versions.namedByHint().ifPresent(file -> {
            throw new TrinoException(
                    NOT_SUPPORTED, "Table %s is read-only: %s holds it at %s".formatted(name, versions.hint(), file));
        });
        // A free file name proves nothing by itself: old versions are deleted, and a version has several spellings
        Optional<TableMetadata> latest = read();
        if (base == null
                ? latest.isPresent()
                : latest.filter(current -> isSameVersion(base, current)).isEmpty()) {
            throw lostRace(base);
        }
        long version = base == null ? 1 : MetadataHistory.number(base.metadataFileLocation()) + 1;
        Location target = Locations.parse(versions.file(version, TableMetadataFiles.extension(next)));
        byte[] contents = TableMetadataFiles.toBytes(next);
        CommitOutcome.send(() -> create(target, contents, base), () -> holds(target, contents));
        try {
            // Hadoop would find the checksum of the hint that it wrote, and take the new one for damaged
            DeletionRule.deleteCatalogEntries(fileSystem, List.of(StorageFiles.checksumFile(versions.hint())));
            fileSystem
                    .newOutputFile(Locations.parse(versions.hint()))
                    .createOrOverwrite(Long.toString(version).getBytes(UTF_8));
        } catch (IOException | RuntimeException e) {
            log.warn(e, "Cannot write %s", versions.hint());
        }
    }

    /** A folder is its table's only name in this catalog. */
    @Override
    public Optional<String> whyFilesAreShared(TableMetadata table) {
        return Optional.empty();
    }

    private void create(Location target, byte[] contents, @Nullable TableMetadata base) {
        try {
            if (target.scheme().filter(SCHEMES_WITH_ATOMIC_RENAME::contains).isPresent()) {
                createByRename(target, contents);
            } else {
                fileSystem.newOutputFile(target).createExclusive(contents);
            }
        } catch (UnsupportedOperationException e) {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    "Cannot commit to %s: this storage cannot create a file atomically, so concurrent commits could be lost. Use a jdbc, rest or hive_metastore catalog to write here"
                            .formatted(folder),
                    e);
        } catch (IOException | RuntimeException e) {
            // File systems have no common way to say that the name is taken
            throw isTaken(target)
                    ? lostRace(base)
                    : new CommitStateUnknownException(StorageErrors.failure("write", target, e));
        }
    }

    private boolean isTaken(Location target) {
        try {
            return StorageFiles.exists(fileSystem, target.toString());
        } catch (TrinoException _) {
            return false;
        }
    }

    private boolean holds(Location target, byte[] contents) {
        try (InputStream stream = fileSystem.newInputFile(target).newStream()) {
            return Arrays.equals(stream.readAllBytes(), contents);
        } catch (IOException e) {
            throw StorageErrors.failure("read", target, e);
        }
    }

    private void createByRename(Location target, byte[] contents) throws IOException {
        String temporary = target.sibling("." + UUID.randomUUID() + ".tmp").toString();
        try {
            StorageFiles.write(fileSystem, temporary, contents);
            fileSystem.renameFile(Locations.parse(temporary), target);
        } finally {
            DeletionRule.deleteUncommitted(fileSystem, List.of(temporary));
        }
    }

    private RuntimeException lostRace(@Nullable TableMetadata base) {
        return base == null
                ? CatalogErrors.relationExists(name)
                : new CommitFailedException("Table %s has changed meanwhile", name);
    }

    private static boolean isSameVersion(TableMetadata left, TableMetadata right) {
        return left.metadataFileLocation().equals(right.metadataFileLocation())
                && Objects.equals(left.uuid(), right.uuid());
    }
}
