package io.serac.catalog;

import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An Iceberg catalog. Names are Trino's, in lower case; a stored name in mixed case answers to them. Nothing here
 * remembers a table's pointer, so every call sees the latest commit.
 *
 * <p>A commit through a table or transaction from here throws Iceberg's {@code CommitFailedException} when it lost a
 * race, and {@code CommitStateUnknownException} when it may have happened, after which no file may be deleted.
 */
public interface SeracCatalog extends AutoCloseable {
    /** The schema property that holds the folder for new tables. */
    String LOCATION = "location";

    List<String> listSchemas(ConnectorSession session);

    /** The schema's properties; empty when there is no such schema. */
    Optional<Map<String, String>> loadSchema(ConnectorSession session, String schema);

    void createSchema(ConnectorSession session, String schema, Map<String, String> properties);

    /** Refuses a schema that is not empty. */
    void dropSchema(ConnectorSession session, String schema);

    /** Empty when there is no such schema. */
    List<Relation> listRelations(ConnectorSession session, String schema);

    /** Empty when there is no such table, or the name is a view's. */
    Optional<LoadedTable> loadTable(ConnectorSession session, SchemaTableName name);

    /** The table appears when it is committed. */
    PendingTable newCreateTable(ConnectorSession session, SchemaTableName name, TableDefinition definition);

    /** As {@link #newCreateTable}, but an existing table is replaced and keeps its history and location. */
    PendingTable newReplaceTable(ConnectorSession session, SchemaTableName name, TableDefinition definition);

    /** Removes the table and deletes the files that are its alone. Works on a table with damaged metadata too. */
    void dropTable(ConnectorSession session, SchemaTableName name);

    /** Fails as {@link #dropTable} would for a reason that can be known beforehand, and changes nothing. */
    default void checkCanDrop(ConnectorSession session, SchemaTableName name) {
        LoadedTable.unlessDamaged(name, () -> loadTable(session, name));
    }

    /** Present for a copy, whose paths lead to the original's files, and for a table with a second name here. */
    Optional<String> whyFilesAreShared(ConnectorSession session, LoadedTable table);

    void renameTable(ConnectorSession session, SchemaTableName source, SchemaTableName target);

    /** Gives a name to an existing metadata file, after checking that it can be read. */
    void registerTable(ConnectorSession session, SchemaTableName name, String metadataLocation);

    /** Removes the name and keeps every file. */
    void unregisterTable(ConnectorSession session, SchemaTableName name);

    /** Empty when the schema cannot hold views. */
    Optional<ViewStore> views(String schema);

    /** Empty when the schema cannot have an owner. */
    default Optional<SchemaOwners> schemaOwners(String schema) {
        return Optional.empty();
    }

    /** Empty for a catalog that holds only Iceberg tables. */
    default Optional<HiveTables> hiveTables() {
        return Optional.empty();
    }

    /** Empty when the schema cannot hold views. */
    default Optional<MaterializedViewStore> materializedViews(String schema) {
        return Optional.empty();
    }

    @Override
    void close();
}
