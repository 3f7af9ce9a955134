package io.serac.catalog.rest;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Locale.ENGLISH;

import io.airlift.log.Logger;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.DeletionRule;
import io.serac.catalog.IcebergMaterializedViews;
import io.serac.catalog.IcebergViews;
import io.serac.catalog.LoadedTable;
import io.serac.catalog.MaterializedViewStore;
import io.serac.catalog.Names;
import io.serac.catalog.PendingTable;
import io.serac.catalog.Relation;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.StorageFiles;
import io.serac.catalog.TableDefinition;
import io.serac.catalog.TableLayout;
import io.serac.catalog.TableMetadataFiles;
import io.serac.catalog.ViewStore;
import io.serac.storage.StorageAccess;
import io.serac.storage.StorageFactory;
import io.serac.storage.TableStorage;
import io.serac.storage.VendedCredentials;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.RelationType;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.rest.RESTSessionCatalog;

/** A REST catalog. It is asked on every query, as that user where sessions are on, so it decides every access. */
public final class RestCatalog implements SeracCatalog {
    private static final Logger log = Logger.get(RestCatalog.class);

    private final RestSettings settings;
    private final StorageFactory storage;
    private final RestConnection connection;
    private final RestNames names;
    private final RestViews views;

    public RestCatalog(RestSettings settings, StorageFactory storage, IcebergViews views) {
        this.settings = settings;
        this.storage = storage;
        this.connection = new RestConnection(settings, storage);
        this.names = new RestNames(settings, connection);
        this.views = new RestViews(connection, names, views, (session, name) -> newLocation(session, name, true));
    }

    @Override
    public List<String> listSchemas(ConnectorSession session) {
        return names.schemas(session);
    }

    @Override
    public Optional<Map<String, String>> loadSchema(ConnectorSession session, String schema) {
        Namespace namespace = names.namespace(session, schema);
        return connection.find(session, (catalog, context) -> catalog.loadNamespaceMetadata(context, namespace));
    }

    @Override
    public void createSchema(ConnectorSession session, String schema, Map<String, String> properties) {
        Namespace namespace = names.namespace(session, schema);
        try {
            // Iceberg's client asks the map for a null key, which an immutable one refuses
            Map<String, String> sent = new HashMap<>(properties);
            connection.run(session, (catalog, context) -> catalog.createNamespace(context, namespace, sent));
        } catch (AlreadyExistsException _) {
            throw CatalogErrors.schemaExists(schema);
        } catch (NoSuchNamespaceException e) {
            throw connection.failure(e);
        }
    }

    @Override
    public void dropSchema(ConnectorSession session, String schema) {
        Namespace namespace = names.namespace(session, schema);
        try {
            if (!connection.call(session, (catalog, context) -> catalog.dropNamespace(context, namespace))) {
                throw new SchemaNotFoundException(schema);
            }
        } catch (NamespaceNotEmptyException _) {
            throw CatalogErrors.schemaNotEmpty(schema);
        }
        names.forget();
    }

    @Override
    public List<Relation> listRelations(ConnectorSession session, String schema) {
        Namespace namespace = names.namespace(session, schema);
        return Stream.concat(
                        names.tables(session, namespace).stream()
                                .map(name -> new Relation(new SchemaTableName(schema, name), RelationType.TABLE)),
                        names.views(session, namespace).stream()
                                .map(name -> new Relation(new SchemaTableName(schema, name), RelationType.VIEW)))
                .toList();
    }

    @Override
    public Optional<LoadedTable> loadTable(ConnectorSession session, SchemaTableName name) {
        TableIdentifier identifier = names.identifier(session, name);
        // For a name such as "files", Iceberg may answer with a metadata table of another table
        if (!(connection
                        .find(session, (catalog, context) -> catalog.loadTable(context, identifier))
                        .orElse(null)
                instanceof BaseTable table)) {
            return Optional.empty();
        }
        TableOperations operations = new RestOperations(name, table.operations(), connection);
        TableMetadata metadata = operations.current();
        TableMetadataFiles.checkSupported(metadata);
        if (table.io() instanceof RestFileIo fileIo && fileIo.requiresPlanningByServer()) {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    "The catalog requires server-side scan planning for table %s, which Serac does not do"
                            .formatted(name));
        }
        StorageAccess inPlace = StorageAccess.inPlace(TableMetadataFiles.uuid(metadata));
        return LoadedTable.ifCopy(name, metadata, storage, access -> open(session, access, operations))
                .or(() -> Optional.of(new LoadedTable(
                        name, metadata, inPlace, open(session, inPlace, operations), () -> operations)));
    }

    @Override
    public PendingTable newCreateTable(ConnectorSession session, SchemaTableName name, TableDefinition definition) {
        TableIdentifier identifier = names.identifier(session, name);
        Optional<String> location =
                definition.location().or(() -> newLocation(session, name, settings.uniqueLocations()));
        boolean mayBeInUse = definition.location().isPresent() || (location.isPresent() && !settings.uniqueLocations());
        return connection.claim(session, name, (catalog, context) -> {
            Catalog.TableBuilder builder =
                    describe(catalog.buildTable(context, identifier, definition.schema()), definition, location);
            try {
                BaseTransaction staged = (BaseTransaction) builder.createTransaction();
                TableMetadata metadata = staged.currentMetadata();
                TableOperations operations = operations(name, staged);
                TableStorage files = open(session, metadata, operations);
                List<String> found = mayBeInUse
                        ? StorageFiles.checkFree(
                                files.fileSystem(),
                                metadata.location(),
                                definition.location().isPresent())
                        : List.of();
                return new PendingTable(name, PendingTable.Kind.CREATE, metadata, operations, files, found, () -> {});
            } catch (BadRequestException | UnsupportedOperationException e) {
                // Catalogs that manage storage themselves, such as S3 Tables, cannot stage a table
                if (!mentions(e, "stage")) {
                    throw e;
                }
                List<String> found = mayBeInUse
                        ? checkFreeWithoutTable(
                                session,
                                location.orElseThrow(),
                                definition.location().isPresent())
                        : List.of();
                TableOperations created =
                        new RestOperations(name, ((BaseTable) builder.create()).operations(), connection);
                TableMetadata empty = created.current();
                return new PendingTable(
                        name,
                        PendingTable.Kind.FILL,
                        empty,
                        created,
                        open(session, empty, created),
                        found,
                        () -> undoCreate(session, name, empty, found));
            }
        });
    }

    @Override
    public PendingTable newReplaceTable(ConnectorSession session, SchemaTableName name, TableDefinition definition) {
        Optional<LoadedTable> replaced = loadTable(session, name);
        if (replaced.isEmpty()) {
            return newCreateTable(session, name, definition);
        }
        // Throws when the table is read-only
        replaced.get().table();
        TableIdentifier identifier = names.identifier(session, name);
        BaseTransaction staged = (BaseTransaction) connection.claim(
                session,
                name,
                (catalog, context) -> describe(
                                catalog.buildTable(context, identifier, definition.schema()),
                                definition,
                                definition.location())
                        .replaceTransaction());
        TableMetadata metadata = staged.currentMetadata();
        TableOperations operations = operations(name, staged);
        return new PendingTable(
                name,
                PendingTable.Kind.REPLACE,
                metadata,
                operations,
                open(session, metadata, operations),
                List.of(),
                () -> {});
    }

    /** Only the server deletes files here: it may keep the table on other branches, or to undo the drop. */
    @Override
    public void dropTable(ConnectorSession session, SchemaTableName name) {
        LoadedTable.unlessDamaged(name, () -> loadTable(session, name))
                .ifPresentOrElse(
                        table -> DeletionRule.of(this, session, table)
                                .dropOrPurge(table, purge -> drop(session, name, purge)),
                        () -> drop(session, name, false));
    }

    @Override
    public Optional<String> whyFilesAreShared(ConnectorSession session, LoadedTable table) {
        return TableLayout.whyCopy(table.metadata(), storage);
    }

    @Override
    public void renameTable(ConnectorSession session, SchemaTableName source, SchemaTableName target) {
        TableIdentifier from = names.identifier(session, source);
        TableIdentifier to = names.identifier(session, target);
        connection.claim(session, target, (catalog, context) -> {
            catalog.renameTable(context, from, to);
            return to;
        });
        names.forget();
    }

    @Override
    public void registerTable(ConnectorSession session, SchemaTableName name, String metadataLocation) {
        TableIdentifier identifier = names.identifier(session, name);
        connection.claim(
                session, name, (catalog, context) -> catalog.registerTable(context, identifier, metadataLocation));
    }

    @Override
    public void unregisterTable(ConnectorSession session, SchemaTableName name) {
        drop(session, name, false);
    }

    @Override
    public Optional<ViewStore> views(String schema) {
        return Optional.of(views);
    }

    @Override
    public Optional<MaterializedViewStore> materializedViews(String schema) {
        return Optional.of(new IcebergMaterializedViews(this, views));
    }

    @Override
    public void close() {
        connection.close();
    }

    private void drop(ConnectorSession session, SchemaTableName name, boolean purge) {
        TableIdentifier identifier = names.identifier(session, name);
        boolean dropped = connection
                .find(
                        session,
                        (catalog, context) -> purge
                                ? purgeOrDrop(catalog, context, identifier)
                                : catalog.dropTable(context, identifier))
                .orElse(false);
        names.forget();
        if (!dropped) {
            throw new TableNotFoundException(name);
        }
    }

    /** Glue's endpoint never purges, and Polaris only if it is set up to. */
    private boolean purgeOrDrop(RESTSessionCatalog catalog, SessionContext context, TableIdentifier table) {
        try {
            return catalog.purgeTable(context, table);
        } catch (BadRequestException | ForbiddenException | UnsupportedOperationException e) {
            if (!mentions(e, "purge")) {
                throw e;
            }
            boolean dropped = catalog.dropTable(context, table);
            log.info(
                    "Keeping all files of the dropped table %s: the %s does not purge: %s",
                    table, settings, e.getMessage());
            return dropped;
        }
    }

    /** The protocol has no code for a feature that a server lacks. */
    private static boolean mentions(RuntimeException refusal, String feature) {
        return String.valueOf(refusal.getMessage()).toLowerCase(ENGLISH).contains(feature);
    }

    private List<String> checkFreeWithoutTable(ConnectorSession session, String location, boolean isChosenByUser) {
        if (settings.vendedCredentials()) {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    "The %s cannot stage a table, so it vends no credentials with which to see that %s is free. Give no location, with iceberg.unique-table-location=true"
                            .formatted(settings, location));
        }
        return StorageFiles.checkFree(storage.fileSystem(session.getIdentity()), location, isChosenByUser);
    }

    /** Empty when the schema has no location, which leaves the choice to the server. */
    private Optional<String> newLocation(ConnectorSession session, SchemaTableName name, boolean unique) {
        Map<String, String> schema = loadSchema(session, name.getSchemaName())
                .orElseThrow(() -> new SchemaNotFoundException(name.getSchemaName()));
        return Optional.ofNullable(schema.get(LOCATION))
                .map(folder -> Names.newLocation(folder, name.getTableName(), unique));
    }

    /** Drops the table of a failed statement, unless someone has used or replaced it meanwhile. */
    private void undoCreate(
            ConnectorSession session, SchemaTableName name, TableMetadata created, List<String> foundFiles) {
        try {
            if (loadTable(session, name)
                    .map(LoadedTable::metadata)
                    .filter(now ->
                            now.uuid().equals(created.uuid()) && now.lastUpdatedMillis() == created.lastUpdatedMillis())
                    .isPresent()) {
                if (foundFiles.isEmpty()) {
                    dropTable(session, name);
                } else {
                    // No note protects them yet from a server that purges the whole folder
                    unregisterTable(session, name);
                }
            }
        } catch (TrinoException e) {
            log.warn(e, "Cannot drop the empty table %s that a failed statement created", name);
        }
    }

    private TableStorage open(ConnectorSession session, TableMetadata metadata, TableOperations operations) {
        return open(session, StorageAccess.inPlace(TableMetadataFiles.uuid(metadata)), operations);
    }

    private TableStorage open(ConnectorSession session, StorageAccess access, TableOperations operations) {
        return storage.create(session.getIdentity(), access, VendedCredentials.of(operations.io()));
    }

    private TableOperations operations(SchemaTableName name, BaseTransaction staged) {
        return new RestOperations(name, staged.underlyingOps(), connection);
    }

    private static Catalog.TableBuilder describe(
            Catalog.TableBuilder builder, TableDefinition definition, Optional<String> location) {
        return builder.withPartitionSpec(definition.spec())
                .withSortOrder(definition.sortOrder())
                .withProperties(definition.properties())
                .withLocation(location.orElse(null));
    }
}
