package io.serac.catalog;

import io.serac.storage.StorageFactory;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.ConnectorIdentity;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A catalog whose pointers are in a {@link Metastore}. */
public final class MetastoreCatalog implements SeracCatalog {

    private final Metastore metastore;
    private final Optional<ViewStore> views;
    private final TableMetadataFiles files;
    private final boolean uniqueLocations;

    public MetastoreCatalog(
            Metastore metastore, Optional<ViewStore> views, TableMetadataFiles files, boolean uniqueLocations) {
        this.metastore = metastore;
        this.views = views;
        this.files = files;
        this.uniqueLocations = uniqueLocations;
    }

    @Override
    public List<String> listSchemas(ConnectorSession session) {
        return metastore.listSchemas(session.getIdentity());
    }

    @Override
    public Optional<Map<String, String>> loadSchema(ConnectorSession session, String schema) {
        return metastore.loadSchema(session.getIdentity(), schema);
    }

    @Override
    public void createSchema(ConnectorSession session, String schema, Map<String, String> properties) {
        metastore.createSchema(session.getIdentity(), schema, properties);
    }

    @Override
    public void dropSchema(ConnectorSession session, String schema) {
        metastore.dropSchema(session.getIdentity(), schema);
    }

    @Override
    public List<Relation> listRelations(ConnectorSession session, String schema) {
        return metastore.listRelations(session.getIdentity(), schema);
    }

    @Override
    public Optional<LoadedTable> loadTable(ConnectorSession session, SchemaTableName name) {
        return loadTable(session, name, pointers(name));
    }

    Optional<LoadedTable> loadTable(ConnectorSession session, SchemaTableName name, PointerStore pointers) {
        TablePointer pointer = pointer(session, name, pointers);
        StorageFactory storage = files.storage();
        ConnectorIdentity user = session.getIdentity();
        return pointer.read()
                .map(metadata -> LoadedTable.ifCopy(
                                name, metadata, storage, access -> storage.create(user, access, Optional.empty()))
                        .orElseGet(() -> PointerOperations.load(name, pointer, metadata, storage, user)));
    }

    @Override
    public PendingTable newCreateTable(ConnectorSession session, SchemaTableName name, TableDefinition definition) {
        return newCreateTable(session, name, definition, pointers(name));
    }

    PendingTable newCreateTable(
            ConnectorSession session, SchemaTableName name, TableDefinition definition, PointerStore pointers) {
        ConnectorIdentity user = session.getIdentity();
        if (metastore.loadSchema(user, name.getSchemaName()).isEmpty()) {
            throw new SchemaNotFoundException(name.getSchemaName());
        }
        String location = definition
                .location()
                .orElseGet(() -> Names.newLocation(
                        metastore.schemaLocation(user, name.getSchemaName()), name.getTableName(), uniqueLocations));
        List<String> found = definition.location().isPresent() || !uniqueLocations
                ? StorageFiles.checkFree(
                        files.storage().fileSystem(user),
                        location,
                        definition.location().isPresent())
                : List.of();
        return PointerOperations.create(
                name, pointer(session, name, pointers), definition, location, found, files.storage(), user);
    }

    @Override
    public PendingTable newReplaceTable(ConnectorSession session, SchemaTableName name, TableDefinition definition) {
        return loadTable(session, name)
                .map(table -> PointerOperations.replace(table, definition))
                .orElseGet(() -> newCreateTable(session, name, definition));
    }

    @Override
    public void dropTable(ConnectorSession session, SchemaTableName name) {
        dropTable(session, name, () -> metastore.dropTable(session.getIdentity(), name));
    }

    void dropTable(ConnectorSession session, SchemaTableName name, Runnable removeName) {
        LoadedTable.unlessDamaged(name, () -> loadTable(session, name))
                .ifPresentOrElse(table -> DeletionRule.of(this, session, table).drop(table, removeName), removeName);
    }

    @Override
    public Optional<String> whyFilesAreShared(ConnectorSession session, LoadedTable table) {
        return TableLayout.whyCopy(table.metadata(), files.storage())
                .or(() -> pointer(session, table.name(), metastore).whyFilesAreShared(table.metadata()));
    }

    @Override
    public void renameTable(ConnectorSession session, SchemaTableName source, SchemaTableName target) {
        metastore.renameTable(session.getIdentity(), source, target);
    }

    @Override
    public void registerTable(ConnectorSession session, SchemaTableName name, String metadataLocation) {
        ConnectorIdentity user = session.getIdentity();
        metastore.commit(user, name, null, metadataLocation, files.read(user, metadataLocation));
    }

    @Override
    public void unregisterTable(ConnectorSession session, SchemaTableName name) {
        metastore.dropTable(session.getIdentity(), name);
    }

    @Override
    public Optional<ViewStore> views(String schema) {
        return views;
    }

    @Override
    public Optional<SchemaOwners> schemaOwners(String schema) {
        return metastore.schemaOwners();
    }

    @Override
    public Optional<HiveTables> hiveTables() {
        return metastore.hiveTables(files);
    }

    @Override
    public Optional<MaterializedViewStore> materializedViews(String schema) {
        return views.orElse(null) instanceof IcebergViewStore store
                ? Optional.of(new IcebergMaterializedViews(this, store))
                : metastore
                        .materializedViews()
                        .map(entries -> new MetastoreMaterializedViews(this, metastore, entries));
    }

    @Override
    public void close() {
        metastore.close();
    }

    private PointerStore pointers(SchemaTableName table) {
        return metastore
                .materializedViews()
                .flatMap(entries -> MetastoreMaterializedViews.pointers(metastore, entries, table))
                .orElse(metastore);
    }

    private TablePointer pointer(ConnectorSession session, SchemaTableName name, PointerStore pointers) {
        return new MetastorePointer(pointers, files, session.getIdentity(), name);
    }
}
