package io.serac.catalog;

import static io.trino.spi.StandardErrorCode.UNSUPPORTED_TABLE_TYPE;
import static java.util.Locale.ENGLISH;

import io.airlift.log.Logger;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.RelationType;
import io.trino.spi.connector.SchemaTableName;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Looks through a whole catalog, for the tables that may use another's folders. */
public final class CatalogTables {
    private static final Logger log = Logger.get(CatalogTables.class);

    private CatalogTables() {}

    /** Every table but the named one that the user can load. */
    public static Stream<LoadedTable> except(SeracCatalog catalog, ConnectorSession session, SchemaTableName excluded) {
        return catalog.listSchemas(session).stream()
                .map(schema -> schema.toLowerCase(ENGLISH))
                .filter(schema -> !schema.isEmpty())
                .distinct()
                .flatMap(schema -> unlessUnreadable(schema, () -> catalog.listRelations(session, schema).stream()))
                .filter(relation -> relation.type() != RelationType.VIEW)
                .map(relation -> relation.type() == RelationType.TABLE
                        ? relation.name()
                        : MetastoreMaterializedViews.storageOf(relation.name()))
                .filter(table -> !table.equals(excluded))
                .flatMap(table -> unlessUnreadable(table, () -> catalog.loadTable(session, table).stream()));
    }

    private static <T> Stream<T> unlessUnreadable(Object name, Supplier<Stream<T>> read) {
        try {
            return read.get();
        } catch (TrinoException e) {
            if (!e.getErrorCode().equals(UNSUPPORTED_TABLE_TYPE.toErrorCode())) {
                log.warn("Cannot see which folders %s uses: %s", name, e.getMessage());
            }
            return Stream.empty();
        }
    }
}
