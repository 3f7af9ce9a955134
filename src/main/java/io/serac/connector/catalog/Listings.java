package io.serac.connector.catalog;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.airlift.concurrent.Threads.daemonThreadsNamed;

import com.google.common.collect.Maps;
import com.google.inject.Inject;
import io.airlift.concurrent.MoreFutures;
import io.airlift.log.Logger;
import io.serac.catalog.IcebergMaterializedViews;
import io.serac.catalog.MaterializedView;
import io.serac.catalog.MaterializedViewDefinition;
import io.serac.catalog.Relation;
import io.serac.catalog.SeracCatalog;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.RelationColumnsMetadata;
import io.trino.spi.connector.RelationCommentMetadata;
import io.trino.spi.connector.RelationType;
import io.trino.spi.connector.SchemaTableName;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;

/** Lists relations with their columns or comments. It loads them in parallel, and leaves out one that is broken. */
public final class Listings implements AutoCloseable {
    private static final Logger log = Logger.get(Listings.class);

    private final SeracCatalog catalog;
    private final Schemas schemas;
    private final ScansView scansView;
    private final ThreadPoolExecutor loaders;

    @Inject
    public Listings(SeracCatalog catalog, Schemas schemas, ScansView scansView, CatalogConfig config) {
        this.catalog = catalog;
        this.schemas = schemas;
        this.scansView = scansView;
        int threads = config.getListingThreads();
        this.loaders = new ThreadPoolExecutor(
                threads,
                threads,
                30,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                daemonThreadsNamed("serac-listing-%s"));
        loaders.allowCoreThreadTimeOut(true);
    }

    /** Tables and views. */
    public List<SchemaTableName> listTables(ConnectorSession session, Optional<String> schema) {
        return List.copyOf(relationTypes(session, schema).keySet());
    }

    public Map<SchemaTableName, RelationType> relationTypes(ConnectorSession session, Optional<String> schema) {
        List<List<Relation>> bySchema = schema.isPresent()
                ? List.of(catalog.listRelations(session, schema.get()))
                : loadAll(schemas.list(session), name -> Optional.of(catalog.listRelations(session, name)));
        Map<SchemaTableName, RelationType> types = new LinkedHashMap<>();
        bySchema.forEach(relations -> relations.forEach(relation -> types.put(relation.name(), relation.type())));
        markMaterializedViews(session, types);
        if (schema.map(ScansView.NAME.getSchemaName()::equals).orElse(true)) {
            types.put(ScansView.NAME, RelationType.VIEW);
        }
        return types;
    }

    public List<SchemaTableName> listMaterializedViews(ConnectorSession session, Optional<String> schema) {
        return List.copyOf(Maps.filterValues(relationTypes(session, schema), RelationType.MATERIALIZED_VIEW::equals)
                .keySet());
    }

    public List<MaterializedView> materializedViews(ConnectorSession session, Optional<String> schema) {
        return loadAll(listMaterializedViews(session, schema), name -> loadMaterializedView(session, name));
    }

    /** Those of the tables that exist, and that the catalog and the storage let the session's user open. */
    public Set<SchemaTableName> loadable(ConnectorSession session, Set<SchemaTableName> tables) {
        return Set.copyOf(
                loadAll(tables, name -> catalog.loadTable(session, name).map(_ -> name)));
    }

    public Iterator<RelationColumnsMetadata> streamColumns(
            ConnectorSession session,
            Optional<String> schema,
            UnaryOperator<Set<SchemaTableName>> filter,
            Function<TableMetadata, List<ColumnMetadata>> columns) {
        return describe(
                session,
                schema,
                filter,
                (name, table) -> RelationColumnsMetadata.forTable(name, columns.apply(table)),
                (name, view) -> RelationColumnsMetadata.forView(name, view.getColumns()),
                (name, view) -> RelationColumnsMetadata.forMaterializedView(name, view.trinoColumns()),
                RelationColumnsMetadata::forRedirectedTable);
    }

    public Iterator<RelationCommentMetadata> streamComments(
            ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter) {
        return describe(
                session,
                schema,
                filter,
                (name, table) -> RelationCommentMetadata.forRelation(
                        name, Optional.ofNullable(table.properties().get("comment"))),
                (name, view) -> RelationCommentMetadata.forRelation(name, view.getComment()),
                (name, view) -> RelationCommentMetadata.forRelation(name, view.comment()),
                RelationCommentMetadata::forRedirectedTable);
    }

    @Override
    public void close() {
        loaders.shutdownNow();
    }

    Optional<ConnectorViewDefinition> loadView(ConnectorSession session, SchemaTableName name) {
        return name.equals(ScansView.NAME)
                ? Optional.of(scansView.definition())
                : catalog.views(name.getSchemaName()).flatMap(views -> views.load(session, name));
    }

    /** What the loader gives for each name. A name on which it fails is logged and left out. */
    <N, T> List<T> loadAll(Collection<N> names, Function<N, Optional<T>> loader) {
        List<Future<Optional<T>>> loads = names.stream()
                .map(name -> loaders.submit(() -> {
                    try {
                        return loader.apply(name);
                    } catch (RuntimeException e) {
                        log.warn("Leaving %s out of a listing: %s", name, e.getMessage());
                        return Optional.<T>empty();
                    }
                }))
                .toList();
        try {
            return loads.stream()
                    .flatMap(load -> MoreFutures.getFutureValue(load).stream())
                    .toList();
        } finally {
            loads.forEach(load -> load.cancel(false));
        }
    }

    private Optional<MaterializedView> loadMaterializedView(ConnectorSession session, SchemaTableName name) {
        return catalog.materializedViews(name.getSchemaName()).flatMap(store -> store.load(session, name));
    }

    /** REST and JDBC catalogs list one as a view and a table. A storage table that no view names stays listed. */
    private void markMaterializedViews(ConnectorSession session, Map<SchemaTableName, RelationType> types) {
        Set<String> withStorage = types.keySet().stream()
                .filter(IcebergMaterializedViews::isStorageName)
                .map(SchemaTableName::getSchemaName)
                .collect(toImmutableSet());
        List<SchemaTableName> candidates = types.keySet().stream()
                .filter(name -> types.get(name) == RelationType.VIEW && withStorage.contains(name.getSchemaName()))
                .toList();
        for (MaterializedView view : loadAll(candidates, name -> loadMaterializedView(session, name))) {
            types.put(view.name(), RelationType.MATERIALIZED_VIEW);
            types.remove(view.storage());
        }
    }

    private <T> Iterator<T> describe(
            ConnectorSession session,
            Optional<String> schema,
            UnaryOperator<Set<SchemaTableName>> filter,
            BiFunction<SchemaTableName, TableMetadata, T> ofTable,
            BiFunction<SchemaTableName, ConnectorViewDefinition, T> ofView,
            BiFunction<SchemaTableName, MaterializedViewDefinition, T> ofMaterializedView,
            Function<SchemaTableName, T> ofRedirected) {
        Map<SchemaTableName, RelationType> types = relationTypes(session, schema);
        Function<SchemaTableName, Optional<T>> loader = name -> {
            if (types.get(name) == RelationType.MATERIALIZED_VIEW) {
                return loadMaterializedView(session, name)
                        .map(view -> ofMaterializedView.apply(name, view.definition()));
            }
            if (types.get(name) == RelationType.VIEW) {
                return loadView(session, name).map(view -> ofView.apply(name, view));
            }
            try {
                return catalog.loadTable(session, name).map(table -> ofTable.apply(name, table.metadata()));
            } catch (TrinoException e) {
                if (!Redirections.isOtherFormat(e)) {
                    throw e;
                }
                return Redirections.isOn(session) ? Optional.of(ofRedirected.apply(name)) : Optional.empty();
            }
        };
        return loadAll(filter.apply(types.keySet()), loader).iterator();
    }
}
