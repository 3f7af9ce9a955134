package io.serac.connector.maintenance;

import static io.serac.error.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;

import com.google.inject.Inject;
import io.serac.catalog.MetadataHistory;
import io.serac.catalog.Registrations;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.TableMetadataFiles;
import io.serac.connector.node.ProcedureMethods;
import io.serac.storage.Locations;
import io.serac.storage.StorageFactory;
import io.serac.write.maintenance.SnapshotReferences;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.procedure.Procedure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The procedures in schema {@code system} that name a table. */
public final class CatalogProcedures {

    private final SeracCatalog catalog;
    private final StorageFactory storage;
    private final SnapshotReferences references;
    private final boolean registerEnabled;

    @Inject
    public CatalogProcedures(
            SeracCatalog catalog, StorageFactory storage, Maintenance maintenance, MaintenanceConfig config) {
        this.catalog = catalog;
        this.storage = storage;
        this.references = maintenance.references();
        this.registerEnabled = config.isRegisterTableEnabled();
    }

    Procedure registerTableProcedure() {
        return new Procedure(
                "system",
                "register_table",
                List.of(
                        text("SCHEMA_NAME"),
                        text("TABLE_NAME"),
                        text("TABLE_LOCATION"),
                        new Procedure.Argument("METADATA_FILE_NAME", VARCHAR, false, null)),
                ProcedureMethods.find(this, "registerTable"));
    }

    Procedure unregisterTableProcedure() {
        return new Procedure(
                "system",
                "unregister_table",
                List.of(text("SCHEMA_NAME"), text("TABLE_NAME")),
                ProcedureMethods.find(this, "unregisterTable"));
    }

    Procedure rollBackProcedure() {
        return new Procedure(
                "system",
                "rollback_to_snapshot",
                List.of(text("SCHEMA"), text("TABLE"), new Procedure.Argument("SNAPSHOT_ID", BIGINT)),
                ProcedureMethods.find(this, "rollBack"));
    }

    public void registerTable(
            ConnectorAccessControl accessControl,
            ConnectorSession session,
            @Nullable String schema,
            @Nullable String table,
            @Nullable String location,
            @Nullable String metadataFile) {
        if (!registerEnabled) {
            throw new TrinoException(
                    PERMISSION_DENIED,
                    "register_table procedure is disabled: set %s=true"
                            .formatted(MaintenanceConfig.REGISTER_TABLE_ENABLED));
        }
        SchemaTableName name = name(schema, table);
        String folder = Locations.child(nonEmpty("table_location", location), "metadata");
        if (metadataFile != null && (metadataFile.contains("/") || !TableMetadataFiles.isMetadataFile(metadataFile))) {
            throw new TrinoException(
                    INVALID_PROCEDURE_ARGUMENT, "'%s' is not a valid metadata file name".formatted(metadataFile));
        }
        accessControl.checkCanCreateTable(null, name, Map.of());
        try (ThreadContextClassLoader _ =
                new ThreadContextClassLoader(getClass().getClassLoader())) {
            Registrations.register(
                    catalog,
                    session,
                    name,
                    metadataFile == null ? latestMetadata(session, folder) : Locations.child(folder, metadataFile));
        }
    }

    public void unregisterTable(
            ConnectorAccessControl accessControl,
            ConnectorSession session,
            @Nullable String schema,
            @Nullable String table) {
        SchemaTableName name = name(schema, table);
        accessControl.checkCanDropTable(null, name);
        try (ThreadContextClassLoader _ =
                new ThreadContextClassLoader(getClass().getClassLoader())) {
            Registrations.unregister(catalog, session, name);
        }
    }

    public void rollBack(
            ConnectorAccessControl accessControl,
            ConnectorSession session,
            @Nullable String schema,
            @Nullable String table,
            @Nullable Long snapshotId) {
        SchemaTableName name = name(schema, table);
        if (snapshotId == null) {
            throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "snapshot_id cannot be null");
        }
        accessControl.checkCanInsertIntoTable(null, name, Optional.empty());
        try (ThreadContextClassLoader _ =
                new ThreadContextClassLoader(getClass().getClassLoader())) {
            references.rollBack(
                    session,
                    catalog.loadTable(session, name).orElseThrow(() -> new TableNotFoundException(name)),
                    snapshotId);
        }
    }

    private String latestMetadata(ConnectorSession session, String folder) {
        if (storage.vendsCredentials()) {
            throw new TrinoException(
                    INVALID_PROCEDURE_ARGUMENT,
                    "Give the argument metadata_file_name: the catalog vends no credentials for %s until the table is registered"
                            .formatted(folder));
        }
        TrinoFileSystem fileSystem = storage.fileSystem(session.getIdentity());
        return MetadataHistory.list(fileSystem, folder, file -> TableMetadataFiles.parse(fileSystem, file))
                .latest(_ -> false, "Choose one with the argument metadata_file_name")
                .orElseThrow(() -> new TrinoException(
                        ICEBERG_INVALID_METADATA, "No versioned metadata file exists at location: " + folder));
    }

    private static Procedure.Argument text(String name) {
        return new Procedure.Argument(name, VARCHAR);
    }

    static SchemaTableName name(@Nullable String schema, @Nullable String table) {
        return new SchemaTableName(nonEmpty("schema_name", schema), nonEmpty("table_name", table));
    }

    private static String nonEmpty(String argument, @Nullable String value) {
        if (value == null || value.isEmpty()) {
            throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, argument + " cannot be null or empty");
        }
        return value;
    }
}
