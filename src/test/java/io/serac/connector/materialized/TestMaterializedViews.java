package io.serac.connector.materialized;

import static io.serac.metrics.Counter.FILES_ANSWERED_BY_READING;
import static io.serac.metrics.Counter.FILES_ANSWERED_FROM_SUMMARY;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.services.RestServer;
import io.serac.storage.StorageAccess;
import io.serac.storage.StorageFactory;
import io.serac.testing.DbtModel;
import io.serac.testing.QueryCounters;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.spi.security.ConnectorIdentity;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On a JDBC catalog, and on a REST catalog where a test names it. */
@Execution(ExecutionMode.SAME_THREAD)
final class TestMaterializedViews extends AbstractTestQueryFramework {
    private RestServer server;

    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        QueryRunner runner = SeracQueryRunner.builder()
                .addSeracProperty("iceberg.materialized-views.refresh-snapshot-retention-period", "0s")
                .withPlannerExtension()
                .build();
        Path root = SeracQueryRunner.root(runner);
        server = closeAfterClass(new RestServer(
                "local:///rest",
                StorageFactory.local(root)
                        .create(ConnectorIdentity.ofUser("server"), StorageAccess.inPlace(""), Optional.empty())
                        .fileIo()));
        runner.createCatalog(
                "rest",
                "serac",
                Map.of(
                        "iceberg.catalog.type",
                        "rest",
                        "iceberg.rest-catalog.uri",
                        server.uri(),
                        "fs.local.enabled",
                        "true",
                        "local.location",
                        root.toString()));
        runner.execute("CREATE SCHEMA rest.test");
        return runner;
    }

    @AfterEach
    void resetServer() {
        server.reset();
    }

    @ParameterizedTest
    @ValueSource(strings = {"serac", "rest"})
    void servesDbt(String catalog) {
        DbtModel.checkMaterializedView(getQueryRunner(), catalog);
    }

    @ParameterizedTest
    @ValueSource(strings = {"serac", "rest"})
    void replacesAndAlters(String catalog) {
        String view = catalog + ".test.replaced";
        run("CREATE MATERIALIZED VIEW %s GRACE PERIOD INTERVAL '1' HOUR AS SELECT 1 AS id", view);
        assertUpdate("REFRESH MATERIALIZED VIEW " + view, 1);
        run(
                "CREATE OR REPLACE MATERIALIZED VIEW %s COMMENT 'Second' AS SELECT TIMESTAMP '2024-03-01 10:00:00 UTC' AS at",
                view);
        assertThat(freshness("replaced")).isEqualTo("STALE");
        run("""
                CREATE OR REPLACE MATERIALIZED VIEW %s COMMENT 'Third' WITH (partitioning = ARRAY['day(at)'])
                AS SELECT TIMESTAMP '2024-03-01 10:00:00 UTC' AS at""", view);
        assertUpdate("REFRESH MATERIALIZED VIEW " + view, 1);
        run("ALTER MATERIALIZED VIEW %s SET PROPERTIES max_commit_retry = 7", view);

        assertThat(freshness("replaced")).isEqualTo("FRESH");
        assertQuery("SELECT hour(at) FROM " + view, "VALUES 10");
        assertQuery("SELECT record_count FROM %s.test.\"replaced$partitions\"".formatted(catalog), "VALUES 1");
        String shown = (String) computeScalar("SHOW CREATE MATERIALIZED VIEW " + view);
        assertThat(shown).contains("'Third'", "day(at)", "max_commit_retry = 7").doesNotContain("GRACE PERIOD");
        assertUpdate(shown.replaceFirst("CREATE", "CREATE OR REPLACE"));
        assertQueryFails("CREATE MATERIALIZED VIEW %s AS SELECT 1 AS id".formatted(view), ".*already exists.*");
        run("DROP MATERIALIZED VIEW %s", view);
    }

    @Test
    void noticesEveryChangeOfATable() {
        run("CREATE TABLE changing AS SELECT 1 AS a, 2 AS b");
        create("of_changing", "SELECT a FROM changing");
        long first = head("changing");

        assertStaleAfter("of_changing", "INSERT INTO changing VALUES (3, 4)", "VALUES 1, 3");
        assertStaleAfter(
                "of_changing", "ALTER TABLE changing EXECUTE rollback_to_snapshot(%s)".formatted(first), "VALUES 1");
        run("ALTER TABLE changing ADD COLUMN c integer");
        assertThat(freshness("of_changing")).isEqualTo("FRESH");
        run("ALTER TABLE changing DROP COLUMN a");
        assertStaleAfter("of_changing", "ALTER TABLE changing RENAME COLUMN b TO a", "VALUES 2");
        assertStaleAfter("of_changing", "CREATE OR REPLACE TABLE changing AS SELECT 5 AS a", "VALUES 5");
        run("DROP TABLE changing");
        assertThat(freshness("of_changing")).isEqualTo("STALE");
        assertStaleAfter("of_changing", "CREATE TABLE changing AS SELECT 6 AS a", "VALUES 6");

        run("CREATE BRANCH audit IN TABLE changing");
        create("of_branch", "SELECT a FROM changing FOR VERSION AS OF 'audit'");
        assertStaleAfter("of_branch", "INSERT INTO changing@audit VALUES 7", "VALUES 6, 7");
    }

    @Test
    void noticesChangesBehindViews() {
        run("CREATE TABLE hidden AS SELECT 1 AS id");
        run("CREATE VIEW plain AS SELECT id FROM hidden");
        create("of_plain", "SELECT id FROM plain");
        create("of_materialized", "SELECT id FROM of_plain");

        run("CREATE OR REPLACE VIEW plain AS SELECT id * 2 AS id FROM hidden");
        assertThat(freshness("of_materialized")).isEqualTo("STALE");
        assertStaleAfter("of_plain", "INSERT INTO hidden VALUES 2", "VALUES 2, 4");
        assertStaleAfter("of_materialized", "SELECT 1", "VALUES 2, 4");
    }

    @Test
    void noticesChangesOfADimensionThatIsLookedUp() {
        run("CREATE TABLE sales AS SELECT orderkey % 3 AS shop, orderkey AS amount FROM tpch.tiny.orders");
        run("CREATE TABLE shops (shop, city) AS VALUES (BIGINT '0', 'Oslo'), (1, 'Bern'), (2, 'Oslo')");
        String query = "SELECT city, count(*) AS n FROM sales JOIN shops USING (shop) GROUP BY city";
        assertThat((String) computeScalar("EXPLAIN " + query)).contains("lookup=");
        create("by_city", query);
        assertStaleAfter("by_city", "UPDATE shops SET city = 'Lima'", "VALUES ('Lima', 15000)");
    }

    @Test
    void neverCallsFreshWhatItCannotWatch() {
        run("CREATE TABLE watched AS SELECT 1 AS id");
        run("CREATE VIEW dated AS SELECT id FROM watched WHERE current_date > DATE '2000-01-01'");
        for (String query : new String[] {
            "SELECT id FROM iceberg.test.watched",
            "SELECT id FROM watched, TABLE(sequence(1, 1))",
            "SELECT id FROM watched WHERE random() < 2",
            "SELECT id FROM watched WHERE year(now()) > 2000",
            "SELECT id FROM dated",
        }) {
            run("CREATE OR REPLACE MATERIALIZED VIEW unwatched AS %s", query);
            assertUpdate("REFRESH MATERIALIZED VIEW unwatched", 1);
            assertThat(freshness("unwatched")).as(query).isEqualTo("UNKNOWN");
            assertUpdate("REFRESH MATERIALIZED VIEW unwatched", 1);
            assertQuery("SELECT * FROM unwatched", "VALUES 1");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void refreshesFromAppendedRowsAlone(int formatVersion) {
        String table = "log_" + formatVersion;
        String view = "of_" + table;
        String refresh = "REFRESH MATERIALIZED VIEW " + view;
        run("CREATE TABLE %s WITH (format_version = %s) AS SELECT 1 AS id", table, formatVersion);
        create(view, "SELECT id FROM %s WHERE id <> 3".formatted(table));

        run("INSERT INTO %s VALUES 2, 3", table);
        assertUpdate(refresh, 1);
        run("INSERT INTO %s VALUES 4", table);
        run("ALTER TABLE %s EXECUTE optimize", table);
        run("INSERT INTO %s VALUES 5", table);
        assertUpdate(refresh, 2);
        assertUpdate(refresh, 0);
        assertQuery("SELECT * FROM " + view, "VALUES 1, 2, 4, 5");

        run("INSERT INTO %s VALUES 6", table);
        assertUpdate(SeracQueryRunner.with(getSession(), "serac.incremental_refresh_enabled", "false"), refresh, 5);
        assertStaleAfter(view, "TRUNCATE TABLE " + table, "SELECT 1 WHERE false");
    }

    @Test
    void refreshesAnAggregateFromSummaries() {
        run("CREATE TABLE events (kind, amount) AS VALUES ('a', 1), ('b', 2)");
        run("INSERT INTO events VALUES ('a', 3), ('b', 4)");
        create("totals", "SELECT kind, sum(amount) AS total FROM events GROUP BY kind");
        run("INSERT INTO events VALUES ('a', 5), ('c', 6)");

        QueryCounters refresh = QueryCounters.run(getQueryRunner(), "REFRESH MATERIALIZED VIEW totals");
        assertThat(refresh.get(FILES_ANSWERED_FROM_SUMMARY)).isEqualTo(2);
        assertThat(refresh.get(FILES_ANSWERED_BY_READING)).isEqualTo(1);
        assertQuery("SELECT * FROM totals", "VALUES ('a', 9), ('b', 6), ('c', 6)");
    }

    @Test
    void keepsTheOldRowsWhenARefreshFails() {
        run("CREATE TABLE rest.test.divisors AS SELECT 2 AS n");
        run("CREATE MATERIALIZED VIEW rest.test.quotients AS SELECT DISTINCT 12 / n AS q FROM rest.test.divisors");
        String refresh = "REFRESH MATERIALIZED VIEW rest.test.quotients";
        assertUpdate(refresh, 1);

        run("INSERT INTO rest.test.divisors VALUES 3");
        refuse("/tables/serac_storage_", 403);
        assertQueryFails(refresh, ".*denies access.*");
        server.reset();
        run("INSERT INTO rest.test.divisors VALUES 0");
        assertQueryFails(refresh, "Division by zero");
        assertQuery("SELECT * FROM rest.test.quotients", "VALUES 6");
        assertThat(freshness("quotients")).isEqualTo("STALE");
    }

    @Test
    void addsNoRowsTwiceWhenRefreshesRace() {
        run("CREATE TABLE rest.test.raced AS SELECT 1 AS id");
        run("CREATE MATERIALIZED VIEW rest.test.of_raced AS SELECT id FROM rest.test.raced");
        run("REFRESH MATERIALIZED VIEW rest.test.of_raced");
        run("INSERT INTO rest.test.raced VALUES 2");
        // Another catalog on the same server does not wait for this one's commit
        getQueryRunner()
                .createCatalog(
                        "rival",
                        "serac",
                        Map.of(
                                "iceberg.catalog.type",
                                "rest",
                                "iceberg.rest-catalog.uri",
                                server.uri(),
                                "fs.local.enabled",
                                "true",
                                "local.location",
                                SeracQueryRunner.root(getQueryRunner()).toString()));
        AtomicBoolean isFirst = new AtomicBoolean(true);
        server.intercept((request, _, next) -> {
            if (request.getMethod().equals("POST")
                    && request.getRequestURI().contains("/tables/serac_storage_")
                    && isFirst.getAndSet(false)) {
                run("REFRESH MATERIALIZED VIEW rival.test.of_raced");
            }
            next.run();
        });
        assertQueryFails("REFRESH MATERIALIZED VIEW rest.test.of_raced", ".*was refreshed or replaced meanwhile");
        assertQuery("SELECT * FROM rest.test.of_raced", "VALUES 1, 2");
    }

    @Test
    void keepsStorageUnlessTheViewIsRefused() {
        run("CREATE SCHEMA rest.outcomes");
        String create = "CREATE MATERIALIZED VIEW rest.outcomes.one AS SELECT 1 AS id";
        refuse("/views", 403);
        assertQueryFails(create, ".*denies access.*");
        assertQueryReturnsEmptyResult("SHOW TABLES FROM rest.outcomes");

        refuse("/views", 500);
        assertQueryFails(create, "(?s).*may or may not have taken effect.*");
        assertThat((String) computeScalar("SHOW TABLES FROM rest.outcomes")).startsWith("serac_storage_");
    }

    @Test
    void refusesAStoredFormThatItDoesNotKnow() {
        run("CREATE SCHEMA rest.forms");
        run("CREATE MATERIALIZED VIEW rest.forms.newer AS SELECT 1 AS id");
        setProperty("serac.materialized-view.version", "2");
        assertQueryFails("SELECT * FROM rest.forms.newer", ".*forms.newer has serac.materialized-view.version=2.*");
        assertQueryFails("DROP SCHEMA rest.forms CASCADE", ".*nothing in it was dropped.*version=2.*");

        setProperty("serac.materialized-view.version", "1");
        setProperty("serac.materialized-view.storage-table", "orders");
        assertQueryFails("DROP MATERIALIZED VIEW rest.forms.newer", ".*are damaged.*storage-table is 'orders'");
    }

    @Test
    void isAPlainViewToTheBundledConnector() {
        run("CREATE TABLE shared AS SELECT 1 AS id");
        create("of_shared", "SELECT id FROM shared");
        run("INSERT INTO shared VALUES 2");
        assertQuery("SELECT * FROM iceberg.test.of_shared", "VALUES 1, 2");
    }

    @Test
    void refusesToRefreshFromAnotherSchemasTable() {
        run("CREATE SCHEMA elsewhere");
        run("CREATE TABLE twin AS SELECT 1 AS id");
        run("CREATE TABLE elsewhere.twin AS SELECT 2 AS id");
        run("CREATE MATERIALIZED VIEW of_twin AS SELECT id FROM twin");
        assertQueryFails(
                Session.builder(getSession()).setSchema("elsewhere").build(),
                "REFRESH MATERIALIZED VIEW test.of_twin",
                ".*would read elsewhere.twin.*whose schema is test");
    }

    @Test
    void deletesItsFiles() throws IOException {
        run("CREATE SCHEMA emptied");
        run("CREATE MATERIALIZED VIEW emptied.dice AS SELECT random(6) AS eyes");
        for (int round = 0; round < 3; round++) {
            run("REFRESH MATERIALIZED VIEW emptied.dice");
        }
        assertThat(files("emptied", ".parquet")).isEqualTo(1);
        run("DROP MATERIALIZED VIEW emptied.dice");
        assertThat(files("emptied", "")).isZero();
    }

    private long files(String schema, String suffix) throws IOException {
        try (Stream<Path> paths =
                Files.walk(SeracQueryRunner.path(getQueryRunner(), SeracQueryRunner.WAREHOUSE + "/" + schema))) {
            return paths.filter(
                            path -> Files.isRegularFile(path) && path.toString().endsWith(suffix))
                    .count();
        }
    }

    private void setProperty(String name, String value) {
        server.backend()
                .loadView(TableIdentifier.of("forms", "newer"))
                .updateProperties()
                .set(name, value)
                .commit();
    }

    private void refuse(String path, int status) {
        server.intercept((request, response, next) -> {
            if (request.getMethod().equals("POST") && request.getRequestURI().contains(path)) {
                RestServer.answer(
                        response,
                        status,
                        "{\"error\": {\"message\": \"No\", \"type\": \"Refusal\", \"code\": %s}}".formatted(status));
            } else {
                next.run();
            }
        });
    }

    /** With the unlimited grace period, so that a query shows the stored rows. */
    private void create(String view, String query) {
        run("CREATE MATERIALIZED VIEW %s AS %s", view, query);
        run("REFRESH MATERIALIZED VIEW %s", view);
        assertThat(freshness(view)).isEqualTo("FRESH");
    }

    private void assertStaleAfter(String view, String change, String refreshedRows) {
        run(change);
        assertThat(freshness(view)).as(change).isEqualTo("STALE");
        run("REFRESH MATERIALIZED VIEW %s", view);
        assertThat(freshness(view)).as(change).isEqualTo("FRESH");
        assertQuery("SELECT * FROM " + view, refreshedRows);
    }

    private Object freshness(String view) {
        return computeScalar(
                "SELECT freshness FROM system.metadata.materialized_views WHERE schema_name = 'test' AND catalog_name IN ('serac', 'rest') AND name = '%s'"
                        .formatted(view));
    }

    private long head(String table) {
        return (long) computeScalar("SELECT snapshot_id FROM \"%s$refs\" WHERE name = 'main'".formatted(table));
    }

    private void run(String sql, Object... arguments) {
        computeActual(arguments.length == 0 ? sql : sql.formatted(arguments));
    }
}
