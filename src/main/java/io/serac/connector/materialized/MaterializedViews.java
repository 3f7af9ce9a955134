package io.serac.connector.materialized;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.spi.StandardErrorCode.ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.INVALID_MATERIALIZED_VIEW_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import io.airlift.slice.Slice;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.LoadedTable;
import io.serac.catalog.MaterializedView;
import io.serac.catalog.MaterializedViewDefinition;
import io.serac.catalog.MaterializedViewStore;
import io.serac.catalog.PendingTable;
import io.serac.catalog.TableDefinition;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.read.TableResolver;
import io.serac.connector.write.TableSettings;
import io.serac.connector.write.TableWrites;
import io.serac.write.ddl.Partitioning;
import io.trino.spi.RefreshType;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition;
import io.trino.spi.connector.ConnectorOutputMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.MaterializedViewFreshness;
import io.trino.spi.connector.MaterializedViewNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.session.PropertyMetadata;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The statements on materialized views. One instance serves one transaction. */
public final class MaterializedViews {
    private static final String STORAGE_SCHEMA = "storage_schema";

    private final MaterializedViewServices services;
    private final TableResolver tables;
    private final TableWrites writes;

    // A refresh is alone in its transaction, so these are its view and the views that its query goes through
    private final Map<SchemaTableName, MaterializedView> resolved = new ConcurrentHashMap<>();
    private final Map<SchemaTableName, ConnectorViewDefinition> resolvedPlainViews = new ConcurrentHashMap<>();
    private volatile @Nullable MaterializedViewRefresh refresh;

    /** The tables and the writes are the transaction's own. */
    public MaterializedViews(MaterializedViewServices services, TableResolver tables, TableWrites writes) {
        this.services = services;
        this.tables = tables;
        this.writes = writes;
    }

    public static List<PropertyMetadata<?>> properties(List<PropertyMetadata<?>> ofTables) {
        return ImmutableList.<PropertyMetadata<?>>builder()
                .addAll(ofTables)
                .add(PropertyMetadata.stringProperty(
                        STORAGE_SCHEMA, "The schema of the storage table, which must be the view's", null, true))
                .build();
    }

    public Optional<ConnectorMaterializedViewDefinition> get(ConnectorSession session, SchemaTableName name) {
        Optional<MaterializedView> view = tables.findMaterializedView(session, name);
        view.ifPresent(found -> resolved.put(name, found));
        return view.map(this::toTrino);
    }

    /** To be told of each plain view that the engine resolves. */
    public void noteView(SchemaTableName name, ConnectorViewDefinition definition) {
        resolvedPlainViews.put(name, definition);
    }

    public Map<SchemaTableName, ConnectorMaterializedViewDefinition> getAll(
            ConnectorSession session, Optional<String> schema) {
        return services.listings().materializedViews(session, schema).stream()
                .collect(toImmutableMap(MaterializedView::name, this::toTrino));
    }

    public Map<String, Object> getProperties(ConnectorSession session, SchemaTableName name) {
        return tables.find(session, existing(session, name).storage())
                .map(storage -> services.settings().show(storage.metadata()))
                .orElse(Map.of());
    }

    public MaterializedViewFreshness getFreshness(
            ConnectorSession session, SchemaTableName name, boolean considerGracePeriod) {
        return tables.findMaterializedView(session, name)
                .map(view -> new FreshnessCheck(session, tables, services.views()).of(view, considerGracePeriod))
                .orElse(FreshnessCheck.NEVER_REFRESHED);
    }

    public void create(
            ConnectorSession session,
            SchemaTableName name,
            ConnectorMaterializedViewDefinition view,
            Map<String, Object> properties,
            boolean replace,
            boolean ignoreExisting) {
        MaterializedViewStore store = store(name);
        Optional<MaterializedView> existing = tables.findMaterializedView(session, name);
        if (existing.isPresent() && !replace) {
            if (ignoreExisting) {
                return;
            }
            throw new TrinoException(ALREADY_EXISTS, "Materialized view already exists: " + name);
        }
        if (existing.isEmpty()
                && (tables.isTable(session, name) || services.views().exists(session, name))) {
            throw CatalogErrors.relationExists(name);
        }
        checkStorageSchema(
                existing.map(MaterializedView::storage).orElse(name),
                Optional.ofNullable(properties.get(STORAGE_SCHEMA)));

        MaterializedViewDefinition definition = MaterializedViewDefinition.of(view);
        TableDefinition storage = writes.define(
                session,
                new ConnectorTableMetadata(
                        name,
                        new StorageColumns(services.types())
                                .of(definition, TableSettings.strings(properties.get(Partitioning.PROPERTY))),
                        properties),
                existing.flatMap(old -> tables.find(session, old.storage())).map(LoadedTable::metadata));
        Consumer<PendingTable> commit = table -> writes.commitEmpty(session, table);
        CatalogErrors.changeView(
                name,
                () -> existing.ifPresentOrElse(
                        old -> store.replace(session, old, definition, storage, commit),
                        () -> store.create(session, name, definition, storage, commit)));
    }

    public void setProperties(
            ConnectorSession session, SchemaTableName name, Map<String, Optional<Object>> properties) {
        SchemaTableName storage = existing(session, name).storage();
        checkStorageSchema(storage, properties.getOrDefault(STORAGE_SCHEMA, Optional.empty()));
        ConnectorTableHandle table = tables.getTableHandle(session, storage, Optional.empty(), Optional.empty());
        if (table == null) {
            throw new TableNotFoundException(storage);
        }
        services.alterations().setTableProperties(session, table, properties);
    }

    public void setColumnComment(
            ConnectorSession session, SchemaTableName name, String column, Optional<String> comment) {
        CatalogErrors.changeView(name, () -> store(name).setColumnComment(session, name, column, comment));
    }

    public void rename(ConnectorSession session, SchemaTableName source, SchemaTableName target) {
        if (!source.getSchemaName().equals(target.getSchemaName())) {
            throw new TrinoException(NOT_SUPPORTED, "Materialized View rename across schemas is not supported");
        }
        CatalogErrors.changeView(source, () -> store(source).rename(session, source, target));
    }

    public void drop(ConnectorSession session, SchemaTableName name) {
        CatalogErrors.changeView(name, () -> store(name).drop(session, existing(session, name)));
    }

    public ConnectorInsertTableHandle beginRefresh(
            ConnectorSession session,
            ConnectorTableHandle storageHandle,
            List<ConnectorTableHandle> sources,
            boolean hasForeignTables,
            RefreshType type) {
        SeracTableHandle storage = SeracTableHandle.from(storageHandle);
        MaterializedView view = resolved.values().stream()
                .filter(candidate -> candidate.storage().equals(storage.name()))
                .findFirst()
                .orElseThrow();
        Map<SchemaTableName, ConnectorViewDefinition> usedViews = new HashMap<>(resolvedPlainViews);
        usedViews.putAll(
                Maps.transformValues(resolved, inner -> inner.definition().asView(inner.owner())));
        usedViews.remove(view.name());
        MaterializedViewRefresh started = new MaterializedViewRefresh(
                services,
                writes,
                session,
                view,
                storage,
                sources.stream().map(SeracTableHandle::from).toList(),
                usedViews,
                type == RefreshType.INCREMENTAL && !hasForeignTables);
        refresh = started;
        return started.begin();
    }

    public Optional<ConnectorOutputMetadata> finishRefresh(
            Collection<Slice> fragments,
            boolean hasForeignTables,
            boolean hasTableFunctions,
            boolean isNonDeterministic) {
        return requireNonNull(refresh, "No view is being refreshed")
                .finish(fragments, hasForeignTables, hasTableFunctions, isNonDeterministic);
    }

    public void cleanupQuery(ConnectorSession session) {
        services.incrementalScans().forget(session);
    }

    private ConnectorMaterializedViewDefinition toTrino(MaterializedView view) {
        return view.toTrino(services.catalogName().toString());
    }

    private MaterializedView existing(ConnectorSession session, SchemaTableName name) {
        return tables.findMaterializedView(session, name)
                .orElseThrow(() -> new MaterializedViewNotFoundException(name));
    }

    private MaterializedViewStore store(SchemaTableName name) {
        return services.catalog()
                .materializedViews(name.getSchemaName())
                .orElseThrow(() -> new TrinoException(
                        NOT_SUPPORTED, "This catalog cannot hold views, and so no materialized views either"));
    }

    private static void checkStorageSchema(SchemaTableName storage, Optional<Object> given) {
        if (given.isPresent()
                && !storage.getSchemaName().equalsIgnoreCase(given.get().toString())) {
            throw new TrinoException(
                    INVALID_MATERIALIZED_VIEW_PROPERTY,
                    "%s cannot be '%s': Serac hides a materialized view's storage in the view's own schema"
                            .formatted(STORAGE_SCHEMA, given.get()));
        }
    }
}
