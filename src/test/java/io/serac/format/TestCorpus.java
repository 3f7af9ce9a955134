package io.serac.format;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.testing.TestingSession.testSessionBuilder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.inject.Inject;
import io.serac.cache.NodeCache;
import io.serac.connector.SeracConnectorFactory;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.execution.Failure;
import io.trino.spi.Plugin;
import io.trino.spi.connector.ConnectorFactory;
import io.trino.spi.type.TimeZoneKey;
import io.trino.testing.QueryRunner;
import io.trino.testing.StandaloneQueryRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Tables that other programs wrote, with queries and their right answers, from the folder that {@code serac.corpus}
 * names. The regular expression {@code serac.corpus.cases} narrows the run to some case ids.
 */
@TestInstance(PER_CLASS)
@EnabledIfSystemProperty(named = "serac.corpus", matches = ".+")
final class TestCorpus {
    /** Each lane has a catalog, and so a cache, of its own, which makes a cold run cold whatever the others do. */
    private static final int LANES = Math.min(Runtime.getRuntime().availableProcessors() + 1, 8);

    private static final String MAY_BE_REFUSED = "MAY BE REFUSED";

    private final Path folder = Path.of(System.getProperty("serac.corpus", ""));
    private final List<NodeCache> caches = new CopyOnWriteArrayList<>();
    private QueryRunner runner;

    @BeforeAll
    void start() {
        runner = new StandaloneQueryRunner(testSessionBuilder().build());
        runner.installPlugin(new Plugin() {
            @Override
            public Iterable<ConnectorFactory> getConnectorFactories() {
                return List.of(new SeracConnectorFactory(binder -> binder.requestInjection(TestCorpus.this)));
            }
        });
        for (int lane = 0; lane < LANES; lane++) {
            runner.createCatalog(
                    "lane" + lane,
                    "serac",
                    Map.of(
                            "iceberg.catalog.type", "hadoop",
                            "iceberg.catalog.warehouse", "local:///",
                            "fs.local.enabled", "true",
                            "local.location", folder.toString()));
        }
        assertThat(caches).hasSize(LANES);
    }

    @Inject
    void addCache(NodeCache cache) {
        caches.add(cache);
    }

    @AfterAll
    void stop() {
        runner.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"corpus", "parquet", "public", "impala"})
    void testColdAndCached(String set) throws IOException {
        assertCases(
                set,
                (testCase, session) -> check(testCase, "cold", session).or(() -> check(testCase, "cached", session)));
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"corpus", "parquet", "public", "impala"})
    void testWithoutShortcuts(String set) throws IOException {
        assertCases(
                set,
                (testCase, session) ->
                        check(testCase, "without shortcuts", SeracQueryRunner.withoutShortcuts(session)));
    }

    /** Gives {@code problem} each case of the set, and a session whose caches are empty. */
    private void assertCases(String set, BiFunction<JsonNode, Session, Optional<String>> problem) throws IOException {
        Pattern wanted = Pattern.compile(System.getProperty("serac.corpus.cases", ""));
        JsonMapper mapper = new JsonMapper();
        List<String> lines = Files.readAllLines(folder.resolve(set).resolve("cases.jsonl"));
        assertThat(lines).isNotEmpty();
        JsonNode tables =
                mapper.readTree(folder.resolve(set).resolve("tables.json").toFile());
        Queue<JsonNode> cases = new ConcurrentLinkedQueue<>();
        for (String line : lines) {
            ObjectNode testCase = (ObjectNode) mapper.readTree(line);
            String covers =
                    tables.path(testCase.get("table").asText()).path("covers").asText();
            if (!covers.contains("OUTSIDE THE SPEC")
                    && wanted.matcher(testCase.get("id").asText()).find()) {
                cases.add(testCase.put(MAY_BE_REFUSED, covers.contains(MAY_BE_REFUSED)));
            }
        }

        Queue<String> failures = new ConcurrentLinkedQueue<>();
        try (ExecutorService executor = Executors.newFixedThreadPool(LANES)) {
            IntStream.range(0, LANES)
                    .forEach(lane -> executor.execute(() -> {
                        Session session = session(lane, set);
                        for (JsonNode testCase = cases.poll(); testCase != null; testCase = cases.poll()) {
                            caches.get(lane).flush();
                            problem.apply(testCase, session).ifPresent(failures::add);
                        }
                    }));
        }
        assertThat(cases).isEmpty();
        assertThat(failures)
                .withFailMessage(() -> "%s cases failed:%n%s".formatted(failures.size(), String.join("\n", failures)))
                .isEmpty();
    }

    private Session session(int lane, String set) {
        return testSessionBuilder(runner.getSessionPropertyManager())
                .setCatalog("lane" + lane)
                .setSchema(set)
                .setTimeZoneKey(TimeZoneKey.UTC_KEY)
                .build();
    }

    private Optional<String> check(JsonNode testCase, String mode, Session session) {
        Optional<String> problem;
        try {
            problem = CorpusRows.difference(runner, session, testCase);
        } catch (RuntimeException | AssertionError e) {
            problem = testCase.get(MAY_BE_REFUSED).asBoolean() && isRefusal(e)
                    ? Optional.empty()
                    : Optional.of(CorpusRows.shorten(e));
        }
        return problem.map(text -> "%s, %s: %s".formatted(testCase.get("id").asText(), mode, text));
    }

    private static boolean isRefusal(Throwable failure) {
        return failure.getCause() instanceof Failure cause
                && NOT_SUPPORTED.toErrorCode().equals(cause.getFailureInfo().errorCode());
    }
}
