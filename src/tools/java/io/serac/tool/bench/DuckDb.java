package io.serac.tool.bench;

import static java.util.stream.Collectors.joining;

import io.serac.tool.data.BenchmarkTables;
import io.serac.tool.data.Warehouse;
import io.serac.tool.support.SqlClient;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;

/** DuckDB in this process, with a view over the Parquet files of each table that has no deletes. */
final class DuckDb {
    private static final List<String> TABLES =
            List.of("sales", "region", "nation", "supplier", "customer", "part", "partsupp", "orders", "lineitem");

    private static final Pattern TABLES_WITH_DELETES = Pattern.compile("\\b(sales_pos|sales_dv|upserts)\\b");

    private DuckDb() {}

    static boolean canRun(Query query) {
        return !TABLES_WITH_DELETES.matcher(query.sql(0)).find();
    }

    static SqlClient connect(Warehouse warehouse) throws IOException, SQLException {
        Properties properties = new Properties();
        properties.setProperty("autoinstall_known_extensions", "false");
        properties.setProperty("autoload_known_extensions", "false");
        SqlClient client = new SqlClient("jdbc:duckdb:", properties);
        // Like Trino's checksum, this hashes every value and ignores their order.
        client.execute("CREATE MACRO checksum(value) AS bit_xor(hash(value))");
        for (String table : TABLES) {
            String files = warehouse.dataFiles(warehouse.table(BenchmarkTables.SCHEMA, table)).stream()
                    .map(file ->
                            "'" + warehouse.path(file.location()).toString().replace("'", "''") + "'")
                    .collect(joining(", "));
            client.execute("CREATE VIEW %s AS SELECT * FROM read_parquet([%s], hive_partitioning = false)"
                    .formatted(table, files));
        }
        return client;
    }
}
