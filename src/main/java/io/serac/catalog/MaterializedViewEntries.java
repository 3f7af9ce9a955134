package io.serac.catalog;

import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.ConnectorIdentity;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The entries of materialized views in a metastore of Hive's kind. Failures are reported as {@link CommitOutcome} asks. */
public interface MaterializedViewEntries {
    /** Empty when there is no such entry, or it is not a materialized view's. */
    Optional<MaterializedViewEntry> find(ConnectorIdentity user, SchemaTableName name);

    void create(ConnectorIdentity user, SchemaTableName name, MaterializedViewEntry entry);

    /** Changes the latest entry. Throws {@code CommitFailedException} rather than undo a commit that came between. */
    void update(ConnectorIdentity user, SchemaTableName name, UnaryOperator<MaterializedViewEntry> change);

    void rename(ConnectorIdentity user, SchemaTableName source, SchemaTableName target);

    /** Deletes no file. */
    void drop(ConnectorIdentity user, SchemaTableName name);
}
