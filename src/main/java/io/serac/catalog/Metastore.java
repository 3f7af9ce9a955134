package io.serac.catalog;

import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.ConnectorIdentity;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** A service that stores schemas, and for each table the location of its current metadata file. */
public interface Metastore extends AutoCloseable {
    List<String> listSchemas(ConnectorIdentity user);

    Optional<Map<String, String>> loadSchema(ConnectorIdentity user, String schema);

    void createSchema(ConnectorIdentity user, String schema, Map<String, String> properties);

    /** Refuses a schema that is not empty. */
    void dropSchema(ConnectorIdentity user, String schema);

    List<Relation> listRelations(ConnectorIdentity user, String schema);

    /** The folder in which a schema's new tables go. Throws when there is no such schema. */
    String schemaLocation(ConnectorIdentity user, String schema);

    /** Empty when there is no such table, or the name is a view's. */
    Optional<String> metadataLocation(ConnectorIdentity user, SchemaTableName table);

    /**
     * Points the table at a metadata file, and reports failures as {@link CommitOutcome} asks.
     *
     * @param base what the table must point at now; null to create the table
     */
    void commit(
            ConnectorIdentity user,
            SchemaTableName table,
            @Nullable TableMetadata base,
            String location,
            TableMetadata metadata);

    /** Deletes no file. */
    void dropTable(ConnectorIdentity user, SchemaTableName table);

    void renameTable(ConnectorIdentity user, SchemaTableName source, SchemaTableName target);

    /** The metadata files in a folder that tables point at. A metastore that cannot search looks in the one schema. */
    List<String> metadataLocationsIn(ConnectorIdentity user, String schema, String folder);

    @Override
    void close();
}
