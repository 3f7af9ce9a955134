package io.serac.catalog.jdbc;

import static io.serac.error.SeracErrorCode.ICEBERG_INVALID_METADATA;

import io.airlift.log.Logger;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.IcebergViews;
import io.serac.catalog.Metastore;
import io.serac.catalog.Names;
import io.serac.catalog.Relation;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.ViewStore;
import io.serac.catalog.jdbc.CatalogRows.Row;
import io.serac.storage.Locations;
import io.serac.storage.StorageFactory;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.RelationType;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.security.ConnectorIdentity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/** Schemas and table pointers in a SQL database. A nested namespace is a schema with a dot in its name. */
public final class JdbcMetastore implements Metastore {
    private static final Logger log = Logger.get(JdbcMetastore.class);

    private final JdbcSettings settings;
    private final CatalogRows rows;

    public JdbcMetastore(JdbcSettings settings) {
        this.settings = settings;
        this.rows = new CatalogRows(settings);
    }

    /** Creates the database's tables now, for the other programs that share it. Queries try again if this fails. */
    public void prepare() {
        try {
            rows.database();
        } catch (TrinoException e) {
            log.warn("%s: %s", settings, e.getMessage());
        }
    }

    public Optional<ViewStore> views(IcebergViews views, StorageFactory storage) {
        return settings.holdsViews() ? Optional.of(new JdbcViews(this, rows, views, storage)) : Optional.empty();
    }

    @Override
    public List<String> listSchemas(ConnectorIdentity user) {
        return rows.schemas();
    }

    @Override
    public Optional<Map<String, String>> loadSchema(ConnectorIdentity user, String schema) {
        return rows.storedSchema(schema).map(stored -> {
            Map<String, String> properties = new HashMap<>(rows.properties(stored));
            properties.putIfAbsent(SeracCatalog.LOCATION, defaultLocation(stored));
            return properties;
        });
    }

    private String defaultLocation(String storedSchema) {
        return Locations.child(settings.warehouse(), Names.folderName(storedSchema));
    }

    @Override
    public void createSchema(ConnectorIdentity user, String schema, Map<String, String> properties) {
        if (rows.storedSchema(schema).isPresent() || !rows.insertSchema(schema, properties)) {
            throw CatalogErrors.schemaExists(schema);
        }
    }

    @Override
    public void dropSchema(ConnectorIdentity user, String schema) {
        String stored = rows.existingSchema(schema);
        if (!rows.list(stored).isEmpty()) {
            throw CatalogErrors.schemaNotEmpty(schema);
        }
        rows.deleteSchema(stored);
    }

    @Override
    public List<Relation> listRelations(ConnectorIdentity user, String schema) {
        return rows.storedSchema(schema).map(rows::list).orElse(List.of()).stream()
                .map(row -> new Relation(new SchemaTableName(schema, row.name()), row.type()))
                .toList();
    }

    @Override
    public String schemaLocation(ConnectorIdentity user, String schema) {
        String stored = rows.existingSchema(schema);
        return rows.properties(stored).getOrDefault(SeracCatalog.LOCATION, defaultLocation(stored));
    }

    @Override
    public Optional<String> metadataLocation(ConnectorIdentity user, SchemaTableName table) {
        Optional<String> location = rows.find(table, RelationType.TABLE).map(Row::metadataLocation);
        if (location.filter(String::isBlank).isPresent()) {
            throw new TrinoException(
                    ICEBERG_INVALID_METADATA, "The catalog holds no metadata location for table " + table);
        }
        return location;
    }

    @Override
    public void commit(
            ConnectorIdentity user,
            SchemaTableName table,
            @Nullable TableMetadata base,
            String location,
            TableMetadata metadata) {
        if (base == null) {
            rows.insert(table, RelationType.TABLE, location);
        } else if (!rows.swap(existing(table), base.metadataFileLocation(), location)) {
            throw new CommitFailedException("Table %s has changed meanwhile", table);
        }
    }

    @Override
    public void dropTable(ConnectorIdentity user, SchemaTableName table) {
        if (!rows.delete(existing(table))) {
            throw new TableNotFoundException(table);
        }
    }

    @Override
    public void renameTable(ConnectorIdentity user, SchemaTableName source, SchemaTableName target) {
        rows.rename(existing(source), target);
    }

    @Override
    public List<String> metadataLocationsIn(ConnectorIdentity user, String schema, String folder) {
        // Without the scheme, which engines spell differently
        return rows.withLocationLike(Locations.folder(folder).path()).stream()
                .filter(row -> row.type() == RelationType.TABLE)
                .map(Row::metadataLocation)
                .toList();
    }

    @Override
    public void close() {
        rows.close();
    }

    private Row existing(SchemaTableName table) {
        return rows.find(table, RelationType.TABLE).orElseThrow(() -> new TableNotFoundException(table));
    }
}
