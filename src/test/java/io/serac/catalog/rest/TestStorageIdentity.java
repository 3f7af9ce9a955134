package io.serac.catalog.rest;

import static io.trino.testing.assertions.Assert.assertEventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.serac.services.RestServer;
import io.serac.storage.StorageAccess;
import io.serac.storage.StorageFactory;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.spi.security.ConnectorIdentity;
import io.trino.spi.security.Identity;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.rest.credentials.ImmutableCredential;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whose identity reads a file, and who is answered from a cache. The REST server also stands in for an empty S3. */
@Execution(ExecutionMode.SAME_THREAD)
final class TestStorageIdentity extends AbstractTestQueryFramework {
    private static final String VENDING = "iceberg.rest-catalog.vended-credentials-enabled";

    private final Set<String> renewedBy = ConcurrentHashMap.newKeySet();
    private final Set<String> keysSeenByStorage = ConcurrentHashMap.newKeySet();
    private RestServer server;
    private Path root;
    private int catalogCount;

    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        QueryRunner runner = SeracQueryRunner.builder().build();
        root = SeracQueryRunner.root(runner);
        FileIO files = StorageFactory.local(root)
                .create(ConnectorIdentity.ofUser("server"), StorageAccess.inPlace(""), Optional.empty())
                .fileIo();
        server = closeAfterClass(new RestServer("local:///rest", files));
        runner.createCatalog("plain", "serac", properties(Map.of()));
        runner.execute("CREATE SCHEMA plain.test");
        runner.execute("CREATE TABLE plain.test.numbers AS SELECT 1 id");

        TableOperations remote = ((BaseTable) server.backend()
                        .createTable(
                                TableIdentifier.of("test", "remote"),
                                new Schema(Types.NestedField.optional(1, "id", Types.IntegerType.get()))))
                .operations();
        Snapshot snapshot = SnapshotParser.fromJson("""
                {"snapshot-id": 1, "sequence-number": 1, "timestamp-ms": %s, "manifest-list": "s3://lake/remote/list.avro"}""".formatted(System.currentTimeMillis()));
        remote.commit(
                remote.current(),
                TableMetadata.buildFrom(remote.current())
                        .setBranchSnapshot(snapshot, "main")
                        .build());
        return runner;
    }

    @AfterEach
    void reset() {
        server.reset();
        renewedBy.clear();
        keysSeenByStorage.clear();
    }

    @Test
    void readsNoFileForWhichTheCatalogSentNoCredentials() {
        String schema = catalogWithS3(Map.of(VENDING, "true")) + ".test.";
        assertQuery("DESCRIBE " + schema + "numbers", "VALUES ('id', 'integer', '', '')");
        assertRefused("TABLE " + schema + "numbers");
        assertRefused("SELECT count(*) FROM " + schema + "numbers");
        assertRefused("TABLE " + schema + "\"numbers$files\"");
        assertRefused("INSERT INTO " + schema + "numbers VALUES 2");
        assertRefused("TABLE " + schema + "remote");

        server.amendTables(table -> table.addCredential(ImmutableCredential.builder()
                .prefix("s3://lake/other")
                .config(temporaryKeys("other"))
                .build()));
        assertRefused("TABLE " + schema + "remote");

        // Trino's file system takes keys only with a session token, and would use its own instead
        server.amendTables(table -> table.addAllConfig(Map.of("s3.access-key-id", "a", "s3.secret-access-key", "b")));
        assertRefused("TABLE " + schema + "remote");
        assertThat(keysSeenByStorage).isEmpty();
    }

    @Test
    void dropsATableWhoseFilesItMayNotRead() {
        assertUpdate("CREATE TABLE plain.test.unread AS SELECT 1 id", 1);
        assertUpdate("DROP TABLE %s.test.unread".formatted(catalogWithS3(Map.of(VENDING, "true"))));
        assertQueryReturnsEmptyResult("SHOW TABLES FROM plain.test LIKE 'unread'");
    }

    @Test
    void registersWithoutLookingAtStorageAsTrino() {
        String catalog = catalogWithS3(Map.of(VENDING, "true", "iceberg.register-table-procedure.enabled", "true"));
        assertQueryFails(
                "CALL %s.system.register_table('test', 'named', 's3://lake/remote')".formatted(catalog),
                ".*metadata_file_name.*");
        assertThat(keysSeenByStorage).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void renewsCredentialsAsTheUserOrWithTheTablesToken(boolean hasToken) {
        Map<String, String> config = new HashMap<>(temporaryKeys("expired"));
        config.put("s3.session-token-expires-at-ms", "1000");
        config.put("client.refresh-credentials-endpoint", "v1/renewal");
        if (hasToken) {
            config.put("token", "for-the-table");
        }
        server.amendTables(table -> table.addAllConfig(config));
        String catalog = catalogWithS3(Map.of(
                VENDING,
                "true",
                "iceberg.rest-catalog.security",
                "oauth2",
                "iceberg.rest-catalog.oauth2.credential",
                "client:secret",
                "iceberg.rest-catalog.oauth2.server-uri",
                server.uri() + "/v1/oauth/tokens",
                "iceberg.rest-catalog.session",
                "user"));

        assertQueryFails(as("analyst"), "TABLE %s.test.remote".formatted(catalog), ".*list.avro.*");
        assertThat(renewedBy).containsExactly(hasToken ? "Bearer for-the-table" : "Bearer analyst");
        assertThat(keysSeenByStorage).containsExactly("renewed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"access-token", "ACCESS_TOKEN"})
    void usersWithTheirOwnTokensShareNothing(String authType) throws IOException {
        String catalog = catalog(Map.of(
                "fs.gcs.enabled",
                "true",
                "gcs.endpoint",
                server.uri(),
                "gcs.project-id",
                "test",
                "gcs.auth-type",
                authType));
        String query = cacheAndRemoveFile(catalog, "analyst");
        assertQuery(as("analyst"), query, "VALUES 1");
        assertQueryFails(as("guest"), query, ".*the file does not exist");
    }

    @Test
    void usersOfTheCatalogsOwnIdentityShareTheCache() throws IOException {
        assertQuery(as("guest"), cacheAndRemoveFile(catalog(Map.of()), "analyst"), "VALUES 1");
    }

    @Test
    void whatIsCachedForOneUserExpires() throws IOException {
        String catalog = catalog(Map.of("iceberg.rest-catalog.session", "user", "serac.cache.user-ttl", "1s"));
        String query = cacheAndRemoveFile(catalog, "analyst");
        assertEventually(() -> assertQueryFails(as("analyst"), query, ".*the file does not exist"));
    }

    /** Gives a query that only the cache can answer. */
    private String cacheAndRemoveFile(String catalog, String user) throws IOException {
        String table = "%s.test.of_%1$s".formatted(catalog);
        assertUpdate("CREATE TABLE " + table + " AS SELECT 1 id", 1);
        String file = (String) computeScalar("SELECT \"$path\" FROM " + table);
        assertQuery(as(user), "TABLE " + table, "VALUES 1");
        assertQuery(as(user), "TABLE " + table, "VALUES 1");
        Files.delete(SeracQueryRunner.path(getQueryRunner(), file));
        return "TABLE " + table;
    }

    private void assertRefused(String sql) {
        assertQueryFails(sql, ".*The catalog sent no storage credentials for .*");
    }

    private String catalogWithS3(Map<String, String> settings) {
        server.intercept((request, response, next) -> {
            String path = request.getRequestURI();
            if (path.endsWith("/oauth/tokens")) {
                RestServer.answer(
                        response,
                        200,
                        "{\"access_token\": \"%s\", \"token_type\": \"bearer\"}".formatted(subject(request)));
            } else if (path.endsWith("/renewal")) {
                renewedBy.add(request.getHeader("Authorization"));
                Map<String, Object> credential = Map.of("prefix", "s3", "config", temporaryKeys("renewed"));
                RestServer.answer(
                        response,
                        200,
                        JsonUtil.mapper().writeValueAsString(Map.of("storage-credentials", Set.of(credential))));
            } else if (path.startsWith("/lake")) {
                keysSeenByStorage.add(request.getHeader("Authorization").replaceAll(".*Credential=(\\w+)/.*", "$1"));
                response.setStatus(404);
            } else {
                next.run();
            }
        });
        Map<String, String> all = new HashMap<>(settings);
        all.putAll(Map.of(
                "fs.s3.enabled", "true",
                "s3.endpoint", server.uri(),
                "s3.path-style-access", "true",
                "s3.region", "eu-west-1",
                "s3.aws-access-key", "trino",
                "s3.aws-secret-key", "secret"));
        return catalog(all);
    }

    private static String subject(HttpServletRequest request) throws IOException {
        String token = request.getParameter("subject_token");
        return token == null
                ? "trino"
                : JsonUtil.mapper()
                        .readTree(Base64.getUrlDecoder()
                                .decode(Splitter.on('.').splitToList(token).get(1)))
                        .get("sub")
                        .asText();
    }

    private static Map<String, String> temporaryKeys(String name) {
        return Map.of("s3.access-key-id", name, "s3.secret-access-key", "secret", "s3.session-token", "token");
    }

    private String catalog(Map<String, String> settings) {
        String name = "rest" + catalogCount++;
        getQueryRunner().createCatalog(name, "serac", properties(settings));
        return name;
    }

    private Map<String, String> properties(Map<String, String> settings) {
        Map<String, String> properties = new HashMap<>(settings);
        properties.putAll(Map.of(
                "iceberg.catalog.type",
                "rest",
                "iceberg.rest-catalog.uri",
                server.uri(),
                "fs.local.enabled",
                "true",
                "local.location",
                root.toString()));
        return properties;
    }

    private Session as(String user) {
        return Session.builder(getSession()).setIdentity(Identity.ofUser(user)).build();
    }
}
