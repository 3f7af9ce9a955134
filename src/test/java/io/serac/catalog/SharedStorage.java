package io.serac.catalog;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.format.parquet.ApacheFiles;
import io.serac.services.RestServer;
import io.serac.storage.StorageAccess;
import io.serac.storage.StorageFactory;
import io.serac.testing.SeracQueryRunner;
import io.trino.spi.security.ConnectorIdentity;
import io.trino.testing.QueryRunner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * One Trino whose catalogs share a folder but cannot see each other's tables: {@code serac} and {@code other} in two
 * SQLite databases, {@code folder}, and {@code rest}. Each has the schema {@code test}, and no minimum retention.
 */
final class SharedStorage implements AutoCloseable {
    private static final Map<String, String> UNRESTRICTED = Map.of(
            "iceberg.add-files-procedure.enabled", "true",
            "iceberg.register-table-procedure.enabled", "true",
            "iceberg.allowed-extra-properties", "*",
            "iceberg.expire-snapshots.min-retention", "0s",
            "iceberg.remove-orphan-files.min-retention", "0s");

    private final QueryRunner runner;
    private final Path root;
    private final RestServer server;

    /** Gives a test's constructor the one instance. */
    static final class Shared implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == SharedStorage.class;
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).computeIfAbsent(SharedStorage.class);
        }
    }

    SharedStorage() throws Exception {
        SeracQueryRunner.Builder builder = SeracQueryRunner.builder();
        UNRESTRICTED.forEach(builder::addSeracProperty);
        runner = builder.build();
        root = SeracQueryRunner.root(runner);
        server = new RestServer(
                "local:///rest",
                StorageFactory.local(root)
                        .create(ConnectorIdentity.ofUser("server"), StorageAccess.inPlace(""), Optional.empty())
                        .fileIo());
        addJdbcCatalog("other", Map.of("iceberg.unique-table-location", "false"));
        addCatalog("folder", Map.of("iceberg.catalog.type", "hadoop", "iceberg.catalog.warehouse", "local:///folder"));
        addCatalog("rest", Map.of("iceberg.catalog.type", "rest", "iceberg.rest-catalog.uri", server.uri()));
    }

    /** A catalog in a database of its own, whose commits {@link FaultyDriver} can make fail. */
    void addJdbcCatalog(String name, Map<String, String> settings) {
        Map<String, String> properties = new HashMap<>(settings);
        properties.putAll(Map.of(
                "iceberg.catalog.type",
                "jdbc",
                "iceberg.jdbc-catalog.driver-class",
                FaultyDriver.class.getName(),
                "iceberg.jdbc-catalog.connection-url",
                url(name),
                "iceberg.jdbc-catalog.catalog-name",
                name,
                "iceberg.jdbc-catalog.default-warehouse-dir",
                "local:///" + name));
        addCatalog(name, properties);
    }

    String url(String catalog) {
        return "jdbc:sqlite:" + root.resolve(catalog + ".db");
    }

    QueryRunner runner() {
        return runner;
    }

    RestServer server() {
        return server;
    }

    void run(String... statements) {
        Stream.of(statements).forEach(runner::execute);
    }

    void assertFails(String sql, String... message) {
        assertThatThrownBy(() -> run(sql)).hasMessageContainingAll(message);
    }

    List<Object> column(String sql) {
        return runner.execute(sql).getOnlyColumn().toList();
    }

    /** Reads from empty caches. */
    void assertIds(String table, Integer... ids) {
        run("CALL %s.system.flush_caches()".formatted(table.substring(0, table.indexOf('.'))));
        assertThat(column("SELECT id FROM " + table)).as(table).containsExactlyInAnyOrder((Object[]) ids);
    }

    Path path(String location) {
        return SeracQueryRunner.path(runner, location);
    }

    Set<Path> files(String folder) {
        if (!Files.exists(path(folder))) {
            return Set.of();
        }
        try (Stream<Path> files = Files.walk(path(folder))) {
            return files.filter(Files::isRegularFile).collect(toImmutableSet());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Path write(String location, byte[] contents) {
        try {
            Files.createDirectories(path(location).getParent());
            return Files.write(path(location), contents);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A Parquet file of no table, with one row. */
    Path writeRow(String location, int id) {
        return write(location, ApacheFiles.write("optional int32 id;", 1, _ -> {}, (row, _) -> row.append("id", id)));
    }

    void copy(String source, String target) {
        try {
            for (Path file : files(source)) {
                write(target + "/" + path(source).relativize(file), Files.readAllBytes(file));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        runner.close();
        server.close();
    }

    private void addCatalog(String name, Map<String, String> settings) {
        Map<String, String> properties = new HashMap<>(settings);
        properties.putAll(UNRESTRICTED);
        properties.putAll(Map.of("fs.local.enabled", "true", "local.location", root.toString()));
        runner.createCatalog(name, "serac", properties);
        run("CREATE SCHEMA %s.test".formatted(name));
    }
}
