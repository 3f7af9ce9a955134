package io.serac.connector.catalog;

import static io.serac.error.SeracErrorCode.ICEBERG_UNSUPPORTED_VIEW_DIALECT;
import static io.trino.spi.StandardErrorCode.INVALID_VIEW_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.inject.Inject;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.Names;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.TableMetadataFiles;
import io.serac.catalog.ViewStore;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.ConnectorViewDefinition.ViewColumn;
import io.trino.spi.connector.RelationType;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.ViewNotFoundException;
import io.trino.spi.session.PropertyMetadata;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads and changes views, on the catalogs that can hold them. */
public final class Views {
    public static final List<PropertyMetadata<?>> PROPERTIES = List.of(
            PropertyMetadata.stringProperty(SeracCatalog.LOCATION, "The folder of the view's metadata", null, false));

    private final SeracCatalog catalog;
    private final Listings listings;

    @Inject
    public Views(SeracCatalog catalog, Listings listings) {
        this.catalog = catalog;
        this.listings = listings;
    }

    public Optional<ConnectorViewDefinition> get(ConnectorSession session, SchemaTableName name) {
        return listings.loadView(session, name);
    }

    /** True also for a view that Trino cannot read, so that it can be dropped. */
    public boolean exists(ConnectorSession session, SchemaTableName name) {
        return name.equals(ScansView.NAME) || exists(catalog, session, name);
    }

    static boolean exists(SeracCatalog catalog, ConnectorSession session, SchemaTableName name) {
        try {
            return catalog.views(name.getSchemaName())
                    .flatMap(views -> views.load(session, name))
                    .isPresent();
        } catch (TrinoException e) {
            if (TableMetadataFiles.isDamage(e)
                    || e.getErrorCode().equals(ICEBERG_UNSUPPORTED_VIEW_DIALECT.toErrorCode())) {
                return true;
            }
            throw e;
        }
    }

    public List<SchemaTableName> list(ConnectorSession session, Optional<String> schema) {
        return List.copyOf(Maps.filterValues(listings.relationTypes(session, schema), type -> type == RelationType.VIEW)
                .keySet());
    }

    public Map<SchemaTableName, ConnectorViewDefinition> getAll(ConnectorSession session, Optional<String> schema) {
        return ImmutableMap.copyOf(listings.loadAll(
                list(session, schema), name -> get(session, name).map(view -> Map.entry(name, view))));
    }

    /** Without a folder that was made up for the view, so that a copy of its definition gets one of its own. */
    public Map<String, Object> properties(ConnectorSession session, SchemaTableName name) {
        return catalog.views(name.getSchemaName())
                .filter(_ -> !name.equals(ScansView.NAME))
                .flatMap(views -> views.location(session, name))
                .filter(location -> !Names.isUniqueLocation(location))
                .map(location -> Map.<String, Object>of(SeracCatalog.LOCATION, location))
                .orElse(Map.of());
    }

    public void create(
            ConnectorSession session,
            SchemaTableName name,
            ConnectorViewDefinition definition,
            Map<String, Object> properties,
            boolean replace) {
        Optional<String> location = LocationProperty.read(properties, INVALID_VIEW_PROPERTY);
        CatalogErrors.changeView(
                name,
                () -> location.ifPresentOrElse(
                        folder -> store(name).createAt(session, name, definition, folder, replace),
                        () -> store(name).create(session, name, definition, replace)));
    }

    public void refresh(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition definition) {
        create(session, name, definition, Map.of(), true);
    }

    public void rename(ConnectorSession session, SchemaTableName source, SchemaTableName target) {
        store(target).rename(session, source, target);
    }

    public void drop(ConnectorSession session, SchemaTableName name) {
        store(name).drop(session, name);
    }

    public void setComment(ConnectorSession session, SchemaTableName name, Optional<String> comment) {
        ConnectorViewDefinition view = existing(session, name);
        updateComments(session, name, with(view, view.getColumns(), comment));
    }

    public void setColumnComment(
            ConnectorSession session, SchemaTableName name, String columnName, Optional<String> comment) {
        ConnectorViewDefinition view = existing(session, name);
        List<ViewColumn> columns = view.getColumns().stream()
                .map(column -> column.getName().equalsIgnoreCase(columnName)
                        ? new ViewColumn(column.getName(), column.getType(), comment)
                        : column)
                .toList();
        updateComments(session, name, with(view, columns, view.getComment()));
    }

    private void updateComments(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition definition) {
        CatalogErrors.changeView(name, () -> store(name).updateComments(session, name, definition));
    }

    private ConnectorViewDefinition existing(ConnectorSession session, SchemaTableName name) {
        return get(session, name).orElseThrow(() -> new ViewNotFoundException(name));
    }

    private ViewStore store(SchemaTableName name) {
        if (name.equals(ScansView.NAME)) {
            throw new TrinoException(NOT_SUPPORTED, "The view %s is built in, and cannot be changed".formatted(name));
        }
        return catalog.views(name.getSchemaName())
                .orElseThrow(
                        () -> new TrinoException(
                                NOT_SUPPORTED,
                                "This catalog cannot hold views. Those of type rest, hive_metastore, glue and jdbc (schema version V1) can"));
    }

    private static ConnectorViewDefinition with(
            ConnectorViewDefinition view, List<ViewColumn> columns, Optional<String> comment) {
        return new ConnectorViewDefinition(
                view.getOriginalSql(),
                view.getCatalog(),
                view.getSchema(),
                columns,
                comment,
                view.getOwner(),
                view.isRunAsInvoker(),
                view.getPath());
    }
}
