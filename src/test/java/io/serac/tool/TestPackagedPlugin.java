package io.serac.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

import com.tngtech.archunit.core.domain.JavaClass;
import io.serac.tool.server.ServerLayout;
import io.serac.tool.server.TrinoServer;
import io.serac.tool.support.Checkout;
import io.serac.tool.support.Folders;
import io.serac.tool.support.SqlClient;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The zip, unpacked outside the checkout, in a real server. Other tests share one class path, which hides missing jars. */
@TestInstance(PER_CLASS)
final class TestPackagedPlugin {
    /** What Trino's plugin class loader takes from the server. */
    private static final List<String> SHARED_PACKAGES = List.of(
            "io.trino.spi.",
            "com.fasterxml.jackson.annotation.",
            "io.airlift.slice.",
            "io.opentelemetry.api.",
            "io.opentelemetry.context.",
            "org.locationtech.jts.");

    private Path plugin;
    private TrinoServer server;
    private SqlClient client;

    @BeforeAll
    void startServer(@TempDir Path directory) throws Exception {
        Path zip = Folders.files(Checkout.plugin().getParent()).stream()
                .filter(file -> file.toString().endsWith(".zip"))
                .findFirst()
                .orElseThrow();
        int status = ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "--extract", "--file", zip.toString(), "--dir", directory.toString());
        assertThat(status).isZero();
        plugin = directory.resolve("serac");

        server = TrinoServer.startSupervised(new ServerLayout(directory.resolve("server"), directory.resolve("data"))
                .addSerac(plugin)
                .putCatalog(
                        "hadoop",
                        Map.of(
                                "connector.name", "serac",
                                "iceberg.catalog.type", "jdbc",
                                "iceberg.jdbc-catalog.catalog-name", "hadoop",
                                "iceberg.jdbc-catalog.driver-class", "org.sqlite.JDBC",
                                "iceberg.jdbc-catalog.connection-url", "jdbc:sqlite:${ENV:SERAC_DATA}/hadoop.db",
                                "iceberg.jdbc-catalog.default-warehouse-dir", "file://${ENV:SERAC_DATA}/hadoop",
                                "fs.hadoop.enabled", "true"))
                .addJvmOption("-XX:TieredStopAtLevel=1"));
        client = server.connect("serac", "shop", Map.of());
        client.execute("CREATE SCHEMA shop");
        client.execute(
                "CREATE TABLE orders WITH (partitioning = ARRAY['year(o_orderdate)']) AS SELECT * FROM tpch.tiny.orders");
    }

    @AfterAll
    void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void testZipHoldsTheFolder() throws IOException {
        assertThat(jarNames(plugin)).isEqualTo(jarNames(Checkout.plugin())).allMatch(name -> name.endsWith(".jar"));
    }

    @Test
    void testNoServerOrBundledConnectorJars() throws IOException {
        assertThat(jarNames(plugin))
                .noneMatch(name -> name.matches(
                        ".*\\.(trino-(iceberg|hive|metastore|main|spi|testing|tpch)|slice|jts-core)-\\d.*"))
                .noneMatch(name -> name.matches(".*\\.(jackson-annotations|opentelemetry-(api|context))-\\d.*"))
                .noneMatch(name -> name.contains("hadoop") || name.contains("junit"));
    }

    @Test
    void testEveryClassThatSeracNamesIsPackaged() throws IOException {
        List<URL> jars = new ArrayList<>();
        for (Path jar : Folders.files(plugin)) {
            jars.add(jar.toUri().toURL());
        }
        try (URLClassLoader loader =
                new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            assertThat(MainClasses.PLUGIN.stream()
                            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                            .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                            .filter(type -> !type.isPrimitive())
                            .map(JavaClass::getName)
                            .distinct()
                            .filter(name -> SHARED_PACKAGES.stream().noneMatch(name::startsWith))
                            .filter(name -> loader.getResource(name.replace('.', '/') + ".class") == null))
                    .isEmpty();
        }
    }

    @Test
    void testQueries() throws SQLException {
        for (String query : List.of(
                "SELECT count(*) FROM %s",
                "SELECT o_orderstatus, sum(o_totalprice * 2), min(o_clerk) FROM %s WHERE o_orderdate > DATE '1995-03-15' GROUP BY 1 ORDER BY 1",
                "SELECT * FROM %s WHERE o_comment LIKE '%%ironic%%' ORDER BY o_totalprice DESC LIMIT 5",
                "SELECT count(*) FROM %s JOIN tpch.tiny.customer ON o_custkey = c_custkey WHERE c_nationkey = 7")) {
            assertThat(client.execute(query.formatted("orders")))
                    .as(query)
                    .isEqualTo(client.execute(query.formatted("tpch.tiny.orders")));
        }
        assertThat(client.column("SELECT count(*) FROM \"orders$partitions\"")).containsExactly("7");
    }

    @Test
    void testChangesAndMaintenance() throws SQLException {
        for (int version : List.of(2, 3)) {
            String table = "changed_v" + version;
            client.execute(
                    "CREATE TABLE %s WITH (format_version = %s) AS SELECT id, ARRAY[id] AS ids FROM (VALUES 1, 2, 3) t(id)"
                            .formatted(table, version));
            client.execute("DELETE FROM %s WHERE id = 2".formatted(table));
            client.execute("UPDATE %s SET ids = ARRAY[30] WHERE id = 3".formatted(table));
            client.execute("ALTER TABLE %s EXECUTE optimize".formatted(table));
            client.execute("ANALYZE " + table);
            assertThat(client.column("SELECT ids[1] FROM %s ORDER BY id".formatted(table)))
                    .containsExactly("1", "30");
            client.execute("DROP TABLE " + table);
        }
    }

    @Test
    void testHadoopFileSystemLoadsFromItsOwnFolder() throws SQLException {
        client.execute("CREATE SCHEMA hadoop.shop");
        client.execute("CREATE TABLE hadoop.shop.nation AS SELECT * FROM tpch.tiny.nation");
        assertThat(client.column("SELECT n_name FROM hadoop.shop.nation WHERE n_nationkey = 7"))
                .containsExactly("GERMANY");
    }

    @Test
    void testPreparedStatements() throws SQLException {
        String query =
                "SELECT count(*), sum(o_totalprice) FROM %s WHERE o_orderdate >= ? AND o_totalprice < ? AND o_orderpriority = ?";
        List<List<List<Object>>> answers = new ArrayList<>();
        for (String table : List.of("orders", "tpch.tiny.orders")) {
            try (PreparedStatement statement = client.connection().prepareStatement(query.formatted(table))) {
                statement.setDate(1, Date.valueOf("1996-06-01"));
                statement.setBigDecimal(2, new BigDecimal("100000.50"));
                statement.setString(3, "1-URGENT");
                answers.add(SqlClient.rows(statement.executeQuery()));
            }
        }
        assertThat(answers.getFirst()).isEqualTo(answers.getLast());
        assertThat((long) answers.getFirst().getFirst().getFirst()).isPositive();

        client.execute("CREATE TABLE notes (id bigint, note varchar)");
        try (PreparedStatement insert = client.connection().prepareStatement("INSERT INTO notes VALUES (?, ?)")) {
            insert.setLong(1, 1);
            insert.setString(2, "it's; -- only text");
            assertThat(insert.executeUpdate()).isOne();
        }
        assertThat(client.column("SELECT note FROM notes")).containsExactly("it's; -- only text");
    }

    @Test
    void testDatabaseMetaData() throws SQLException {
        DatabaseMetaData metadata = client.connection().getMetaData();
        assertThat(values(metadata.getSchemas("serac", null), "TABLE_SCHEM")).contains("shop");
        assertThat(values(metadata.getTables("serac", "shop", "ord%", null), "TABLE_NAME"))
                .containsExactly("orders");
        assertThat(values(metadata.getColumns("serac", "shop", "orders", null), "TYPE_NAME"))
                .containsExactly(
                        "bigint",
                        "bigint",
                        "varchar",
                        "decimal(12,2)",
                        "date",
                        "varchar",
                        "varchar",
                        "integer",
                        "varchar");
    }

    private static List<String> values(ResultSet result, String column) throws SQLException {
        try (result) {
            int index = result.findColumn(column) - 1;
            return SqlClient.rows(result).stream()
                    .map(row -> (String) row.get(index))
                    .toList();
        }
    }

    private static List<String> jarNames(Path folder) throws IOException {
        return Folders.files(folder).stream()
                .map(jar -> jar.getFileName().toString())
                .toList();
    }
}
