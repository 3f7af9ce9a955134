package io.serac.catalog.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Against Iceberg's own REST server, over local files. */
@Execution(ExecutionMode.SAME_THREAD)
final class TestRestCatalog extends AbstractTestQueryFramework {
    private RestServer server;

    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        QueryRunner runner = SeracQueryRunner.builder()
                .amendSession(session -> session.setCatalog("rest"))
                .build();
        StorageFactory storage = StorageFactory.local(SeracQueryRunner.root(runner));
        FileIO files = storage.create(ConnectorIdentity.ofUser("server"), StorageAccess.inPlace(""), Optional.empty())
                .fileIo();
        server = closeAfterClass(new RestServer("local:///rest", files));
        createCatalog(
                runner,
                "rest",
                Map.of(
                        "iceberg.rest-catalog.nested-namespace-enabled", "true",
                        "iceberg.rest-catalog.case-insensitive-name-matching", "true",
                        "iceberg.add-files-procedure.enabled", "true"));
        runner.execute("CREATE SCHEMA test");
        runner.execute("CREATE TABLE numbers AS SELECT 1 AS id");
        return runner;
    }

    @AfterEach
    void resetServer() {
        server.reset();
    }

    @Test
    void nestsNamespacesAndMatchesTheirCase() {
        Namespace nested = Namespace.of("Sales", "Europe");
        server.backend().createNamespace(nested);
        server.backend()
                .createTable(
                        TableIdentifier.of(nested, "Orders"),
                        new Schema(Types.NestedField.optional(1, "id", Types.IntegerType.get())));

        assertQuery("SHOW SCHEMAS LIKE 'sales%'", "VALUES 'sales', 'sales.europe'");
        assertUpdate("INSERT INTO \"sales.europe\".orders VALUES 1", 1);
        assertUpdate("CREATE OR REPLACE TABLE \"sales.europe\".orders AS SELECT 2 AS id", 1);
        assertQuery("SELECT * FROM \"sales.europe\".orders", "VALUES 2");
        assertQueryFails("DROP SCHEMA sales CASCADE", ".*it holds the schemas \\[sales.europe]");
    }

    @Test
    void keepsViews() {
        assertUpdate("CREATE VIEW doubled AS SELECT id * 2 AS id FROM numbers");
        assertUpdate("CREATE OR REPLACE VIEW doubled AS SELECT id * 3 AS id FROM numbers");
        assertUpdate("COMMENT ON COLUMN doubled.id IS 'thrice'");
        assertUpdate("ALTER VIEW doubled RENAME TO tripled");
        assertQuery("SELECT * FROM tripled", "VALUES 3");
        assertQuery("DESCRIBE tripled", "VALUES ('id', 'integer', '', 'thrice')");
        assertUpdate("DROP VIEW tripled");

        server.backend()
                .buildView(TableIdentifier.of("test", "foreign"))
                .withSchema(new Schema(Types.NestedField.optional(1, "id", Types.IntegerType.get())))
                .withDefaultNamespace(Namespace.of("test"))
                .withQuery("spark", "SELECT 1 AS id")
                .create();
        assertQueryFails("SELECT * FROM foreign", "View test.foreign is not written in Trino's dialect of SQL");
        assertQueryReturnsEmptyResult("SELECT * FROM information_schema.views WHERE table_schema = 'test'");
        assertUpdate("DROP VIEW foreign");
    }

    @Test
    void keepsAViewWhereItIsPut() {
        TableIdentifier placed = TableIdentifier.of("test", "placed");
        assertUpdate("CREATE VIEW placed AS SELECT 1 AS id");
        String location = server.backend().loadView(placed).location() + "-chosen";
        assertThat((String) computeScalar("SHOW CREATE VIEW placed")).doesNotContain("location");
        assertUpdate("DROP VIEW placed");

        assertUpdate("CREATE VIEW placed WITH (location = '%s') AS SELECT 2 AS id".formatted(location));
        assertThat(server.backend().loadView(placed).location()).isEqualTo(location);
        assertThat((String) computeScalar("SHOW CREATE VIEW placed")).contains(location);
        assertUpdate("DROP VIEW placed");
    }

    @Test
    void viewWithoutADefaultCatalogUsesItsOwn() {
        server.backend()
                .buildView(TableIdentifier.of("test", "unqualified"))
                .withSchema(new Schema(Types.NestedField.optional(1, "id", Types.IntegerType.get())))
                .withDefaultNamespace(Namespace.of("test"))
                .withQuery("trino", "SELECT id FROM numbers")
                .create();
        assertQuery("SELECT * FROM unqualified", "VALUES 1");
        assertUpdate("DROP VIEW unqualified");
    }

    @Test
    void followsPagedListings() {
        server.intercept((request, response, next) -> {
            if (!request.getRequestURI().endsWith("/tables")) {
                next.run();
                return;
            }
            boolean isFirst = request.getParameter("pageToken").isEmpty();
            RestServer.answer(
                    response,
                    200,
                    "{\"identifiers\": [{\"namespace\": [\"test\"], \"name\": \"%s\"}], \"next-page-token\": %s}"
                            .formatted(isFirst ? "first" : "second", isFirst ? "\"more\"" : "null"));
        });
        assertQuery("SHOW TABLES", "VALUES 'first', 'second'");
    }

    @Test
    void asksTheCatalogAsEachUserEvenWhenAllIsCached() {
        Set<String> allowed = ConcurrentHashMap.newKeySet();
        server.intercept((request, response, next) -> {
            if (request.getRequestURI().endsWith("/oauth/tokens")) {
                String subject = request.getParameter("subject_token");
                String user = subject == null
                        ? "trino"
                        : JsonUtil.mapper()
                                .readTree(Base64.getUrlDecoder()
                                        .decode(Splitter.on('.')
                                                .splitToList(subject)
                                                .get(1)))
                                .get("sub")
                                .asText();
                RestServer.answer(
                        response, 200, "{\"access_token\": \"%s\", \"token_type\": \"bearer\"}".formatted(user));
            } else if (allowed.contains(request.getHeader("Authorization"))) {
                next.run();
            } else {
                refuse(response, 403);
            }
        });
        createCatalog(
                getQueryRunner(),
                "per_user",
                Map.of(
                        "iceberg.rest-catalog.security", "oauth2",
                        "iceberg.rest-catalog.oauth2.credential", "client:secret",
                        "iceberg.rest-catalog.oauth2.server-uri", server.uri() + "/v1/oauth/tokens",
                        "iceberg.rest-catalog.session", "user"));
        String query = "SELECT sum(id) FROM per_user.test.numbers";

        allowed.addAll(List.of("Bearer trino", "Bearer analyst"));
        assertQuery(as("analyst"), query, "VALUES 1");
        assertQueryFails(as("guest"), query, ".*denies access.*");
        String scans = "SELECT user, table_name FROM per_user.system.scans";
        assertQueryReturnsEmptyResult(as("guest"), scans);
        allowed.add("Bearer operator");
        assertQuery(as("operator"), scans, "VALUES ('analyst', 'numbers')");
        allowed.remove("Bearer analyst");
        assertQueryFails(as("analyst"), query, ".*denies access.*");
    }

    @Test
    void signsRequestsAndSendsHeaders() {
        Queue<String> seen = new ConcurrentLinkedQueue<>();
        server.intercept((request, _, next) -> {
            seen.add(request.getHeader("X-Team") + " " + request.getHeader("Authorization"));
            next.run();
        });
        createCatalog(
                getQueryRunner(),
                "signed",
                Map.of(
                        "iceberg.rest-catalog.security", "sigv4",
                        "iceberg.rest-catalog.signing-name", "glue",
                        "iceberg.rest-catalog.http-headers", "X-Team: finance",
                        "fs.s3.enabled", "true",
                        "s3.endpoint", server.uri(),
                        "s3.region", "eu-west-1",
                        "s3.aws-access-key", "key",
                        "s3.aws-secret-key", "secret"));
        assertQuery("SELECT * FROM signed.test.numbers", "VALUES 1");
        assertThat(seen)
                .isNotEmpty()
                .allMatch(line -> line.matches("finance AWS4-HMAC-SHA256 Credential=key/\\d+/eu-west-1/glue/.*"));
    }

    @Test
    void namesTheSettingForRefusedCredentials() {
        server.intercept((_, response, _) -> refuse(response, 401));
        createCatalog(
                getQueryRunner(),
                "refused",
                Map.of("iceberg.rest-catalog.security", "oauth2", "iceberg.rest-catalog.oauth2.token", "hidden"));
        assertThatThrownBy(() -> computeActual("SELECT * FROM refused.test.numbers"))
                .hasMessageContaining("iceberg.rest-catalog.security")
                .hasMessageNotContaining("hidden");
    }

    @Test
    void deletesNothingWhenTheAnswerToACommitIsGarbled() {
        assertUpdate("CREATE TABLE garbled (id integer)");
        AtomicBoolean garbles = new AtomicBoolean();
        server.intercept((request, response, next) -> {
            if (request.getMethod().equals("POST") || garbles.get()) {
                garbles.set(true);
                response.getWriter().write("not JSON");
            }
            next.run();
        });
        assertThatThrownBy(() -> computeActual("INSERT INTO garbled VALUES 1"))
                .hasStackTraceContaining("CommitStateUnknownException");
        server.reset();
        assertQuery("SELECT * FROM garbled", "VALUES 1");
    }

    @Test
    void doesNotLetTheServerPurgeBorrowedFiles() {
        assertUpdate("CREATE TABLE lender WITH (location = 'local:///lender') AS SELECT 1 AS id", 1);
        assertUpdate("CREATE TABLE borrower (id integer)");
        assertQuerySucceeds("ALTER TABLE borrower EXECUTE add_files('local:///lender/data', 'PARQUET')");
        Path file = SeracQueryRunner.path(getQueryRunner(), (String) computeScalar("SELECT \"$path\" FROM borrower"));
        assertUpdate("DROP TABLE borrower");
        assertThat(file).exists();
        assertUpdate("DROP TABLE lender");
        assertThat(file).doesNotExist();
    }

    private Session as(String user) {
        return Session.builder(getSession()).setIdentity(Identity.ofUser(user)).build();
    }

    private void createCatalog(QueryRunner runner, String name, Map<String, String> settings) {
        Map<String, String> properties = new HashMap<>(settings);
        properties.putAll(Map.of(
                "iceberg.catalog.type",
                "rest",
                "iceberg.rest-catalog.uri",
                server.uri(),
                "fs.local.enabled",
                "true",
                "local.location",
                SeracQueryRunner.root(runner).toString()));
        runner.createCatalog(name, "serac", properties);
    }

    private static void refuse(HttpServletResponse response, int status) throws IOException {
        RestServer.answer(
                response,
                status,
                "{\"error\": {\"message\": \"no\", \"type\": \"Refusal\", \"code\": %s}}".formatted(status));
    }
}
