package io.serac.catalog;

import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.ConnectorIdentity;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The part of a {@link Metastore} that a commit needs: the location of each table's current metadata file. */
public interface PointerStore {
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

    /** The metadata files in a folder that tables point at. A metastore that cannot search looks in the one schema. */
    List<String> metadataLocationsIn(ConnectorIdentity user, String schema, String folder);
}
