package io.serac.catalog.hive;

import static io.serac.error.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static io.serac.error.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.trino.spi.StandardErrorCode.UNSUPPORTED_TABLE_TYPE;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.DeletionRule;
import io.serac.catalog.HiveTables;
import io.serac.catalog.MaterializedViewEntries;
import io.serac.catalog.MaterializedViewEntry;
import io.serac.catalog.Metastore;
import io.serac.catalog.Relation;
import io.serac.catalog.SchemaOwners;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.TableMetadataFiles;
import io.serac.catalog.ViewStore;
import io.serac.storage.Locations;
import io.serac.storage.StorageFactory;
import io.trino.hive.thrift.metastore.AlreadyExistsException;
import io.trino.hive.thrift.metastore.ClientCapabilities;
import io.trino.hive.thrift.metastore.ClientCapability;
import io.trino.hive.thrift.metastore.EnvironmentContext;
import io.trino.hive.thrift.metastore.GetTableRequest;
import io.trino.hive.thrift.metastore.GetTablesRequest;
import io.trino.hive.thrift.metastore.InvalidObjectException;
import io.trino.hive.thrift.metastore.InvalidOperationException;
import io.trino.hive.thrift.metastore.MetaException;
import io.trino.hive.thrift.metastore.NoSuchObjectException;
import io.trino.hive.thrift.metastore.Table;
import io.trino.hive.thrift.metastore.TableMeta;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.RelationType;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.security.ConnectorIdentity;
import io.trino.spi.security.PrincipalType;
import io.trino.spi.security.TrinoPrincipal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Schemas and table pointers in a Hive Metastore, which keeps every name in lower case. */
public final class HiveMetastore implements Metastore {

    static final int MAX_NAME_LENGTH = 128;
    private static final int BATCH_SIZE = 100;

    private final HiveSettings settings;
    private final StorageFactory storage;
    private final ThriftConnections connections;
    private final HiveDatabases databases;

    public HiveMetastore(HiveSettings settings, StorageFactory storage) {
        this.settings = settings;
        this.storage = storage;
        this.connections = new ThriftConnections(settings);
        this.databases = new HiveDatabases(connections, settings);
    }

    public ViewStore views() {
        return new HiveViews(this);
    }

    @Override
    public List<String> listSchemas(ConnectorIdentity user) {
        return connections.find(user, client -> client.getDatabases(settings.qualified("*"))).orElse(List.of()).stream()
                // Hive's own, which hold no Iceberg table
                .filter(schema -> !schema.equals("sys") && !schema.equals("information_schema"))
                .toList();
    }

    @Override
    public Optional<Map<String, String>> loadSchema(ConnectorIdentity user, String schema) {
        return databases
                .find(user, schema)
                .map(database -> Strings.isNullOrEmpty(database.getLocationUri())
                        ? Map.of()
                        : Map.of(SeracCatalog.LOCATION, database.getLocationUri()));
    }

    @Override
    public void createSchema(ConnectorIdentity user, String schema, Map<String, String> properties) {
        databases.createSchema(user, schema, properties, new TrinoPrincipal(PrincipalType.USER, user.getUser()));
    }

    @Override
    public Optional<SchemaOwners> schemaOwners() {
        return Optional.of(databases);
    }

    @Override
    public void dropSchema(ConnectorIdentity user, String schema) {
        String location = loadSchema(user, schema)
                .orElseThrow(() -> new SchemaNotFoundException(schema))
                .get(SeracCatalog.LOCATION);
        if (!listRelations(user, schema).isEmpty()) {
            throw CatalogErrors.schemaNotEmpty(schema);
        }
        boolean deleteFolder = location != null && DeletionRule.mayDeleteFolder(storage.fileSystem(user), location);
        try {
            connections.change(user, client -> client.dropDatabase(settings.qualified(schema), deleteFolder, false));
        } catch (TException e) {
            throw connections.failure(e);
        }
    }

    @Override
    public List<Relation> listRelations(ConnectorIdentity user, String schema) {
        return connections
                .find(user, client -> client.getTableMeta(settings.qualified(schema), "*", List.of()))
                .orElse(List.of())
                .stream()
                .filter(entry -> entry.getDbName().equals(schema))
                .map(entry -> new Relation(new SchemaTableName(schema, entry.getTableName()), relationType(entry)))
                .toList();
    }

    @Override
    public String schemaLocation(ConnectorIdentity user, String schema) {
        String location = loadSchema(user, schema)
                .orElseThrow(() -> new SchemaNotFoundException(schema))
                .get(SeracCatalog.LOCATION);
        if (location == null) {
            throw new TrinoException(
                    ICEBERG_CATALOG_ERROR, "Schema '%s' has no location: give the table one".formatted(schema));
        }
        return location;
    }

    @Override
    public Optional<String> metadataLocation(ConnectorIdentity user, SchemaTableName table) {
        return findTable(user, table)
                .map(entry -> HiveEntries.parameter(entry, HiveEntries.METADATA_LOCATION)
                        .orElseThrow(() -> new TrinoException(
                                ICEBERG_INVALID_METADATA,
                                "The catalog holds no metadata location for table " + table)));
    }

    @Override
    public void commit(
            ConnectorIdentity user,
            SchemaTableName table,
            @Nullable TableMetadata base,
            String location,
            TableMetadata metadata) {
        if (base == null) {
            Table entry = HiveEntries.newTable(table, user.getUser());
            HiveEntries.point(entry, location, metadata);
            create(user, entry);
            return;
        }
        String expected = base.metadataFileLocation();
        Table seen = existingTable(user, table);
        // Other writers go by the table as it is, so the commit that changes the setting still obeys the old one
        if (!HiveEntries.lockSetting(seen, base).map(Boolean::parseBoolean).orElse(settings.locking())) {
            // The metastore compares and swaps by itself, since Hive 2.3.10 and 4.0
            point(seen, expected, location, metadata);
            alter(user, table, seen, pointsAt(expected));
            return;
        }
        try (HiveLock lock = lock(user, table)) {
            Table entry = existingTable(user, table);
            point(entry, expected, location, metadata);
            lock.checkHeld();
            alter(user, table, entry, Map.of());
        }
    }

    @Override
    public void dropTable(ConnectorIdentity user, SchemaTableName table) {
        drop(user, existingTable(user, table));
    }

    @Override
    public void renameTable(ConnectorIdentity user, SchemaTableName source, SchemaTableName target) {
        // The whole entry is written back, which would undo a commit that came between
        if (HiveEntries.parameter(existingTable(user, source), TableProperties.HIVE_LOCK_ENABLED)
                .map(Boolean::parseBoolean)
                .orElse(settings.locking())) {
            try (var _ = lock(user, source)) {
                rename(user, existingTable(user, source), target);
            }
        } else {
            rename(user, existingTable(user, source), target);
        }
    }

    @Override
    public List<String> metadataLocationsIn(ConnectorIdentity user, String schema, String folder) {
        List<String> names = listRelations(user, schema).stream()
                .map(relation -> relation.name().getTableName())
                .toList();
        return Lists.partition(names, BATCH_SIZE).stream()
                .map(batch -> new GetTablesRequest(schema)
                        .setTblNames(batch)
                        .setCatName(settings.catalogName().orElse(null)))
                .flatMap(
                        request -> connections
                                .find(
                                        user,
                                        client -> client.getTableObjectsByNameReq(request)
                                                .getTables())
                                .orElse(List.of())
                                .stream())
                .flatMap(entry -> HiveEntries.parameter(entry, HiveEntries.METADATA_LOCATION).stream())
                .filter(location -> Locations.contains(folder, location))
                .toList();
    }

    @Override
    public Optional<HiveTables> hiveTables(TableMetadataFiles files) {
        return Optional.of(new ThriftHiveTables(this, connections, settings, files));
    }

    @Override
    public Optional<MaterializedViewEntries> materializedViews() {
        return Optional.of(new HiveMaterializedViewEntries(this, settings.locking()));
    }

    @Override
    public void close() {
        connections.close();
    }

    HiveLock lock(ConnectorIdentity user, SchemaTableName name) {
        return HiveLock.acquire(connections, user, name, settings.maxLockWait());
    }

    /** The condition for {@link #alter} that an entry still points at this metadata file. */
    static Map<String, String> pointsAt(String location) {
        return Map.of("expected_parameter_key", HiveEntries.METADATA_LOCATION, "expected_parameter_value", location);
    }

    Optional<Table> find(ConnectorIdentity user, SchemaTableName name) {
        GetTableRequest request = new GetTableRequest(name.getSchemaName(), name.getTableName())
                .setCatName(settings.catalogName().orElse(null))
                .setCapabilities(new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES)));
        return connections
                .find(user, client -> client.getTableReq(request).getTable())
                .filter(entry -> nameOf(entry).equals(name));
    }

    void create(ConnectorIdentity user, Table entry) {
        CatalogErrors.checkLength("Table", entry.getTableName(), MAX_NAME_LENGTH);
        checkSchemaExists(user, entry.getDbName());
        entry.setCatName(settings.catalogName().orElse(null));
        try {
            connections.change(user, client -> client.createTable(entry));
        } catch (AlreadyExistsException _) {
            throw CatalogErrors.relationExists(nameOf(entry));
        } catch (InvalidObjectException | NoSuchObjectException e) {
            throw connections.failure(e);
        } catch (TException e) {
            throw new CommitStateUnknownException(connections.failure(e));
        }
    }

    void alter(ConnectorIdentity user, SchemaTableName name, Table entry, Map<String, String> conditions) {
        Map<String, String> context = new HashMap<>(conditions);
        // Else the metastore lists the table's folder to count its files
        context.put("DO_NOT_UPDATE_STATS", "true");
        try {
            connections.change(
                    user,
                    client -> client.alterTableWithEnvironmentContext(
                            settings.qualified(name.getSchemaName()),
                            name.getTableName(),
                            entry,
                            new EnvironmentContext(context)));
        } catch (InvalidOperationException e) {
            throw connections.failure(e);
        } catch (TException e) {
            if (e instanceof MetaException && String.valueOf(e.getMessage()).contains("The table has been modified")) {
                throw new CommitFailedException("Table %s has changed meanwhile", name);
            }
            throw new CommitStateUnknownException(connections.failure(e));
        }
    }

    void rename(ConnectorIdentity user, Table entry, SchemaTableName target) {
        CatalogErrors.checkLength("Table", target.getTableName(), MAX_NAME_LENGTH);
        checkSchemaExists(user, target.getSchemaName());
        if (find(user, target).isPresent()) {
            throw CatalogErrors.relationExists(target);
        }
        SchemaTableName source = nameOf(entry);
        alter(user, source, entry.setDbName(target.getSchemaName()).setTableName(target.getTableName()), Map.of());
    }

    void drop(ConnectorIdentity user, Table entry) {
        try {
            connections.change(
                    user,
                    client -> client.dropTable(settings.qualified(entry.getDbName()), entry.getTableName(), false));
        } catch (NoSuchObjectException _) {
            throw new TableNotFoundException(nameOf(entry));
        } catch (TException e) {
            throw connections.failure(e);
        }
    }

    private Optional<Table> findTable(ConnectorIdentity user, SchemaTableName name) {
        Optional<Table> entry = find(user, name)
                .filter(found -> !HiveEntries.isTrinoView(found) && !HiveEntries.isMaterializedView(found));
        if (entry.isPresent() && !HiveEntries.isIceberg(entry.get())) {

            throw new TrinoException(UNSUPPORTED_TABLE_TYPE, "Not an Iceberg table: " + name);
        }
        return entry;
    }

    private Table existingTable(ConnectorIdentity user, SchemaTableName name) {
        return findTable(user, name).orElseThrow(() -> new TableNotFoundException(name));
    }

    private void checkSchemaExists(ConnectorIdentity user, String schema) {
        if (loadSchema(user, schema).isEmpty()) {
            throw new SchemaNotFoundException(schema);
        }
    }

    private static void point(Table entry, String expected, String location, TableMetadata metadata) {
        if (!HiveEntries.parameter(entry, HiveEntries.METADATA_LOCATION).equals(Optional.of(expected))) {
            throw new CommitFailedException("Table %s has changed meanwhile", nameOf(entry));
        }
        HiveEntries.point(entry, location, metadata);
    }

    private static RelationType relationType(TableMeta entry) {
        if (MaterializedViewEntry.isMaterializedView(entry.getTableType(), entry.getComments())) {
            return RelationType.MATERIALIZED_VIEW;
        }
        return HiveEntries.VIEW_TYPE.equals(entry.getTableType()) ? RelationType.VIEW : RelationType.TABLE;
    }

    private static SchemaTableName nameOf(Table entry) {
        return new SchemaTableName(entry.getDbName(), entry.getTableName());
    }
}
