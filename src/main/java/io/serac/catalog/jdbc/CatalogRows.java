package io.serac.catalog.jdbc;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.serac.error.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.Names;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.RelationType;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.exceptions.CommitStateUnknownException;

/** The rows of one catalog in {@code iceberg_tables} and {@code iceberg_namespace_properties}. */
final class CatalogRows implements AutoCloseable {
    private static final int MAX_NAME_LENGTH = 255;
    private static final String KEY = " WHERE catalog_name = ? AND table_namespace = ? AND table_name = ?";
    // A schema exists while it has a row, so each is given this one
    private static final String EXISTS = "exists";

    private final JdbcSettings settings;
    private final String catalog;
    private final String select;
    private final JdbcConnections connections;
    private volatile boolean prepared;

    CatalogRows(JdbcSettings settings) {
        this.settings = settings;
        this.catalog = settings.catalogName();
        this.select = "SELECT table_namespace, table_name, metadata_location, %s FROM iceberg_tables"
                .formatted(settings.holdsViews() ? "iceberg_type" : "'TABLE'");
        this.connections = new JdbcConnections(settings);
    }

    /** Names as they are stored. */
    record Row(String schema, String name, String metadataLocation, RelationType type) {}

    List<String> schemas() {
        return firstColumn(database()
                .query(
                        "SELECT table_namespace FROM iceberg_tables WHERE catalog_name = ? UNION SELECT namespace FROM iceberg_namespace_properties WHERE catalog_name = ?",
                        catalog,
                        catalog));
    }

    Optional<String> storedSchema(String schema) {
        return Names.match(schema, schemas());
    }

    String existingSchema(String schema) {
        return storedSchema(schema).orElseThrow(() -> new SchemaNotFoundException(schema));
    }

    Map<String, String> properties(String storedSchema) {
        return database()
                .query(
                        "SELECT property_key, property_value FROM iceberg_namespace_properties WHERE catalog_name = ? AND namespace = ?",
                        catalog,
                        storedSchema)
                .stream()
                .filter(row -> !row.getFirst().equals(EXISTS))
                .collect(toImmutableMap(List::getFirst, List::getLast));
    }

    boolean insertSchema(String schema, Map<String, String> properties) {
        CatalogErrors.checkLength("Schema", schema, MAX_NAME_LENGTH);
        List<String> values = new ArrayList<>(List.of(catalog, schema, EXISTS, "true"));
        properties.forEach((key, value) -> values.addAll(List.of(catalog, schema, key, value)));
        String sql =
                "INSERT INTO iceberg_namespace_properties (catalog_name, namespace, property_key, property_value) VALUES "
                        + String.join(", ", Collections.nCopies(properties.size() + 1, "(?, ?, ?, ?)"));
        return database().update(sql, values.toArray(String[]::new)) > 0;
    }

    void deleteSchema(String storedSchema) {
        database()
                .update(
                        "DELETE FROM iceberg_namespace_properties WHERE catalog_name = ? AND namespace = ?",
                        catalog,
                        storedSchema);
    }

    List<Row> list(String storedSchema) {
        return rows(" WHERE catalog_name = ? AND table_namespace = ?", catalog, storedSchema);
    }

    Optional<Row> find(SchemaTableName name, RelationType type) {
        return find(name).filter(row -> row.type() == type);
    }

    /** The tables of every catalog in the database whose metadata file has the text in its location. */
    List<Row> withLocationLike(String text) {
        return rows(" WHERE metadata_location LIKE ? ESCAPE '!'", "%" + text.replaceAll("[!%_]", "!$0") + "%");
    }

    void insert(SchemaTableName name, RelationType type, String location) {
        String schema = checkFree(name);
        String sql = settings.holdsViews()
                ? "INSERT INTO iceberg_tables (catalog_name, table_namespace, table_name, metadata_location, iceberg_type) VALUES (?, ?, ?, ?, '%s')"
                        .formatted(type)
                : "INSERT INTO iceberg_tables (catalog_name, table_namespace, table_name, metadata_location) VALUES (?, ?, ?, ?)";
        if (database().update(sql, catalog, schema, name.getTableName(), location) == 0) {
            throw CatalogErrors.relationExists(name);
        }
    }

    boolean swap(Row row, String expected, String location) {
        String sql = "UPDATE iceberg_tables SET metadata_location = ?, previous_metadata_location = ?" + KEY
                + " AND metadata_location = ?";
        return database().update(sql, location, expected, catalog, row.schema(), row.name(), expected) > 0;
    }

    void rename(Row row, SchemaTableName target) {
        String schema = checkFree(target);
        String sql = "UPDATE iceberg_tables SET table_namespace = ?, table_name = ?" + KEY;
        if (database().update(sql, schema, target.getTableName(), catalog, row.schema(), row.name()) == 0) {
            throw new TrinoException(
                    TRANSACTION_CONFLICT,
                    "Cannot rename %s to %s: one of them changed meanwhile".formatted(row.name(), target));
        }
    }

    boolean delete(Row row) {
        return database().update("DELETE FROM iceberg_tables" + KEY, catalog, row.schema(), row.name()) > 0;
    }

    @Override
    public void close() {
        connections.close();
    }

    /** Creates what is absent, on first use. A user who may not create tables can use those that exist. */
    JdbcConnections database() {
        if (!prepared) {
            ensure("iceberg_tables", "table_name", """
                    CREATE TABLE iceberg_tables (
                        catalog_name VARCHAR(255) NOT NULL, table_namespace VARCHAR(255) NOT NULL,
                        table_name VARCHAR(255) NOT NULL, metadata_location VARCHAR(1000),
                        previous_metadata_location VARCHAR(1000),
                        PRIMARY KEY (catalog_name, table_namespace, table_name))""");
            ensure("iceberg_namespace_properties", "namespace", """
                    CREATE TABLE iceberg_namespace_properties (
                        catalog_name VARCHAR(255) NOT NULL, namespace VARCHAR(255) NOT NULL,
                        property_key VARCHAR(255), property_value VARCHAR(1000),
                        PRIMARY KEY (catalog_name, namespace, property_key))""");
            if (settings.holdsViews()) {
                ensure(
                        "iceberg_tables",
                        "iceberg_type",
                        "ALTER TABLE iceberg_tables ADD COLUMN iceberg_type VARCHAR(5)");
            }
            prepared = true;
        }
        return connections;
    }

    private void ensure(String table, String column, String definition) {
        if (has(table, column)) {
            return;
        }
        try {
            connections.update(definition);
        } catch (TrinoException | CommitStateUnknownException e) {
            // Another node may have been quicker
            if (!has(table, column)) {
                throw new TrinoException(
                        ICEBERG_CATALOG_ERROR,
                        "Cannot set up %s in the catalog's database: %s"
                                .formatted(table, Throwables.getRootCause(e).getMessage()),
                        e);
            }
        }
    }

    private boolean has(String table, String column) {
        try {
            connections.query("SELECT %s FROM %s WHERE 1 = 0".formatted(column, table));
            return true;
        } catch (TrinoException e) {
            if (e.getCause() instanceof SQLException) {
                return false;
            }
            throw e;
        }
    }

    private Optional<Row> find(SchemaTableName name) {
        List<Row> exact = rows(KEY, catalog, name.getSchemaName(), name.getTableName());
        if (!exact.isEmpty()) {
            return Optional.of(exact.getFirst());
        }
        List<Row> rows = storedSchema(name.getSchemaName()).map(this::list).orElse(List.of());
        return Names.match(name.getTableName(), Lists.transform(rows, Row::name))
                .flatMap(stored ->
                        rows.stream().filter(row -> row.name().equals(stored)).findFirst());
    }

    /** Gives the stored name of the schema. */
    private String checkFree(SchemaTableName name) {
        CatalogErrors.checkLength("Table", name.getTableName(), MAX_NAME_LENGTH);
        if (find(name).isPresent()) {
            throw CatalogErrors.relationExists(name);
        }
        return existingSchema(name.getSchemaName());
    }

    private List<Row> rows(String where, String... parameters) {
        return database().query(select + where, parameters).stream()
                .map(row -> new Row(
                        row.get(0),
                        row.get(1),
                        row.get(2),
                        row.get(3).equals("VIEW") ? RelationType.VIEW : RelationType.TABLE))
                .toList();
    }

    private static List<String> firstColumn(List<List<String>> rows) {
        return rows.stream().map(List::getFirst).toList();
    }
}
