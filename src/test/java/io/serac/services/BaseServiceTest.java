package io.serac.services;

import static io.trino.testing.TestingNames.randomNameSuffix;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.testing.DbtModel;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.testing.BaseConnectorSmokeTest;
import io.trino.testing.MaterializedResult;
import io.trino.testing.QueryAssertions;
import io.trino.testing.QueryRunner;
import io.trino.testing.TestingConnectorBehavior;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Trino's smoke test, and what every catalog must do beside the bundled connector, against real services. */
@Tag("services")
abstract class BaseServiceTest extends BaseConnectorSmokeTest {
    /** Starts the services, and gives the properties of a catalog on them. */
    abstract Map<String, String> startServices() throws Exception;

    private Map<String, String> properties = Map.of();

    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        properties = startServices();
        QueryRunner runner = SeracQueryRunner.builder()
                .amendSession(session -> session.setCatalog("lake").setSchema("tpch"))
                .setWorkerCount(2)
                .build();
        try {
            runner.createCatalog("lake", "serac", properties);
            runner.createCatalog("bundled", "iceberg", properties);
            runner.execute("CREATE SCHEMA lake.tpch");
            QueryAssertions.copyTpchTables(runner, "tpch", "tiny", REQUIRED_TPCH_TABLES);
            return runner;
        } catch (RuntimeException e) {
            runner.close();
            throw e;
        }
    }

    @Override
    protected boolean hasBehavior(TestingConnectorBehavior behavior) {
        return switch (behavior) {
            // No catalog can rename a schema
            case SUPPORTS_RENAME_SCHEMA -> false;
            default -> super.hasBehavior(behavior);
        };
    }

    /** Another Serac catalog on the same services. A property with an empty value is left out. */
    String catalogWith(Map<String, String> changes) {
        String name = "lake_" + randomNameSuffix();
        Map<String, String> changed = new HashMap<>(properties);
        changed.putAll(changes);
        changed.values().removeIf(String::isEmpty);
        getQueryRunner().createCatalog(name, "serac", changed);
        return name;
    }

    /** Trino's version expects a table without properties. */
    @Test
    @Override
    public void testShowCreateTable() {
        assertThat((String) computeScalar("SHOW CREATE TABLE region"))
                .startsWith(
                        "CREATE TABLE lake.tpch.region (\n   regionkey bigint,\n   name varchar,\n   comment varchar\n)")
                .contains("format_version = 2", "/region");
    }

    @ParameterizedTest
    @CsvSource({"lake, bundled", "bundled, lake"})
    void sharesTablesAndViews(String creator, String other) {
        String table = ".tpch.shared_" + creator;
        assertUpdate(
                "CREATE TABLE %s%s WITH (partitioning = ARRAY['regionkey']) AS SELECT * FROM tpch.tiny.nation"
                        .formatted(creator, table),
                25);
        assertUpdate("DELETE FROM %s%s WHERE nationkey < 5".formatted(other, table), 5);
        assertUpdate(
                "ALTER TABLE %s%s ADD COLUMN details row(code integer, tags array(varchar))".formatted(other, table));
        assertUpdate(
                "INSERT INTO %s%s (nationkey, details) VALUES (100, ROW(7, ARRAY['a']))".formatted(creator, table), 1);
        assertUpdate(
                "CREATE VIEW %1$s%2$s_view AS SELECT count(*) n, sum(nationkey) s, max(details.code) c FROM %1$s%2$s"
                        .formatted(creator, table));

        for (String catalog : List.of(creator, other)) {
            assertQuery(
                    "SELECT count(*), sum(nationkey), max(details.code) FROM " + catalog + table,
                    "VALUES (21, 390, 7)");
            assertQuery("SELECT * FROM " + catalog + table + "_view", "VALUES (21, 390, 7)");
        }
        assertUpdate("DROP VIEW " + other + table + "_view");
        assertUpdate("DROP TABLE " + other + table);
        assertQueryFails("SELECT * FROM " + creator + table, ".*does not exist");
    }

    @Test
    void servesDbt() {
        DbtModel.checkMaterializedView(getQueryRunner(), "lake");
    }

    /** For the catalogs on which the bundled connector has materialized views. */
    void checkSharesMaterializedViews() {
        Map<String, String> separate = new HashMap<>(properties);
        separate.put("iceberg.materialized-views.hide-storage-table", "false");
        getQueryRunner().createCatalog("separate", "iceberg", separate);
        checkSharesMaterializedView("lake", "bundled");
        checkSharesMaterializedView("bundled", "lake");
        checkSharesMaterializedView("separate", "lake");
    }

    /** Each catalog refreshes with itself as the session's, and so takes the source for its own. */
    private void checkSharesMaterializedView(String creator, String other) {
        String schema = "materialized_" + creator;
        Session first = Session.builder(getSession())
                .setCatalog(creator)
                .setSchema(schema)
                .build();
        Session second = Session.builder(first).setCatalog(other).build();
        String state =
                "SELECT freshness, comment FROM system.metadata.materialized_views WHERE catalog_name = current_catalog AND schema_name = current_schema";
        assertUpdate(first, "CREATE SCHEMA " + schema);
        assertUpdate(first, "CREATE TABLE source AS SELECT 1 AS id", 1);
        assertUpdate(
                first,
                "CREATE MATERIALIZED VIEW shared GRACE PERIOD INTERVAL '1' HOUR COMMENT 'Both' AS SELECT id, TINYINT '7' AS small FROM source");
        assertUpdate(first, "REFRESH MATERIALIZED VIEW shared", 1);
        assertQuery(second, state, "VALUES ('FRESH', 'Both')");
        assertThat((String) computeScalar(second, "SHOW CREATE MATERIALIZED VIEW shared"))
                .contains("'0 1:00:00'");

        assertUpdate(first, "INSERT INTO source VALUES 2", 1);
        assertQuery(second, state, "VALUES ('STALE', 'Both')");
        assertQuery(second, "SELECT * FROM shared", "VALUES (1, 7)");
        assertUpdate(second, "REFRESH MATERIALIZED VIEW shared", 1);
        assertUpdate(second, "COMMENT ON COLUMN shared.id IS 'The key'");
        assertQuery(first, state, "VALUES ('FRESH', 'Both')");
        assertQuery(first, "SELECT * FROM shared", "VALUES (1, 7), (2, 7)");

        assertUpdate(second, "CREATE OR REPLACE MATERIALIZED VIEW shared AS SELECT sum(id) AS total FROM source");
        assertUpdate(first, "REFRESH MATERIALIZED VIEW shared", 1);
        assertQuery(second, "SELECT * FROM shared", "VALUES 3");
        assertUpdate(second, "DROP MATERIALIZED VIEW shared");
        assertQuery(first, "SHOW TABLES", "VALUES 'source'");
    }

    @Test
    void commitsBesideTheBundledConnector() throws Exception {
        assertUpdate("CREATE TABLE contended (id integer) WITH (max_commit_retry = 30)");
        insertAtOnce(id -> (id % 2 == 0 ? "lake" : "bundled") + ".tpch.contended");
        assertQuery("SELECT count(*), sum(id) FROM contended", "VALUES (8, 28)");
    }

    /** Inserts 0 to 7, each from its own thread. */
    void insertAtOnce(IntFunction<String> table) throws Exception {
        try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
            List<Callable<MaterializedResult>> inserts = IntStream.range(0, 8)
                    .<Callable<MaterializedResult>>mapToObj(
                            id -> () -> computeActual("INSERT INTO %s VALUES %s".formatted(table.apply(id), id)))
                    .toList();
            for (Future<MaterializedResult> insert : threads.invokeAll(inserts)) {
                assertThat(insert.get().getUpdateCount()).hasValue(1);
            }
        }
    }

    /** A folder catalog on the services' storage commits by atomic create. */
    void checkFolderCatalog(Map<String, String> storage, String warehouse) throws Exception {
        Map<String, String> folder = new HashMap<>(storage);
        folder.putAll(Map.of("iceberg.catalog.type", "hadoop", "iceberg.catalog.warehouse", warehouse));
        getQueryRunner().createCatalog("folder", "serac", folder);
        assertUpdate("CREATE SCHEMA folder.sales");
        assertUpdate("CREATE TABLE folder.sales.orders (id integer) WITH (max_commit_retry = 30)");
        insertAtOnce(_ -> "folder.sales.orders");
        assertQuery("SELECT count(*), sum(id) FROM folder.sales.orders", "VALUES (8, 28)");
        assertQuery("SHOW TABLES FROM folder.sales", "VALUES 'orders'");
        assertUpdate("DROP SCHEMA folder.sales CASCADE");
        assertQuery("SHOW SCHEMAS FROM folder", "VALUES 'information_schema', 'system'");
    }
}
