package io.serac.catalog;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import io.airlift.log.Logger;
import io.serac.storage.StorageAccess;
import io.serac.storage.StorageFactory;
import io.serac.storage.TableStorage;
import io.serac.storage.VendedCredentials;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.SchemaTableName;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/** A table as the catalog showed it to one user at one moment. */
public final class LoadedTable {
    private static final Logger log = Logger.get(LoadedTable.class);

    private final SchemaTableName name;
    private final TableMetadata metadata;
    private final StorageAccess access;
    private final TableStorage storage;
    private final Supplier<TableOperations> operations;

    /** @param operations gives operations that start from {@code metadata}, or throws why the table is read-only */
    public LoadedTable(
            SchemaTableName name,
            TableMetadata metadata,
            StorageAccess access,
            TableStorage storage,
            Supplier<TableOperations> operations) {
        this.name = name;
        this.metadata = metadata;
        this.access = access;
        this.storage = storage;
        this.operations = operations;
    }

    public static LoadedTable readOnly(
            SchemaTableName name, TableMetadata metadata, StorageAccess access, TableStorage storage, String reason) {
        return new LoadedTable(name, metadata, access, storage, () -> {
            throw new TrinoException(NOT_SUPPORTED, "Table %s is read-only: %s".formatted(name, reason));
        });
    }

    /**
     * A table whose metadata file lies elsewhere than it says is read-only, since a commit would land in the original's
     * folder. Empty for any other table.
     *
     * @param open gives the table's storage for a way of access
     */
    public static Optional<LoadedTable> ifCopy(
            SchemaTableName name,
            TableMetadata metadata,
            StorageFactory factory,
            Function<StorageAccess, TableStorage> open) {
        if (!TableLayout.isCopy(metadata, factory)) {
            return Optional.empty();
        }
        String uuid = TableMetadataFiles.uuid(metadata);
        StorageAccess access = new StorageAccess(
                uuid,
                TableLayout.relocation(
                        metadata, open.apply(StorageAccess.inPlace(uuid)).fileSystem()));
        return Optional.of(readOnly(
                name, metadata, access, open.apply(access), "it was copied or moved from " + metadata.location()));
    }

    /** Loads a table that is to lose its name. A damaged one can lose it too, but its files are unknown and stay. */
    public static Optional<LoadedTable> unlessDamaged(SchemaTableName name, Supplier<Optional<LoadedTable>> loader) {
        try {
            return loader.get();
        } catch (TrinoException e) {
            if (!TableMetadataFiles.isDamage(e)) {
                throw e;
            }
            log.warn("Keeping all files of %s: %s", name, e.getMessage());
            return Optional.empty();
        }
    }

    public SchemaTableName name() {
        return name;
    }

    public TableMetadata metadata() {
        return metadata;
    }

    /** The table to commit through. Throws when it is read-only. */
    public BaseTable table() {
        return new BaseTable(operations.get(), name.toString(), _ -> {});
    }

    /** The table fixed at {@link #metadata}, for Iceberg's own scans and metadata tables. */
    public BaseTable staticTable() {
        return new BaseTable(new StaticTableOperations(metadata, storage.fileIo(), null), name.toString(), _ -> {});
    }

    public TableStorage storage() {
        return storage;
    }

    public StorageAccess access() {
        return access;
    }

    public Optional<ConnectorTableCredentials> credentials() {
        return VendedCredentials.of(storage.fileIo());
    }
}
