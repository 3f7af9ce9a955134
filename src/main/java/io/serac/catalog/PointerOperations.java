package io.serac.catalog;

import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;

import com.google.common.collect.Maps;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.serac.storage.Locations;
import io.serac.storage.StorageAccess;
import io.serac.storage.StorageFactory;
import io.serac.storage.TableStorage;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.security.ConnectorIdentity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/** Lets Iceberg commit through a {@link TablePointer}. */
public final class PointerOperations implements TableOperations {

    private final SchemaTableName name;
    private final TablePointer pointer;
    private final TableStorage storage;

    @GuardedBy("this")
    private @Nullable TableMetadata current;
    // What file locations follow: the current metadata, or before a create the table to come
    @GuardedBy("this")
    private TableMetadata layout;

    @GuardedBy("this")
    private boolean stale;

    private volatile @Nullable TableMetadata replaced;

    private PointerOperations(
            SchemaTableName name,
            TablePointer pointer,
            TableStorage storage,
            @Nullable TableMetadata current,
            TableMetadata layout) {
        this.name = name;
        this.pointer = pointer;
        this.storage = storage;
        this.current = current;
        this.layout = layout;
    }

    /** A table that lies where its metadata says, and may be written. */
    public static LoadedTable load(
            SchemaTableName name,
            TablePointer pointer,
            TableMetadata metadata,
            StorageFactory factory,
            ConnectorIdentity user) {
        StorageAccess access = StorageAccess.inPlace(TableMetadataFiles.uuid(metadata));
        TableStorage storage = factory.create(user, access, Optional.empty());
        return new LoadedTable(
                name,
                metadata,
                access,
                storage,
                () -> new PointerOperations(name, pointer, storage, metadata, metadata));
    }

    public static PendingTable create(
            SchemaTableName name,
            TablePointer pointer,
            TableDefinition definition,
            String location,
            List<String> foundFiles,
            StorageFactory factory,
            ConnectorIdentity user) {
        TableMetadata metadata = TableMetadata.newTableMetadata(
                definition.schema(), definition.spec(), definition.sortOrder(), location, definition.properties());
        TableStorage storage = factory.create(user, StorageAccess.inPlace(metadata.uuid()), Optional.empty());
        TableOperations operations = new PointerOperations(name, pointer, storage, null, metadata);
        return new PendingTable(name, PendingTable.Kind.CREATE, metadata, operations, storage, foundFiles, () -> {});
    }

    public static PendingTable replace(LoadedTable table, TableDefinition definition) {
        PointerOperations operations = (PointerOperations) table.table().operations();
        TableMetadata base = table.metadata();
        operations.replaced = base;
        Map<String, String> properties =
                new HashMap<>(Maps.filterKeys(base.properties(), PointerOperations::isKeptByReplacement));
        properties.putAll(definition.properties());
        TableMetadata replacement = base.replaceProperties(properties)
                .buildReplacement(
                        definition.schema(), definition.spec(), definition.sortOrder(), base.location(), properties);
        return new PendingTable(
                table.name(), PendingTable.Kind.REPLACE, replacement, operations, table.storage(), List.of(), () -> {});
    }

    /** Old snapshots may need the name mapping. The others guard files, history and concurrent writers. */
    private static boolean isKeptByReplacement(String property) {
        return property.equals(TableProperties.DEFAULT_NAME_MAPPING)
                || property.equals(TableProperties.GC_ENABLED)
                || property.equals(TableProperties.HIVE_LOCK_ENABLED)
                || property.startsWith("history.expire.")
                || property.endsWith(".isolation-level");
    }

    @Override
    public synchronized @Nullable TableMetadata current() {
        return stale ? refresh() : current;
    }

    @Override
    public synchronized TableMetadata refresh() {
        TableMetadata latest = pointer.read().orElseThrow(() -> new TableNotFoundException(name));
        if (layout.uuid() != null && !layout.uuid().equals(latest.uuid())) {
            throw new TrinoException(
                    TRANSACTION_CONFLICT, "Table %s was dropped and created again meanwhile".formatted(name));
        }
        // Iceberg compares metadata by identity
        if (current == null || !current.metadataFileLocation().equals(latest.metadataFileLocation())) {
            current = latest;
            layout = latest;
        }
        stale = false;
        return current;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public synchronized void commit(@Nullable TableMetadata base, TableMetadata next) {
        if (base != current()) {
            throw new CommitFailedException("Table %s has changed meanwhile", name);
        }
        if (base == next) {
            return;
        }
        TableMetadata start = replaced;
        if (start != null && base != null) {
            checkReplaceable(start, base);
        }
        pointer.commit(base, next);
        stale = true;
        if (base != null
                && next.propertyAsBoolean(
                        TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
                        TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED_DEFAULT)) {
            deleteOldMetadata(base, next);
        }
    }

    private void deleteOldMetadata(TableMetadata base, TableMetadata next) {
        Set<String> logged = MetadataHistory.logged(next);
        List<String> old = base.previousFiles().stream()
                .map(TableMetadata.MetadataLogEntry::file)
                .filter(file -> !logged.contains(Locations.name(file)))
                .toList();
        if (!old.isEmpty()) {
            new DeletionRule(name, next, storage, () -> pointer.whyFilesAreShared(next)).deleteOldMetadata(old);
        }
    }

    /** Iceberg retries a replacement by writing it over whatever came meanwhile, which is right only for the main branch. */
    private void checkReplaceable(TableMetadata start, TableMetadata latest) {
        if (!sideReferences(start).equals(sideReferences(latest))
                || start.snapshots().stream().anyMatch(snapshot -> latest.snapshot(snapshot.snapshotId()) == null)) {
            throw new TrinoException(
                    TRANSACTION_CONFLICT,
                    "Cannot replace %s: its branches or tags were changed, or its snapshots expired, meanwhile"
                            .formatted(name));
        }
    }

    private static Map<String, SnapshotRef> sideReferences(TableMetadata metadata) {
        return Maps.filterKeys(metadata.refs(), reference -> !reference.equals(SnapshotRef.MAIN_BRANCH));
    }

    @Override
    public FileIO io() {
        return storage.fileIo();
    }

    @Override
    public synchronized String metadataFileLocation(String fileName) {
        return Locations.child(TableMetadataFiles.folder(layout), fileName);
    }

    @Override
    public synchronized LocationProvider locationProvider() {
        return LocationProviders.locationsFor(layout.location(), layout.properties());
    }

    @Override
    public TableOperations temp(TableMetadata uncommitted) {
        return new PointerOperations(name, pointer, storage, uncommitted, uncommitted);
    }
}
