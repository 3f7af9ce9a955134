package io.serac.tool.data;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.serac.tool.server.ServerLayout;
import io.serac.tool.server.TrinoServer;
import io.serac.tool.support.Folders;
import io.serac.tool.support.Progress;
import io.serac.tool.support.SqlClient;
import io.serac.tool.support.SqlScript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/** Makes the benchmark's tables with the bundled connector, once. An interrupted run goes on with the next table. */
public final class BenchmarkTables {
    public static final String SCHEMA = "bench";
    public static final String TPCDS_SCHEMA = "tpcds";

    private static final SequencedMap<String, String> DEFINITIONS =
            SqlScript.sections(SqlScript.text(BenchmarkTables.class, "tables.sql"));
    private static final List<String> TPCDS_TABLES = List.of(
            "call_center",
            "catalog_page",
            "catalog_returns",
            "catalog_sales",
            "customer",
            "customer_address",
            "customer_demographics",
            "date_dim",
            "household_demographics",
            "income_band",
            "inventory",
            "item",
            "promotion",
            "reason",
            "ship_mode",
            "store",
            "store_returns",
            "store_sales",
            "time_dim",
            "warehouse",
            "web_page",
            "web_returns",
            "web_sales",
            "web_site");

    private final Path directory;

    public BenchmarkTables(Path directory) {
        this.directory = directory;
    }

    /** Makes the tables of those schemas that are missing, on a server without Serac. */
    public void make(Collection<String> schemas, Path serverDirectory)
            throws IOException, InterruptedException, SQLException {
        if (schemas.stream().allMatch(schema -> missing(schema).isEmpty())) {
            return;
        }
        System.err.println("Making the benchmark's tables in " + directory + ". This takes some minutes, once.");
        ServerLayout layout = new ServerLayout(serverDirectory, directory)
                .addBundledConnector("serac", Map.of("iceberg.unique-table-location", "false"));
        if (schemas.contains(TPCDS_SCHEMA)) {
            layout.addLibraryPlugin("tpcds", "io.trino.plugin.tpcds.TpcdsPlugin")
                    .putCatalog("tpcds", Map.of("connector.name", "tpcds"));
        }
        try (Warehouse warehouse = new Warehouse(directory);
                TrinoServer server = TrinoServer.startSupervised(layout)) {
            for (String schema : schemas) {
                try (SqlClient client = server.connect("serac", schema, Map.of())) {
                    client.execute("CREATE SCHEMA IF NOT EXISTS " + schema);
                    for (String table : missing(schema)) {
                        makeTable(client, warehouse, schema, table);
                    }
                }
            }
        }
    }

    private void makeTable(SqlClient client, Warehouse warehouse, String schema, String table)
            throws IOException, SQLException {
        try (Progress _ = new Progress("  " + schema + "." + table)) {
            client.execute("DROP TABLE IF EXISTS " + table);
            Folders.delete(directory.resolve("warehouse").resolve(schema).resolve(table));
            String definition = schema.equals(TPCDS_SCHEMA)
                    ? tpcdsDefinition(client, table)
                    : requireNonNull(DEFINITIONS.get(table));
            for (String statement : SqlScript.statements(definition)) {
                client.execute(statement);
            }
            if (table.equals("many")) {
                SyntheticCommits.appendSmallFiles(warehouse, warehouse.table(schema, table));
            } else if (table.equals("upserts")) {
                SyntheticCommits.deleteByKeys(warehouse, warehouse.table(schema, table));
            }
            Files.createDirectories(marker(schema, table).getParent());
            Files.createFile(marker(schema, table));
        }
    }

    /** Iceberg has no padded text type, and the queries compare with unpadded literals. */
    private static String tpcdsDefinition(SqlClient client, String table) throws SQLException {
        String columns = client.execute("DESCRIBE tpcds.sf1." + table).stream()
                .map(row -> row.get(1).toString().startsWith("char")
                        ? "rtrim(CAST(%1$s AS varchar)) AS %1$s".formatted(row.getFirst())
                        : row.getFirst().toString())
                .collect(joining(", "));
        return "CREATE TABLE %1$s AS SELECT %2$s FROM tpcds.sf1.%1$s".formatted(table, columns);
    }

    private List<String> missing(String schema) {
        Collection<String> tables = schema.equals(TPCDS_SCHEMA) ? TPCDS_TABLES : DEFINITIONS.keySet();
        return tables.stream()
                .filter(table -> !Files.exists(marker(schema, table)))
                .toList();
    }

    private Path marker(String schema, String table) {
        return directory.resolve("complete").resolve(schema + "." + table);
    }
}
