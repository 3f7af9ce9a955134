package io.serac.connector.read;

import com.google.inject.Inject;
import io.serac.catalog.LoadedTable;
import io.serac.catalog.MaterializedView;
import io.serac.catalog.SeracCatalog;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The tables of one transaction. The catalog is asked once for each, so that a query sees one version of it. */
public final class TransactionTables {
    private final SeracCatalog catalog;
    private final Map<Key, LoadedTable> tables = new ConcurrentHashMap<>();
    private final Map<Key, MaterializedView> materializedViews = new ConcurrentHashMap<>();

    /** A view's owner may be allowed what the query's user is not. */
    private record Key(String user, SchemaTableName name) {}

    @Inject
    TransactionTables(SeracCatalog catalog) {
        this.catalog = catalog;
    }

    public Optional<LoadedTable> load(ConnectorSession session, SchemaTableName name) {
        Key key = new Key(session.getUser(), name);
        return Optional.ofNullable(tables.get(key))
                .or(() -> catalog.loadTable(session, name).map(table -> tables.computeIfAbsent(key, _ -> table)));
    }

    Optional<MaterializedView> loadMaterializedView(ConnectorSession session, SchemaTableName name) {
        Key key = new Key(session.getUser(), name);
        return Optional.ofNullable(materializedViews.get(key))
                .or(() -> catalog.materializedViews(name.getSchemaName())
                        .flatMap(store -> store.load(session, name))
                        .map(view -> materializedViews.computeIfAbsent(key, _ -> view)));
    }
}
