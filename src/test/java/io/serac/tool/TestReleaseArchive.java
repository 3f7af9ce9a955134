package io.serac.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

import io.serac.tool.server.ServerLayout;
import io.serac.tool.server.TrinoServer;
import io.serac.tool.support.Checkout;
import io.serac.tool.support.SqlClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The release archive, unpacked outside the checkout and installed in a plain Trino layout. */
@TestInstance(PER_CLASS)
final class TestReleaseArchive {
    private static final String PLANNER_PACKAGE = "io/serac/planner/";

    private String version;
    private Path release;

    @BeforeAll
    void unpack(@TempDir Path directory) throws IOException {
        version = version(Checkout.plannerBeside(Checkout.plugin()));
        Path archive = Checkout.root().resolve("target/serac-%s-release.zip".formatted(version));
        int status = ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "--extract", "--file", archive.toString(), "--dir", directory.toString());
        assertThat(status).isZero();
        release = directory.resolve("serac-" + version);
    }

    @Test
    void testEachJarHoldsOnlyItsOwnClasses() throws IOException {
        Path plugin = release.resolve("plugin/serac/serac-%s.jar".formatted(version));
        assertThat(version(plugin)).isEqualTo(version);
        assertThat(classes(plugin))
                .contains("io/serac/connector/SeracPlugin.class")
                .noneMatch(name -> name.startsWith(PLANNER_PACKAGE) || name.startsWith("io/serac/tool/"));
        assertThat(classes(release.resolve("lib/serac-planner.jar")))
                .contains(PLANNER_PACKAGE + "SeracServer.class")
                .allMatch(name -> name.startsWith(PLANNER_PACKAGE));
    }

    @Test
    void testNoticesNameEveryLibrary() throws IOException {
        assertThat(release.resolve("LICENSE")).content().contains("Apache License");
        // A notice has group:artifact:version, and a jar is named group.artifact-version.
        String notices = Files.readString(release.resolve("THIRD-PARTY.txt"))
                + Files.readString(release.resolve("THIRD-PARTY-HDFS.txt"));
        List<String> libraries = Pattern.compile("\\(([\\w.-]+):([\\w.-]+):([\\w.+-]+) - ")
                .matcher(notices)
                .results()
                .map(match -> "%s.%s-%s".formatted(match.group(1), match.group(2), match.group(3)))
                .toList();
        try (Stream<Path> files = Files.walk(release.resolve("plugin"))) {
            assertThat(files.filter(Files::isRegularFile)
                            .map(jar -> jar.getFileName().toString())
                            .filter(jar -> libraries.stream().noneMatch(jar::startsWith)))
                    .containsExactly("serac-%s.jar".formatted(version));
        }
        assertThat(notices).doesNotContain("Unknown license");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void testServesQueries(boolean withPlanner, @TempDir Path directory) throws Exception {
        Path catalog = Files.copy(
                release.resolve("etc/catalog/serac.properties.example"), directory.resolve("serac.properties"));
        Path warehouse = directory.resolve("warehouse");
        ServerLayout layout = new ServerLayout(directory.resolve("trino"), warehouse)
                .addSerac(release.resolve("plugin/serac"))
                .putCatalog(catalog)
                .putEnvironment("SERAC_WAREHOUSE", warehouse.toString())
                .addJvmOption("-XX:TieredStopAtLevel=1");
        if (withPlanner) {
            layout.addPlanner(release.resolve("lib/serac-planner.jar"));
        }
        try (TrinoServer server = TrinoServer.startSupervised(layout);
                SqlClient client = server.connect("serac", "shop", Map.of())) {
            client.execute("CREATE SCHEMA shop");
            client.execute("CREATE TABLE orders AS SELECT * FROM tpch.tiny.orders");
            String query = "SELECT sum(CASE WHEN o_orderstatus = 'F' THEN o_totalprice END) FROM ";
            assertThat(client.execute(query + "orders")).isEqualTo(client.execute(query + "tpch.tiny.orders"));
            // Trino offers no plugin a CASE.
            String plan = client.column("EXPLAIN " + query + "orders").getFirst();
            assertThat(plan.contains("aggregation=[")).as(plan).isEqualTo(withPlanner);
        }
    }

    private static String version(Path file) throws IOException {
        try (JarFile jar = new JarFile(file.toFile())) {
            return jar.getManifest().getMainAttributes().getValue(Attributes.Name.IMPLEMENTATION_VERSION);
        }
    }

    private static List<String> classes(Path file) throws IOException {
        try (JarFile jar = new JarFile(file.toFile())) {
            return jar.stream()
                    .map(JarEntry::getName)
                    .filter(name -> name.endsWith(".class"))
                    .toList();
        }
    }
}
