package io.serac.tool.superset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

import com.fasterxml.jackson.databind.JsonNode;
import io.serac.tool.demo.Demo;
import io.serac.tool.server.ServerLayout;
import io.serac.tool.server.TrinoServer;
import io.serac.tool.support.Checkout;
import io.serac.tool.support.Folders;
import io.serac.tool.support.SqlClient;
import io.trino.plugin.base.util.AutoCloseableCloser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The example dashboard in a real Superset and a real browser, over the demo's table in the packaged plugin. */
@Tag("services")
@TestInstance(PER_CLASS)
final class TestSuperset {
    private static final int WIDTH = 1400;
    private static final int HEIGHT = 1270;

    /** Keeps the reply to each chart's request: its SQL and its rows. */
    private static final String RECORD_CHARTS = """
            window.charts = [];
            const plainFetch = window.fetch;
            window.fetch = async (...request) => {
                const reply = await plainFetch(...request);
                if (reply.url.includes('/api/v1/chart/data')) {
                    window.charts.push(await reply.clone().json());
                }
                return reply;
            };
            """;

    private final AutoCloseableCloser closer = AutoCloseableCloser.create();
    private SqlClient serac;
    private SqlClient bundled;
    private Superset superset;
    private Browser browser;

    @BeforeAll
    void start(@TempDir Path directory) throws Exception {
        ServerLayout layout = new ServerLayout(directory.resolve("server"), directory.resolve("data"))
                .addSerac(Checkout.plugin())
                .addPlanner(Checkout.plannerBeside(Checkout.plugin()))
                .addBundledConnector("iceberg", Map.of())
                .deriveCatalog("serac", "serac", Map.of("serac.hide-partitions-table", "true"));
        TrinoServer server = closer.register(TrinoServer.startSupervised(layout));
        superset = closer.register(new Superset(
                Checkout.servicesDirectory().resolve("superset"), directory.resolve("superset"), server.port()));
        Demo.load(server);
        serac = closer.register(server.connect("serac", Demo.SCHEMA, Map.of()));
        bundled = closer.register(server.connect("iceberg", Demo.SCHEMA, Map.of()));
        superset.awaitStart();
        browser = closer.register(new Browser(directory.resolve("browser"), WIDTH, HEIGHT));
        superset.logIn(browser);
    }

    @AfterAll
    void stop() throws Exception {
        closer.close();
    }

    @Test
    void testDashboard() throws Exception {
        int charts = Folders.files(Checkout.etc().resolve("superset/dashboard/charts"))
                .size();
        browser.runOnEveryPage(RECORD_CHARTS);
        browser.open(superset.url("/superset/dashboard/sales/?standalone=1"));
        browser.await("window.charts?.length == " + charts);
        for (JsonNode chart : browser.evaluate("window.charts")) {
            String sql = chart.at("/result/0/query").asText().replace(";", "");
            assertThat(sql).as("SQL in %s", chart).contains("demo.sales");
            String plan = serac.column("EXPLAIN " + sql).getFirst();
            assertThat(plan).as("plan of %s", sql).contains("aggregation=[");
            // Trino merges the groups that the planner extension asks for.
            if (!sql.contains("JOIN") && !sql.contains("CASE")) {
                assertThat(plan).as("plan of %s", sql).doesNotContain("Aggregate[");
            }
            assertShows(chart.at("/result/0/data"), sql);
        }

        browser.await(
                "document.querySelectorAll('.slice_container:has(canvas, table, .header-line)').length == " + charts);
        assertThat(browser.evaluate("document.body.innerText").asText())
                .contains("Top nations", "Line items")
                .doesNotContainIgnoringCase("error");
        // The charts animate as they appear.
        browser.evaluate("new Promise(done => setTimeout(done, 3000))");
        Files.write(Checkout.root().resolve("target/superset.png"), browser.screenshot());
    }

    @Test
    void testSqlLabPreview() {
        int database =
                Superset.get(browser, "/api/v1/database/").at("/result/0/id").asInt();
        JsonNode tables = Superset.get(browser, "/api/v1/database/%s/tables/?q=(schema_name:demo)".formatted(database));
        assertThat(tables.findValuesAsText("value")).containsExactly("sales", "ship_modes");

        JsonNode table =
                Superset.get(browser, "/api/v1/database/%s/table_metadata/?schema=demo&name=sales".formatted(database));
        assertThat(table.path("columns").findValuesAsText("name"))
                .as("columns in %s", table)
                .contains("ts", "region", "price");
        JsonNode preview = Superset.post(
                browser,
                "/api/v1/sqllab/execute/",
                Map.of("database_id", database, "schema", Demo.SCHEMA, "sql", table.get("selectStar")));
        assertThat(preview.path("data").size()).as("rows in %s", preview).isEqualTo(100);
    }

    /** Superset pivots some results, so this compares the values that the chart holds, in any shape. */
    private void assertShows(JsonNode data, String sql) throws SQLException {
        List<List<Object>> expected = bundled.execute(sql);
        assertThat(expected).isNotEmpty();
        for (List<Object> row : expected) {
            assertThat(data)
                    .as("row %s of %s", row, sql)
                    .anyMatch(record -> row.stream().allMatch(value -> holds(record, value)));
        }
        long numbers = expected.stream()
                .flatMap(List::stream)
                .filter(Number.class::isInstance)
                .count();
        assertThat(data.valueStream()
                        .flatMap(JsonNode::propertyStream)
                        .filter(field ->
                                field.getValue().isNumber() && !field.getKey().equals("ts")))
                .hasSize((int) numbers);
    }

    private static boolean holds(JsonNode record, Object value) {
        return switch (value) {
            case Timestamp time ->
                record.path("ts").asLong()
                        == time.toLocalDateTime().toInstant(ZoneOffset.UTC).toEpochMilli();
            case Number number ->
                record.valueStream().anyMatch(field -> Math.abs(field.asDouble() - number.doubleValue()) < 0.001);
            default ->
                record.propertyStream()
                        .anyMatch(field -> field.getKey().endsWith(value.toString())
                                || field.getValue().asText().equals(value));
        };
    }
}
