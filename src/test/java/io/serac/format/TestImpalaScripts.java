package io.serac.format;

import static io.trino.testing.TestingSession.testSessionBuilder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.serac.connector.SeracPlugin;
import io.trino.Session;
import io.trino.plugin.memory.MemoryPlugin;
import io.trino.spi.type.TimeZoneKey;
import io.trino.testing.QueryRunner;
import io.trino.testing.StandaloneQueryRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Impala's statements that write, with its expected rows between them, from the folder that {@code serac.corpus} names.
 * The regular expression {@code serac.corpus.cases} narrows the run to some scripts.
 */
@TestInstance(PER_CLASS)
@Execution(ExecutionMode.CONCURRENT)
@EnabledIfSystemProperty(named = "serac.corpus", matches = ".+")
final class TestImpalaScripts {
    private static final String SCHEMA = "impala";
    private static final String ALL_TYPES = "memory.default.impala_alltypes";

    private final Path folder = Path.of(System.getProperty("serac.corpus", "")).resolve(SCHEMA);
    private QueryRunner runner;

    @BeforeAll
    void start() {
        runner = new StandaloneQueryRunner(testSessionBuilder().build());
        runner.installPlugin(new SeracPlugin());
        runner.installPlugin(new MemoryPlugin());
        runner.createCatalog("memory", "memory", Map.of());
        // The columns that the scripts use of Impala's generated table, which has ten rows for each day of two years
        runner.execute("""
                CREATE TABLE memory.default.impala_alltypes AS
                SELECT CAST(id AS integer) id, id % 10 * 10 bigint_col, CAST(year(d) AS integer) year, CAST(month(d) AS integer) month
                FROM (SELECT id, date_add('day', id / 10, DATE '2009-01-01') d FROM UNNEST(sequence(0, 7299)) t(id))""");
    }

    @AfterAll
    void stop() {
        runner.close();
    }

    List<Named<JsonNode>> scriptsOnImpalasTables() throws IOException {
        return scripts(true);
    }

    List<Named<JsonNode>> scriptsOnNewTables() throws IOException {
        return scripts(false);
    }

    private List<Named<JsonNode>> scripts(boolean withImports) throws IOException {
        Pattern wanted = Pattern.compile(System.getProperty("serac.corpus.cases", ""));
        List<Named<JsonNode>> scripts = new ArrayList<>();
        for (String line : Files.readAllLines(folder.resolve("scripts.jsonl"))) {
            JsonNode script = new JsonMapper().readTree(line);
            if (script.get("imports").isEmpty() != withImports
                    && wanted.matcher(script.get("id").asText()).find()) {
                scripts.add(Named.of(script.get("id").asText(), script));
            }
        }
        return scripts;
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("scriptsOnImpalasTables")
    void testOnImpalasTables(JsonNode script, @TempDir Path root) throws IOException {
        assertScript(script, root);
    }

    @Tag("slow")
    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("scriptsOnNewTables")
    void testOnNewTables(JsonNode script, @TempDir Path root) throws IOException {
        assertScript(script, root);
    }

    private void assertScript(JsonNode script, Path root) throws IOException {
        String catalog = script.get("id").asText().replace('-', '_');
        runner.createCatalog(
                catalog,
                "serac",
                Map.of(
                        "iceberg.catalog.type", "jdbc",
                        "iceberg.jdbc-catalog.connection-url", "jdbc:sqlite:" + root.resolve("catalog.db"),
                        "iceberg.jdbc-catalog.catalog-name", catalog,
                        "iceberg.jdbc-catalog.default-warehouse-dir", "local:///",
                        "iceberg.register-table-procedure.enabled", "true",
                        "fs.local.enabled", "true",
                        "local.location", root.toString()));
        Session session = testSessionBuilder(runner.getSessionPropertyManager())
                .setCatalog(catalog)
                .setSchema(SCHEMA)
                .setTimeZoneKey(TimeZoneKey.UTC_KEY)
                .build();

        runner.execute(session, "CREATE SCHEMA " + SCHEMA);
        for (JsonNode table : script.get("imports")) {
            copy(folder.resolve(table.asText()), root.resolve(SCHEMA).resolve(table.asText()));
            runner.execute(
                    session,
                    "CALL system.register_table('%s', '%s', 'local:///%1$s/%2$s')".formatted(SCHEMA, table.asText()));
        }

        List<String> failures = new ArrayList<>();
        for (JsonNode step : script.get("steps")) {
            String name = step.get("id").asText() + ": ";
            // A join of the generated table with itself only supplies row numbers, of which 14,600 are enough
            ((ObjectNode) step).put("sql", step.get("sql").asText().replace(ALL_TYPES + " b", "(VALUES 0, 1) b(id)"));
            try {
                CorpusRows.difference(runner, session, step).ifPresent(problem -> failures.add(name + problem));
            } catch (RuntimeException e) {
                failures.add(name + CorpusRows.shorten(e));
            }
        }
        assertThat(failures).withFailMessage(() -> String.join("\n", failures)).isEmpty();
    }

    private static void copy(Path source, Path target) throws IOException {
        try (Stream<Path> paths = Files.walk(source)) {
            for (Path path : paths.toList()) {
                Path copy = target.resolve(source.relativize(path));
                if (Files.isDirectory(path)) {
                    Files.createDirectories(copy);
                } else {
                    Files.write(copy, Files.readAllBytes(path));
                }
            }
        }
    }
}
