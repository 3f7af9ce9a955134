package io.serac.catalog.folder;

import static io.trino.spi.StandardErrorCode.INVALID_SCHEMA_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.SCHEMA_NOT_EMPTY;

import io.serac.catalog.CatalogErrors;
import io.serac.catalog.DeletionRule;
import io.serac.catalog.LoadedTable;
import io.serac.catalog.PendingTable;
import io.serac.catalog.PointerOperations;
import io.serac.catalog.Relation;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.StorageFiles;
import io.serac.catalog.TableDefinition;
import io.serac.catalog.TableLayout;
import io.serac.catalog.TableMetadataFiles;
import io.serac.catalog.ViewStore;
import io.serac.storage.Locations;
import io.serac.storage.StorageErrors;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.RelationType;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A folder of schemas, each a folder of tables, as Iceberg's {@code HadoopCatalog} lays them out. */
public final class FolderCatalog implements SeracCatalog {
    // Object stores have no empty folders
    private static final String SCHEMA_MARKER = ".schema";

    private final String warehouse;
    private final TableMetadataFiles files;

    public FolderCatalog(String warehouse, TableMetadataFiles files) {
        this.warehouse = Locations.withoutTrailingSlashes(warehouse);
        this.files = files;
    }

    @Override
    public List<String> listSchemas(ConnectorSession session) {
        return FolderNames.children(fileSystem(session), warehouse);
    }

    @Override
    public Optional<Map<String, String>> loadSchema(ConnectorSession session, String schema) {
        return findSchema(session, schema).map(folder -> Map.of(LOCATION, Locations.withoutTrailingSlashes(folder)));
    }

    @Override
    public void createSchema(ConnectorSession session, String schema, Map<String, String> properties) {
        String folder = FolderNames.newChild(warehouse, schema);
        if (!files.storage().isSameFolder(properties.getOrDefault(LOCATION, folder), folder)) {
            throw new TrinoException(
                    INVALID_SCHEMA_PROPERTY,
                    "In a hadoop catalog a schema takes no other location: it is the folder " + folder);
        }
        if (findSchema(session, schema).isPresent()) {
            throw CatalogErrors.schemaExists(schema);
        }
        TrinoFileSystem fileSystem = fileSystem(session);
        try {
            fileSystem.createDirectory(Locations.folder(folder));
            if (!fileSystem.directoryExists(Locations.folder(folder)).orElse(false)) {
                StorageFiles.write(fileSystem, Locations.child(folder, SCHEMA_MARKER), new byte[0]);
            }
        } catch (IOException e) {
            throw StorageErrors.failure("create", folder, e);
        }
    }

    @Override
    public void dropSchema(ConnectorSession session, String schema) {
        String folder = existingSchema(session, schema);
        TrinoFileSystem fileSystem = fileSystem(session);
        String marker = Locations.child(folder, SCHEMA_MARKER);
        Optional<String> left = StorageFiles.files(fileSystem, folder).stream()
                .filter(file -> !file.equals(marker))
                .findFirst();
        if (left.isPresent()) {
            throw new TrinoException(
                    SCHEMA_NOT_EMPTY, "Cannot drop non-empty schema '%s': it holds %s".formatted(schema, left.get()));
        }
        DeletionRule.deleteCatalogEntries(fileSystem, List.of(marker));
        DeletionRule.deleteIfEmpty(fileSystem, folder);
    }

    @Override
    public List<Relation> listRelations(ConnectorSession session, String schema) {
        List<Relation> tables = new ArrayList<>();
        findSchema(session, schema).ifPresent(folder -> {
            for (String child : FolderNames.children(fileSystem(session), folder)) {
                SchemaTableName name = new SchemaTableName(schema, child);
                if (mayHoldTable(pointer(session, name, Locations.child(folder, child)))) {
                    tables.add(new Relation(name, RelationType.TABLE));
                }
            }
        });
        return tables;
    }

    @Override
    public Optional<LoadedTable> loadTable(ConnectorSession session, SchemaTableName name) {
        if (!FolderNames.isValid(name.getSchemaName()) || !FolderNames.isValid(name.getTableName())) {
            return Optional.empty();
        }
        String folder = Locations.child(warehouse, name.getSchemaName() + "/" + name.getTableName());
        return pointer(session, name, folder)
                .load()
                .or(() -> findTable(session, name)
                        .filter(found -> !found.folder().equals(folder))
                        .flatMap(FolderPointer::load));
    }

    @Override
    public PendingTable newCreateTable(ConnectorSession session, SchemaTableName name, TableDefinition definition) {
        String folder = FolderNames.newChild(existingSchema(session, name.getSchemaName()), name.getTableName());
        if (definition
                .location()
                .filter(location -> !files.storage().isSameFolder(location, folder))
                .isPresent()) {
            throw new TrinoException(
                    NOT_SUPPORTED, "In a hadoop catalog a table takes no location: it is the folder " + folder);
        }
        if (findTable(session, name)
                .filter(found -> found.versions().current().isPresent())
                .isPresent()) {
            throw CatalogErrors.relationExists(name);
        }
        return PointerOperations.create(
                name,
                pointer(session, name, folder),
                definition,
                folder,
                StorageFiles.files(fileSystem(session), folder),
                files.storage(),
                session.getIdentity());
    }

    @Override
    public PendingTable newReplaceTable(ConnectorSession session, SchemaTableName name, TableDefinition definition) {
        return loadTable(session, name)
                .map(table -> PointerOperations.replace(table, definition))
                .orElseGet(() -> newCreateTable(session, name, definition));
    }

    @Override
    public void dropTable(ConnectorSession session, SchemaTableName name) {
        FolderPointer pointer = findTable(session, name).orElseThrow(() -> new TableNotFoundException(name));
        Optional<LoadedTable> found = LoadedTable.unlessDamaged(
                name, () -> Optional.of(pointer.load().orElseThrow(() -> new TableNotFoundException(name))));
        if (found.isEmpty()) {
            // An older version still tells who else needs the metadata files
            pointer.loadLastReadable()
                    .filter(older -> ruleForDropping(session, older)
                            .whyTableIsProtected()
                            .isPresent())
                    .ifPresent(older -> pointer.versions().setAside(older.metadata()));
            pointer.versions().deleteAll();
            return;
        }
        LoadedTable table = found.get();
        DeletionRule rule = ruleForDropping(session, table);
        rule.drop(table, () -> {
            if (rule.whyTableIsProtected().isPresent()) {
                pointer.versions().setAside(table.metadata());
            }
            pointer.versions().deleteAll();
        });
    }

    @Override
    public void checkCanDrop(ConnectorSession session, SchemaTableName name) {
        LoadedTable.unlessDamaged(name, () -> loadTable(session, name))
                .or(() -> findTable(session, name).flatMap(FolderPointer::loadLastReadable))
                .ifPresent(table -> ruleForDropping(session, table));
    }

    /** Fails if the table cannot be dropped. */
    private DeletionRule ruleForDropping(ConnectorSession session, LoadedTable table) {
        // Throws when the table is read-only
        table.table();
        DeletionRule rule = DeletionRule.of(this, session, table);
        rule.whyAnotherNameNeedsFiles().ifPresent(reason -> {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    "Cannot drop table %s, since a hadoop catalog does so by deleting its metadata files: %s"
                            .formatted(table.name(), reason));
        });
        return rule;
    }

    @Override
    public Optional<String> whyFilesAreShared(ConnectorSession session, LoadedTable table) {
        return TableLayout.whyCopy(table.metadata(), files.storage());
    }

    @Override
    public void renameTable(ConnectorSession session, SchemaTableName source, SchemaTableName target) {
        throw new TrinoException(
                NOT_SUPPORTED, "A hadoop catalog cannot rename tables, as their metadata holds their folder's name");
    }

    @Override
    public void registerTable(ConnectorSession session, SchemaTableName name, String metadataLocation) {
        throw new TrinoException(
                NOT_SUPPORTED,
                "A hadoop catalog cannot register tables. Copy the table's folder into a schema's folder instead");
    }

    @Override
    public void unregisterTable(ConnectorSession session, SchemaTableName name) {
        throw new TrinoException(
                NOT_SUPPORTED,
                "A hadoop catalog cannot unregister tables. Move the table's folder out of the warehouse instead");
    }

    @Override
    public Optional<ViewStore> views(String schema) {
        return Optional.empty();
    }

    @Override
    public void close() {}

    /** A folder that cannot be read is listed, and tells why when it is queried. */
    private static boolean mayHoldTable(FolderPointer pointer) {
        try {
            return pointer.versions().holdsTable();
        } catch (TrinoException _) {
            return true;
        }
    }

    private Optional<String> findSchema(ConnectorSession session, String schema) {
        return FolderNames.findChild(fileSystem(session), warehouse, schema);
    }

    private String existingSchema(ConnectorSession session, String schema) {
        return findSchema(session, schema).orElseThrow(() -> new SchemaNotFoundException(schema));
    }

    private Optional<FolderPointer> findTable(ConnectorSession session, SchemaTableName name) {
        return findSchema(session, name.getSchemaName())
                .flatMap(schema -> FolderNames.findChild(fileSystem(session), schema, name.getTableName()))
                .map(folder -> pointer(session, name, folder));
    }

    private FolderPointer pointer(ConnectorSession session, SchemaTableName name, String folder) {
        return new FolderPointer(files, session.getIdentity(), name, folder);
    }

    private TrinoFileSystem fileSystem(ConnectorSession session) {
        return files.storage().fileSystem(session.getIdentity());
    }
}
