package io.serac.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.trino.spi.connector.CatalogSchemaName;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition.WhenStaleBehavior;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.ConnectorViewDefinition.ViewColumn;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What CREATE MATERIALIZED VIEW says. Its JSON is the bundled connector's, so the components' names are fixed. */
public record MaterializedViewDefinition(
        String originalSql,
        Optional<String> catalog,
        Optional<String> schema,
        List<ViewColumn> columns,
        Optional<Duration> gracePeriod,
        Optional<WhenStaleBehavior> whenStaleBehavior,
        Optional<String> comment,
        List<CatalogSchemaName> path) {
    public MaterializedViewDefinition {
        requireNonNull(originalSql, "originalSql is null");
        columns = List.copyOf(columns);
        // Older releases of Trino stored no path
        path = List.copyOf(requireNonNullElse(path, List.of()));
    }

    public static MaterializedViewDefinition of(ConnectorMaterializedViewDefinition view) {
        return new MaterializedViewDefinition(
                view.getOriginalSql(),
                view.getCatalog(),
                view.getSchema(),
                view.getColumns().stream()
                        .map(column -> new ViewColumn(column.getName(), column.getType(), column.getComment()))
                        .toList(),
                view.getGracePeriod(),
                view.getWhenStaleBehavior(),
                view.getComment(),
                view.getPath());
    }

    /** Differs between any two views whose queries may give different rows from the same tables. */
    public static String fingerprint(ConnectorViewDefinition view) {
        Hasher hasher = Hashing.sha256().newHasher();
        List.of(
                        view.getOriginalSql(),
                        view.getCatalog().orElse(""),
                        view.getSchema().orElse(""))
                .forEach(text -> hasher.putString(text, UTF_8).putByte((byte) 0));
        view.getPath().forEach(schema -> hasher.putString(schema + "\0", UTF_8));
        view.getColumns()
                .forEach(column -> hasher.putString(
                        column.getName() + "\0" + column.getType().getId() + "\0", UTF_8));
        return hasher.hash().toString();
    }

    public String fingerprint() {
        return fingerprint(asView(Optional.empty()));
    }

    /** The plain view of the same query. */
    public ConnectorViewDefinition asView(Optional<String> owner) {
        return new ConnectorViewDefinition(originalSql, catalog, schema, columns, comment, owner, false, path);
    }

    public List<ConnectorMaterializedViewDefinition.Column> trinoColumns() {
        return columns.stream()
                .map(column -> new ConnectorMaterializedViewDefinition.Column(
                        column.getName(), column.getType(), column.getComment()))
                .toList();
    }

    MaterializedViewDefinition withColumnComment(String name, Optional<String> text) {
        List<ViewColumn> changed = columns.stream()
                .map(column -> column.getName().equalsIgnoreCase(name)
                        ? new ViewColumn(column.getName(), column.getType(), text)
                        : column)
                .toList();
        return new MaterializedViewDefinition(
                originalSql, catalog, schema, changed, gracePeriod, whenStaleBehavior, comment, path);
    }
}
