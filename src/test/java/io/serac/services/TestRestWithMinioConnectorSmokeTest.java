package io.serac.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.spi.security.Identity;
import io.trino.testing.MaterializedResult;
import io.trino.testing.QueryRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.rest.credentials.ImmutableCredential;
import org.apache.iceberg.rest.responses.ImmutableLoadCredentialsResponse;
import org.apache.iceberg.rest.responses.LoadCredentialsResponseParser;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.SAME_THREAD)
final class TestRestWithMinioConnectorSmokeTest extends BaseServiceTest {
    private static final String WRONG_SECRET = "not-the-secret";

    private Minio minio;
    private RestServer server;

    @Override
    Map<String, String> startServices() throws Exception {
        minio = closeAfterClass(new Minio("lake", "test-access-key", "test-secret-key"));
        server = closeAfterClass(new RestServer("s3://lake/warehouse", minio.fileIo()));
        Map<String, String> properties = new HashMap<>(minio.catalogProperties());
        properties.putAll(Map.of("iceberg.catalog.type", "rest", "iceberg.rest-catalog.uri", server.uri()));
        return properties;
    }

    @AfterEach
    void resetServer() {
        server.reset();
    }

    @Test
    void readsAndWritesWithVendedCredentialsAlone() throws IOException {
        Map<String, String> credentials = minio.temporaryCredentials();
        server.amendTables(table -> table.addCredential(ImmutableCredential.builder()
                .prefix("s3://lake/warehouse")
                .config(credentials)
                .build()));
        String catalog = catalogWith(
                Map.of("s3.aws-secret-key", WRONG_SECRET, "iceberg.rest-catalog.vended-credentials-enabled", "true"));

        assertUpdate("CREATE TABLE %s.tpch.vended AS SELECT * FROM nation".formatted(catalog), 25);
        assertUpdate("DELETE FROM %s.tpch.vended WHERE nationkey = 3".formatted(catalog), 1);
        assertQuery("SELECT count(*), sum(nationkey) FROM %s.tpch.vended".formatted(catalog), "VALUES (24, 297)");
        assertQuery("SELECT name FROM %s.tpch.vended WHERE nationkey = 2".formatted(catalog), "VALUES 'BRAZIL'");
        assertQuery("SELECT count(*) FROM %s.tpch.\"vended$files\"".formatted(catalog), "VALUES 2");
        minio.fileIo()
                .newOutputFile(computeScalar(
                                "SELECT file FROM %s.tpch.\"vended$metadata_log_entries\" LIMIT 1".formatted(catalog))
                        .toString()
                        .replaceFirst("/metadata/.*", "/metadata/00000-orphan.metadata.json"))
                .create()
                .close();
        assertQuerySucceeds(
                Session.builder(getSession())
                        .setCatalogSessionProperty(catalog, "remove_orphan_files_min_retention", "0s")
                        .build(),
                "ALTER TABLE %s.tpch.vended EXECUTE remove_orphan_files(retention_threshold => '0s')"
                        .formatted(catalog));
        assertUpdate("DROP TABLE %s.tpch.vended".formatted(catalog));
        assertThat(minio.keys("warehouse/tpch/vended")).isEmpty();
    }

    @Test
    void answersFromNoCacheOnceTheCatalogStopsVending() {
        Map<String, String> credentials = minio.temporaryCredentials();
        server.amendTables(table -> table.addAllConfig(credentials));
        String table = catalogWith(Map.of("iceberg.rest-catalog.vended-credentials-enabled", "true")) + ".tpch.nation";
        List<String> queries =
                List.of("TABLE " + table, "SELECT count(*) FROM " + table, "SELECT max(name) FROM " + table);
        queries.forEach(this::assertQuerySucceeds);
        server.reset();
        queries.forEach(query -> assertQueryFails(query, "The catalog sent no storage credentials for s3://.*"));
    }

    @Test
    void keepsCachesFromAUserWhomStorageRefuses(@TempDir Path folder) throws Exception {
        Path mapping = Files.writeString(folder.resolve("mapping.json"), """
                {"mappings": [
                  {"user": "analyst", "accessKey": "test-access-key", "secretKey": "test-secret-key"},
                  {"user": "guest", "accessKey": "test-access-key", "secretKey": "%s"}]}""".formatted(WRONG_SECRET));
        try (QueryRunner runner = SeracQueryRunner.builder().build()) {
            Map<String, String> properties = new HashMap<>(minio.catalogProperties());
            properties.putAll(Map.of(
                    "iceberg.catalog.type", "rest",
                    "iceberg.rest-catalog.uri", server.uri(),
                    "s3.security-mapping.enabled", "true",
                    "s3.security-mapping.config-file", mapping.toString(),
                    "fs.cache.enabled", "true",
                    "fs.cache.directories",
                            Files.createDirectory(folder.resolve("cache")).toString(),
                    "fs.cache.max-sizes", "100MB"));
            runner.createCatalog("mapped", "serac", properties);
            Function<String, MaterializedResult> readAs = user -> runner.execute(
                    Session.builder(runner.getDefaultSession())
                            .setIdentity(Identity.ofUser(user))
                            .build(),
                    "TABLE mapped.tpch.nation");
            assertThat(readAs.apply("analyst")).hasSize(25);
            assertThatThrownBy(() -> readAs.apply("guest")).hasMessageContaining("s3://lake/warehouse/tpch/nation");
        }
    }

    @Test
    void renewsExpiredCredentials() {
        Map<String, String> expired = Map.of(
                "s3.access-key-id",
                "expired",
                "s3.secret-access-key",
                "expired",
                "s3.session-token",
                "expired",
                "s3.session-token-expires-at-ms",
                "1000",
                "client.refresh-credentials-endpoint",
                "v1/renewal");
        String renewed = LoadCredentialsResponseParser.toJson(ImmutableLoadCredentialsResponse.builder()
                .addCredentials(ImmutableCredential.builder()
                        .prefix("s3")
                        .config(minio.temporaryCredentials())
                        .build())
                .build());
        server.amendTables(table -> table.addAllConfig(expired));
        server.intercept((request, response, next) -> {
            if (request.getRequestURI().endsWith("/renewal")) {
                RestServer.answer(response, 200, renewed);
            } else {
                next.run();
            }
        });
        String catalog = catalogWith(
                Map.of("s3.aws-secret-key", WRONG_SECRET, "iceberg.rest-catalog.vended-credentials-enabled", "true"));
        assertQuery("SELECT name FROM %s.tpch.nation WHERE nationkey = 2".formatted(catalog), "VALUES 'BRAZIL'");
    }

    @Test
    void signsRequestsAsAnAssumedRole() {
        Set<String> tokens = ConcurrentHashMap.newKeySet();
        server.intercept((request, _, next) -> {
            tokens.add(String.valueOf(request.getHeader("X-Amz-Security-Token")));
            next.run();
        });
        String catalog = catalogWith(Map.of(
                "iceberg.rest-catalog.security",
                "SIGV4",
                "s3.auth-type",
                "IAM_ROLE",
                "s3.iam-role",
                "arn:minio:iam:::role/any",
                "s3.sts.endpoint",
                minio.endpoint().toString()));
        assertQuery("SELECT name FROM %s.tpch.nation WHERE nationkey = 2".formatted(catalog), "VALUES 'BRAZIL'");
        assertThat(tokens).isNotEmpty().doesNotContain("null");
    }

    @Test
    void namesTheCureForAWrongSecret() {
        assertThatThrownBy(() -> computeActual("SELECT * FROM %s.tpch.nation"
                        .formatted(catalogWith(Map.of("s3.aws-secret-key", WRONG_SECRET)))))
                .hasMessageContainingAll("s3://lake/warehouse/tpch/nation", "s3.aws-secret-key")
                .hasMessageNotContaining(WRONG_SECRET);
    }

    @Test
    void namesTheCureForAMissingFileSystem() {
        String catalog = catalogWith(Maps.transformValues(minio.catalogProperties(), _ -> ""));
        assertThatThrownBy(() -> computeActual("SELECT * FROM %s.tpch.nation".formatted(catalog)))
                .hasMessageContainingAll("s3://lake/warehouse/tpch/nation", "fs.s3.enabled=true");
    }

    @Test
    void readsThroughTheDiskCache(@TempDir Path cache) throws Exception {
        // A runner of its own, as two nodes cannot share the cache's folder
        try (QueryRunner runner = SeracQueryRunner.builder().build()) {
            Map<String, String> properties = new HashMap<>(minio.catalogProperties());
            properties.putAll(Map.of(
                    "iceberg.catalog.type",
                    "rest",
                    "iceberg.rest-catalog.uri",
                    server.uri(),
                    "fs.cache.enabled",
                    "true",
                    "fs.cache.directories",
                    cache.toString(),
                    "fs.cache.max-sizes",
                    "100MB"));
            runner.createCatalog("cached", "serac", properties);
            for (int run = 0; run < 2; run++) {
                assertThat(runner.execute("SELECT name FROM cached.tpch.nation WHERE nationkey = 2")
                                .getOnlyValue())
                        .isEqualTo("BRAZIL");
                runner.execute("CALL cached.system.flush_caches()");
            }
            try (Stream<Path> files = Files.walk(cache)) {
                assertThat(files.filter(Files::isRegularFile)).isNotEmpty();
            }
        }
    }

    @Test
    void commitsToAFolderCatalog() throws Exception {
        checkFolderCatalog(minio.catalogProperties(), "s3://lake/folders");
    }
}
