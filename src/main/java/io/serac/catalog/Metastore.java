package io.serac.catalog;

import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.ConnectorIdentity;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A service that stores schemas, and for each table the location of its current metadata file. */
public interface Metastore extends PointerStore, AutoCloseable {
    List<String> listSchemas(ConnectorIdentity user);

    Optional<Map<String, String>> loadSchema(ConnectorIdentity user, String schema);

    void createSchema(ConnectorIdentity user, String schema, Map<String, String> properties);

    /** Refuses a schema that is not empty. */
    void dropSchema(ConnectorIdentity user, String schema);

    List<Relation> listRelations(ConnectorIdentity user, String schema);

    /** The folder in which a schema's new tables go. Throws when there is no such schema. */
    String schemaLocation(ConnectorIdentity user, String schema);

    /** Deletes no file. */
    void dropTable(ConnectorIdentity user, SchemaTableName table);

    void renameTable(ConnectorIdentity user, SchemaTableName source, SchemaTableName target);

    /** Empty when schemas have no owners here. */
    default Optional<SchemaOwners> schemaOwners() {
        return Optional.empty();
    }

    /** Empty for a metastore that holds only Iceberg tables. */
    default Optional<HiveTables> hiveTables(TableMetadataFiles files) {
        return Optional.empty();
    }

    /** Present if materialized views are stored here in the bundled connector's form. */
    default Optional<MaterializedViewEntries> materializedViews() {
        return Optional.empty();
    }

    @Override
    void close();
}
