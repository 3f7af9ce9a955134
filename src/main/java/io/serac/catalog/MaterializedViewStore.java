package io.serac.catalog;

import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The materialized views of a catalog. The session's user owns those that it creates or replaces. A change fails as
 * {@link CommitOutcome#send} does.
 */
public interface MaterializedViewStore {
    /** Empty when there is no such materialized view, or the name is a table's or a plain view's. */
    Optional<MaterializedView> load(ConnectorSession session, SchemaTableName name);

    /** @param commit commits the storage table, without rows */
    void create(
            ConnectorSession session,
            SchemaTableName name,
            MaterializedViewDefinition definition,
            TableDefinition storage,
            Consumer<PendingTable> commit);

    /** The storage table keeps its history and location, and loses its rows no later than the view changes. */
    void replace(
            ConnectorSession session,
            MaterializedView view,
            MaterializedViewDefinition definition,
            TableDefinition storage,
            Consumer<PendingTable> commit);

    void setColumnComment(ConnectorSession session, SchemaTableName name, String column, Optional<String> comment);

    /** Within one schema. */
    void rename(ConnectorSession session, SchemaTableName source, SchemaTableName target);

    /** Removes the view, and then its storage as {@link SeracCatalog#dropTable} does. */
    void drop(ConnectorSession session, MaterializedView view);
}
