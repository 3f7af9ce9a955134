package io.serac.catalog;

import io.airlift.log.Logger;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import java.util.Optional;

/**
 * A materialized view as the catalog showed it.
 *
 * @param storage the name under which {@link SeracCatalog#loadTable} gives the table that holds its rows
 */
public record MaterializedView(
        SchemaTableName name, MaterializedViewDefinition definition, Optional<String> owner, SchemaTableName storage) {
    private static final Logger log = Logger.get(MaterializedView.class);

    public ConnectorMaterializedViewDefinition toTrino(String catalogName) {
        return new ConnectorMaterializedViewDefinition(
                definition.originalSql(),
                Optional.of(new CatalogSchemaTableName(catalogName, storage)),
                definition.catalog(),
                definition.schema(),
                definition.trinoColumns(),
                definition.gracePeriod(),
                definition.whenStaleBehavior(),
                definition.comment(),
                owner,
                definition.path());
    }

    /** For storage that has an entry of its own, once no view names it. After a failure it is an ordinary table. */
    void dropStorageTable(SeracCatalog catalog, ConnectorSession session) {
        try {
            catalog.dropTable(session, storage);
        } catch (TrinoException e) {
            log.warn("Cannot drop %s, the storage table of materialized view %s: %s", storage, name, e.getMessage());
        }
    }
}
