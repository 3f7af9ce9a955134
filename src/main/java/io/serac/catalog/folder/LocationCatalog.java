package io.serac.catalog.folder;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static java.util.Locale.ENGLISH;

import com.google.common.base.Splitter;
import io.serac.catalog.HiveTables;
import io.serac.catalog.LoadedTable;
import io.serac.catalog.MaterializedViewStore;
import io.serac.catalog.PendingTable;
import io.serac.catalog.Relation;
import io.serac.catalog.SchemaOwners;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.TableDefinition;
import io.serac.catalog.TableMetadataFiles;
import io.serac.catalog.ViewStore;
import io.serac.storage.Locations;
import io.serac.storage.Relocation;
import io.serac.storage.StorageAccess;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;

/**
 * Adds to a catalog one read-only schema in which a table's name is its location, as in {@code
 * "$location"."s3://bucket/sales"}. Only the folders that an administrator lists can be reached.
 */
public final class LocationCatalog implements SeracCatalog {
    private static final String SCHEMA = "$location";

    private final SeracCatalog catalog;
    private final List<String> allowedFolders;
    private final TableMetadataFiles files;

    public LocationCatalog(SeracCatalog catalog, List<String> allowedFolders, TableMetadataFiles files) {
        this.catalog = catalog;
        this.allowedFolders = List.copyOf(allowedFolders);
        this.files = files;
    }

    @Override
    public List<String> listSchemas(ConnectorSession session) {
        return catalog.listSchemas(session);
    }

    @Override
    public Optional<Map<String, String>> loadSchema(ConnectorSession session, String schema) {
        return schema.equals(SCHEMA) ? Optional.of(Map.of()) : catalog.loadSchema(session, schema);
    }

    @Override
    public void createSchema(ConnectorSession session, String schema, Map<String, String> properties) {
        catalog.createSchema(session, writable(schema), properties);
    }

    @Override
    public void dropSchema(ConnectorSession session, String schema) {
        catalog.dropSchema(session, writable(schema));
    }

    @Override
    public List<Relation> listRelations(ConnectorSession session, String schema) {
        return schema.equals(SCHEMA) ? List.of() : catalog.listRelations(session, schema);
    }

    @Override
    public Optional<LoadedTable> loadTable(ConnectorSession session, SchemaTableName name) {
        if (!name.getSchemaName().equals(SCHEMA)) {
            return catalog.loadTable(session, name);
        }
        return findFolder(files.storage().fileSystem(session.getIdentity()), name.getTableName())
                .flatMap(folder -> new FolderPointer(files, session.getIdentity(), name, folder)
                        .read()
                        .map(metadata -> confined(session, name, folder, metadata)));
    }

    /** Whoever may write to an allowed folder could otherwise show any file that the catalog's credentials reach. */
    private LoadedTable confined(
            ConnectorSession session, SchemaTableName name, String folder, TableMetadata metadata) {
        StorageAccess access = new StorageAccess(
                TableMetadataFiles.uuid(metadata),
                Optional.of(new Relocation(metadata.location(), folder)),
                allowedFolders);
        return LoadedTable.readOnly(
                name,
                metadata,
                access,
                files.storage().create(session.getIdentity(), access, Optional.empty()),
                "it was opened by its location");
    }

    @Override
    public PendingTable newCreateTable(ConnectorSession session, SchemaTableName name, TableDefinition definition) {
        return catalog.newCreateTable(session, writable(name), definition);
    }

    @Override
    public PendingTable newReplaceTable(ConnectorSession session, SchemaTableName name, TableDefinition definition) {
        return catalog.newReplaceTable(session, writable(name), definition);
    }

    @Override
    public void dropTable(ConnectorSession session, SchemaTableName name) {
        catalog.dropTable(session, writable(name));
    }

    @Override
    public void checkCanDrop(ConnectorSession session, SchemaTableName name) {
        catalog.checkCanDrop(session, writable(name));
    }

    @Override
    public Optional<String> whyFilesAreShared(ConnectorSession session, LoadedTable table) {
        return table.name().getSchemaName().equals(SCHEMA)
                ? Optional.of("it was opened by its location")
                : catalog.whyFilesAreShared(session, table);
    }

    @Override
    public void renameTable(ConnectorSession session, SchemaTableName source, SchemaTableName target) {
        catalog.renameTable(session, writable(source), writable(target));
    }

    @Override
    public void registerTable(ConnectorSession session, SchemaTableName name, String metadataLocation) {
        catalog.registerTable(session, writable(name), metadataLocation);
    }

    @Override
    public void unregisterTable(ConnectorSession session, SchemaTableName name) {
        catalog.unregisterTable(session, writable(name));
    }

    @Override
    public Optional<ViewStore> views(String schema) {
        return schema.equals(SCHEMA) ? Optional.empty() : catalog.views(schema);
    }

    @Override
    public Optional<SchemaOwners> schemaOwners(String schema) {
        return schema.equals(SCHEMA) ? Optional.empty() : catalog.schemaOwners(schema);
    }

    @Override
    public Optional<HiveTables> hiveTables() {
        return catalog.hiveTables();
    }

    @Override
    public Optional<MaterializedViewStore> materializedViews(String schema) {
        return schema.equals(SCHEMA) ? Optional.empty() : catalog.materializedViews(schema);
    }

    @Override
    public void close() {
        catalog.close();
    }

    /** Trino has put the name in lower case, so each step of the path is matched as any other name is. */
    private Optional<String> findFolder(TrinoFileSystem fileSystem, String name) {
        String location = Locations.child(Locations.canonical(name), "");
        for (String allowed : allowedFolders) {
            String prefix = Locations.child(Locations.canonical(allowed), "").toLowerCase(ENGLISH);
            if (location.startsWith(prefix)) {
                Optional<String> folder = Optional.of(Locations.withoutTrailingSlashes(allowed));
                for (String step : Splitter.on('/').omitEmptyStrings().split(location.substring(prefix.length()))) {
                    folder = folder.flatMap(parent -> FolderNames.findChild(fileSystem, parent, step));
                }
                return folder;
            }
        }
        throw new TrinoException(
                PERMISSION_DENIED,
                "Cannot open %s by its location: it is in none of the folders in serac.location-tables.allowed-folders"
                        .formatted(name));
    }

    private static SchemaTableName writable(SchemaTableName name) {
        writable(name.getSchemaName());
        return name;
    }

    private static String writable(String schema) {
        if (schema.equals(SCHEMA)) {
            throw new TrinoException(NOT_SUPPORTED, "The schema %s and its tables are read-only".formatted(SCHEMA));
        }
        return schema;
    }
}
