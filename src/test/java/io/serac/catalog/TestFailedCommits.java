package io.serac.catalog;

import static io.trino.testing.TestingNames.randomNameSuffix;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.services.RestServer;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements whose commit meets a fault in the catalog. */
@ExtendWith(SharedStorage.Shared.class)
@ResourceLock("shared storage")
final class TestFailedCommits {
    private final SharedStorage lake;

    TestFailedCommits(SharedStorage lake) {
        this.lake = lake;
    }

    @AfterEach
    void resetServer() {
        lake.server().reset();
    }

    @Test
    void statementCompletionUnknownIsNoRefusal() {
        lake.run("CREATE TABLE other.test.completion AS SELECT 1 id");
        FaultyDriver.failNextCommit(lake.url("other"), new FaultyDriver.Fault("40003", true));
        lake.run("INSERT INTO other.test.completion VALUES 2");
        lake.assertIds("other.test.completion", 1, 2);

        FaultyDriver.failNextCommit(lake.url("other"), new FaultyDriver.Fault("40003", false));
        lake.assertFails("INSERT INTO other.test.completion VALUES 3", "may or may not");
        assertThat(lake.files("local:///other/test/completion/data")).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO %s VALUES 4",
                "UPDATE %s SET id = 5 WHERE id = 1",
                "TRUNCATE TABLE %s",
                "ALTER TABLE %s EXECUTE optimize",
                "ALTER TABLE %s EXECUTE optimize_manifests",
                "CREATE OR REPLACE TABLE %s AS SELECT 6 id"
            })
    void aRefusalDeletesAllThatTheAttemptWrote(String statement) {
        String name = "refused_" + randomNameSuffix();
        String table = "other.test." + name;
        lake.run(
                "CREATE TABLE %s AS SELECT * FROM (VALUES 1, 2) t(id)".formatted(table),
                "INSERT INTO %s VALUES 3".formatted(table));
        Set<Path> before = lake.files("local:///other/test/" + name);
        FaultyDriver.failNextCommit(lake.url("other"), new FaultyDriver.Fault("40001", false));
        lake.assertFails(statement.formatted(table), "injected");
        assertThat(lake.files("local:///other/test/" + name)).isEqualTo(before);
    }

    @Test
    void aConflictWithItsOwnRepeatedRequestIsASuccess() {
        lake.server().intercept((request, response, next) -> {
            if (!request.getMethod().equals("POST") || !request.getRequestURI().endsWith("/repeated")) {
                next.run();
                return;
            }
            // The catalog commits, and the client gets the answer to a proxy's second try
            response.setBufferSize(1 << 20);
            next.run();
            response.reset();
            RestServer.answer(
                    response,
                    409,
                    "{\"error\": {\"message\": \"conflict\", \"type\": \"CommitFailedException\", \"code\": 409}}");
        });
        lake.run(
                "CREATE TABLE rest.test.repeated WITH (max_commit_retry = 0) AS SELECT 1 id",
                "INSERT INTO rest.test.repeated VALUES 2");
        lake.assertIds("rest.test.repeated", 1, 2);
    }

    @Test
    void aCatalogThatCannotStageKeepsNoTableOfAFailedStatement() {
        AtomicInteger creates = new AtomicInteger();
        AtomicBoolean refusesCommits = new AtomicBoolean();
        lake.server().intercept((request, response, next) -> {
            boolean isPost = request.getMethod().equals("POST");
            // Each statement first asks to stage the table
            if ((isPost && request.getRequestURI().endsWith("/tables") && creates.getAndIncrement() % 2 == 0)
                    || (isPost && request.getRequestURI().endsWith("/unstaged") && refusesCommits.get())) {
                RestServer.answer(
                        response,
                        400,
                        "{\"error\": {\"message\": \"Stage-create is not supported\", \"type\": \"BadRequestException\", \"code\": 400}}");
            } else {
                next.run();
            }
        });
        lake.assertFails(
                "CREATE TABLE rest.test.unstaged AS SELECT 1 / nationkey id FROM tpch.tiny.nation", "Division by zero");
        io.trino.testing.assertions.Assert.assertEventually(
                () -> assertThat(lake.column("SHOW TABLES FROM rest.test")).doesNotContain("unstaged"));

        refusesCommits.set(true);
        lake.assertFails("CREATE TABLE rest.test.unstaged AS SELECT 1 id", "not supported");
        assertThat(lake.column("SHOW TABLES FROM rest.test")).doesNotContain("unstaged");

        refusesCommits.set(false);
        lake.run("CREATE TABLE rest.test.unstaged AS SELECT 1 id");
        lake.assertIds("rest.test.unstaged", 1);
    }

    @Test
    void aCatalogThatCannotStageTakesALocationThatIsFree() {
        lake.run("CREATE TABLE rest.test.occupant WITH (location = 'local:///occupied') AS SELECT 1 id");
        Path found = lake.writeRow("local:///placed/data/found.parquet", 7);
        AtomicInteger creates = new AtomicInteger();
        lake.server().intercept((request, response, next) -> {
            if (request.getMethod().equals("POST")
                    && request.getRequestURI().endsWith("/tables")
                    && creates.getAndIncrement() % 2 == 0) {
                RestServer.answer(response, 400, badRequest("Stage create is not supported"));
            } else {
                next.run();
            }
        });
        lake.run("CREATE TABLE rest.test.placed WITH (location = 'local:///placed') AS SELECT 2 id");
        lake.assertIds("rest.test.placed", 2);
        lake.assertFails(
                "CREATE TABLE rest.test.intruder WITH (location = 'local:///occupied') AS SELECT 3 id",
                "non-empty location");
        lake.run("DROP TABLE rest.test.placed");
        assertThat(found).exists();
    }

    @Test
    void aCatalogThatCannotPurgeDropsTheTableAndKeepsItsFiles() {
        lake.run(
                "CREATE SCHEMA rest.located WITH (location = 'local:///located')",
                "CREATE TABLE rest.located.unpurged AS SELECT 1 id");
        Set<Path> files = lake.files("local:///located");
        lake.server().intercept((request, response, next) -> {
            if ("true".equals(request.getParameter("purgeRequested"))) {
                RestServer.answer(response, 400, badRequest("PurgeRequested cannot be true"));
            } else {
                next.run();
            }
        });
        lake.run("DROP TABLE rest.located.unpurged", "DROP SCHEMA rest.located");
        assertThat(lake.files("local:///located")).isNotEmpty().isEqualTo(files);
    }

    private static String badRequest(String message) {
        return "{\"error\": {\"message\": \"%s\", \"type\": \"InvalidInputException\", \"code\": 400}}"
                .formatted(message);
    }
}
