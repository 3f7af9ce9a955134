package io.serac.services;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.testing.TestingNames.randomNameSuffix;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.serac.services.GlueServer.Answer;
import io.serac.services.GlueServer.Interceptor;
import io.serac.services.GlueServer.Request;
import io.serac.testing.SeracQueryRunner;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Glue's settings, its entries, and what becomes of changes that meet a fault. */
@Tag("services")
@Execution(ExecutionMode.SAME_THREAD)
final class TestGlueCatalog extends AbstractTestQueryFramework {
    private GlueServer glue;

    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        glue = closeAfterClass(new GlueServer());
        QueryRunner runner = SeracQueryRunner.builder()
                .amendSession(session -> session.setCatalog("lake"))
                .build();
        runner.createCatalog("lake", "serac", properties(Map.of("iceberg.unique-table-location", "false")));
        runner.createCatalog("bundled", "iceberg", glue.catalogProperties());
        runner.execute("CREATE SCHEMA test");
        runner.execute("CREATE SCHEMA archive");
        return runner;
    }

    @AfterEach
    void heal() {
        glue.intercept(glue::answer);
    }

    @Test
    void retriesACommitThatLostARace() {
        String table = newTable();
        AtomicInteger updates = inject("UpdateTable", 1, request -> {
            computeActual("INSERT INTO bundled.test.%s VALUES 2".formatted(table));
            return glue.answer(request);
        });
        assertUpdate("INSERT INTO %s VALUES 3".formatted(table), 1);
        assertQuery("SELECT * FROM " + table, "VALUES 1, 2, 3");
        assertThat(updates).hasValueGreaterThanOrEqualTo(3);
    }

    @Test
    void findsItsChangeAfterALostAnswer() {
        Queue<String> changes = new ConcurrentLinkedQueue<>();
        glue.intercept(request -> {
            Answer answer = glue.answer(request);
            if (request.operation().startsWith("Get")) {
                return answer;
            }
            changes.add(request.operation());
            throw new IOException("lost");
        });
        assertUpdate("CREATE SCHEMA unheard");
        assertUpdate("CREATE TABLE unheard.first AS SELECT 1 id", 1);
        assertUpdate("INSERT INTO unheard.first VALUES 2", 1);
        assertThat(changes).containsExactly("CreateDatabase", "CreateTable", "UpdateTable");
        assertUpdate("ALTER TABLE unheard.first RENAME TO unheard.second");
        assertUpdate("CREATE VIEW unheard.shown AS SELECT 0 id");
        assertUpdate("CREATE OR REPLACE VIEW unheard.shown AS SELECT * FROM unheard.second");
        assertQuery("SELECT * FROM unheard.shown", "VALUES 1, 2");
        assertUpdate("DROP SCHEMA unheard CASCADE");
        assertQueryReturnsEmptyResult("SHOW SCHEMAS LIKE 'unheard'");
    }

    @Test
    void aConflictWithItsOwnRepeatedRequestIsASuccess() {
        glue.intercept(request -> {
            glue.answer(request);
            return glue.answer(request);
        });
        String table = newTable();
        assertUpdate("INSERT INTO %s VALUES 2".formatted(table), 1);
        assertQuery("SELECT * FROM " + table, "VALUES 1, 2");
    }

    @ParameterizedTest
    @CsvSource({"500, InternalServiceException", "400, OperationTimeoutException"})
    void keepsTheFilesOfACommitThatMayStillArrive(int status, String code) throws IOException {
        String table = newTable();
        AtomicReference<Request> delayed = new AtomicReference<>();
        AtomicInteger updates = inject("UpdateTable", 1, request -> {
            delayed.set(request);
            return Answer.error(status, code);
        });
        assertFails("INSERT INTO %s VALUES 2".formatted(table), "may or may not");
        assertThat(updates).hasValue(1);
        glue.answer(delayed.get());
        assertQuery("SELECT * FROM bundled.test." + table, "VALUES 1, 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"AccessDeniedException", "ResourceNumberLimitExceededException", "ThrottlingException"})
    void deletesTheFilesOfARefusedCommit(String code) throws IOException {
        String table = newTable();
        String impatient = catalogWith(Map.of("hive.metastore.glue.max-error-retries", "1"));
        Set<Path> before = files(table);
        AtomicInteger updates = inject("UpdateTable", 100, _ -> Answer.error(400, code));
        assertFails("INSERT INTO %s.test.%s VALUES 2".formatted(impatient, table), code);
        assertThat(updates).hasValue(code.equals("ThrottlingException") ? 2 : 1);
        assertThat(files(table)).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({
        "GetTable, 400, ThrottlingException",
        "GetTable, 500, InternalServiceException",
        "CreateTable, 400, ConcurrentModificationException",
        "UpdateTable, 400, ThrottlingException"
    })
    void outlastsAPassingFault(String operation, int status, String code) {
        AtomicInteger requests = inject(operation, 1, _ -> Answer.error(status, code));
        String table = newTable();
        assertUpdate("INSERT INTO %s VALUES 2".formatted(table), 1);
        assertQuery("SELECT * FROM " + table, "VALUES 1, 2");
        assertThat(requests).hasValueGreaterThan(1);
    }

    @Test
    void aRenameLosesNoCommit() {
        String table = newTable();
        inject("CreateTable", 1, request -> {
            computeActual("INSERT INTO bundled.test.%s VALUES 2".formatted(table));
            return glue.answer(request);
        });
        String rename = "ALTER TABLE %1$s RENAME TO archive.%1$s".formatted(table);
        assertFails(rename, "Another writer has changed");
        assertQueryFails("SELECT * FROM archive." + table, ".*does not exist");
        assertUpdate(rename);
        assertQuery("SELECT * FROM bundled.archive." + table, "VALUES 1, 2");
        assertQueryFails("SELECT * FROM " + table, ".*does not exist");
    }

    @Test
    void theOldNameOfAnUnfinishedRenameHoldsNoFiles() {
        String table = newTable();
        inject("DeleteTable", 1, _ -> Answer.error(400, "AccessDeniedException"));
        assertFails("ALTER TABLE %1$s RENAME TO archive.%1$s".formatted(table), "the old name may remain");
        assertFails("INSERT INTO %s VALUES 2".formatted(table), table);
        assertUpdate("DROP TABLE " + table);
        assertQuery("SELECT * FROM bundled.archive." + table, "VALUES 1");
    }

    @ParameterizedTest
    @CsvSource({"test, archive", "archive, test"})
    void eitherOfTwoNamesThatARenameLeftCanBeDropped(String dropped, String kept) {
        String table = newTable();
        inject(
                "UpdateTable",
                2,
                request -> request.body().toString().contains("serac_renamed_to")
                        ? Answer.error(500, "InternalServiceException")
                        : glue.answer(request));
        assertFails("ALTER TABLE %1$s RENAME TO archive.%1$s".formatted(table), "both names may exist");
        assertUpdate("DROP TABLE %s.%s".formatted(dropped, table));
        assertQuery("SELECT * FROM bundled.%s.%s".formatted(kept, table), "VALUES 1");
    }

    @Test
    void aMaterializedViewOutlastsARefusedRefreshAndAnUnfinishedRename() {
        String table = newTable();
        assertUpdate("CREATE MATERIALIZED VIEW frail AS SELECT * FROM " + table);
        assertUpdate("REFRESH MATERIALIZED VIEW frail", 1);
        assertUpdate("INSERT INTO %s VALUES 2".formatted(table), 1);
        inject("UpdateTable", 1, _ -> Answer.error(400, "AccessDeniedException"));
        assertFails("REFRESH MATERIALIZED VIEW frail", "denies access");
        inject("DeleteTable", 1, _ -> Answer.error(400, "AccessDeniedException"));
        assertFails("ALTER MATERIALIZED VIEW frail RENAME TO sturdy", "the old name may remain");
        assertUpdate("DROP TABLE frail");
        assertQuery("SELECT * FROM bundled.test.sturdy", "VALUES 1");
    }

    @Test
    void keepsWhatOthersStoredAndLeavesOutWhatDoesNotFit() throws IOException {
        assertUpdate("CREATE TABLE bundled.test.annotated (id bigint COMMENT 'the key')");
        ObjectNode entry = (ObjectNode) entry("annotated");
        entry.put("Description", "From the console").withObject("/Parameters").put("team", "finance");
        entry.remove("VersionId");
        glue.call("UpdateTable", "{\"DatabaseName\": \"test\", \"TableInput\": %s}".formatted(entry));

        assertUpdate("ALTER TABLE annotated ADD COLUMN note varchar COMMENT 'two\nlines'");
        JsonNode changed = entry("annotated");
        assertThat(changed.get("Description").asText()).isEqualTo("From the console");
        assertThat(changed.at("/Parameters/team").asText()).isEqualTo("finance");
        assertThat(changed.at("/StorageDescriptor/Columns").findValuesAsText("Type"))
                .containsExactly("bigint", "string");
        assertThat(changed.at("/StorageDescriptor/Columns").findValuesAsText("Comment"))
                .containsExactly("the key");
        assertQuery(
                "SELECT column_name, data_type FROM bundled.information_schema.columns WHERE table_schema = 'test' AND table_name LIKE 'annotate%'",
                "VALUES ('id', 'bigint'), ('note', 'varchar')");
    }

    @Test
    void listsEveryPageAndLeavesOtherFormatsAlone() throws IOException {
        for (int index = 0; index < 7; index++) {
            glue.call("CreateDatabase", "{\"DatabaseInput\": {\"Name\": \"paged%s\"}}".formatted(index));
            glue.call(
                    "CreateTable",
                    "{\"DatabaseName\": \"paged0\", \"TableInput\": {\"Name\": \"csv%s\"}}".formatted(index));
        }
        assertThat(computeActual("SHOW SCHEMAS LIKE 'paged%'").getRowCount()).isEqualTo(7);
        assertThat(computeActual("SHOW TABLES FROM paged0").getRowCount()).isEqualTo(7);
        assertQueryFails("DROP TABLE paged0.csv1", "Not an Iceberg table: paged0.csv1");
        assertQueryFails("DROP SCHEMA paged0 CASCADE", ".*nothing in it was dropped.*");

        assertUpdate("CREATE SCHEMA serac.paged0");
        assertUpdate("CREATE TABLE serac.paged0.csv1 AS SELECT 5 id", 1);
        String redirecting = catalogWith(Map.of("iceberg.hive-catalog-name", "serac"));
        assertQuery("SELECT * FROM %s.paged0.csv1".formatted(redirecting), "VALUES 5");
    }

    @Test
    void doesNotDropASchemaThatItMayNotList() {
        assertUpdate("CREATE SCHEMA closed");
        assertUpdate("CREATE TABLE closed.secret (id integer)");
        inject("GetTables", 100, _ -> Answer.error(400, "AccessDeniedException"));
        assertQueryReturnsEmptyResult("SHOW TABLES FROM closed");
        assertFails("DROP SCHEMA closed", "denies access");
        heal();
        assertQuery("SHOW TABLES FROM closed", "VALUES 'secret'");
    }

    @Test
    void usesTheRoleAndTheCatalogId() {
        String catalog = catalogWith(Map.of(
                "hive.metastore.glue.iam-role", "arn:aws:iam::123456789012:role/reader",
                "hive.metastore.glue.external-id", "outside",
                "hive.metastore.glue.sts.region", GlueServer.REGION,
                "hive.metastore.glue.sts.endpoint", glue.motoUri(),
                "hive.metastore.glue.catalogid", "123456789012"));
        Queue<Request> seen = new ConcurrentLinkedQueue<>();
        glue.intercept(request -> {
            seen.add(request);
            return glue.answer(request);
        });
        assertUpdate("CREATE SCHEMA %s.assumed".formatted(catalog));
        assertUpdate("CREATE TABLE %s.assumed.numbers (id integer)".formatted(catalog));
        assertUpdate("INSERT INTO %s.assumed.numbers VALUES 1".formatted(catalog), 1);
        assertUpdate("DROP SCHEMA %s.assumed CASCADE".formatted(catalog));
        assertThat(seen).allSatisfy(request -> {
            assertThat(request.body().path("CatalogId").asText()).isEqualTo("123456789012");
            assertThat(request.authorization()).contains("Credential=ASIA", "/eu-west-1/glue/");
        });
        assertThat(seen).anyMatch(request -> request.body().path("SkipArchive").asBoolean());
    }

    @Test
    void namesTheSettingToCheck() throws IOException {
        String down = catalogWith(Map.of(
                "hive.metastore.glue.endpoint-url",
                "http://%s:%s".formatted(Service.HOST, Service.freePort()),
                "hive.metastore.glue.max-error-retries",
                "0"));
        assertFails("SELECT * FROM %s.test.any".formatted(down), "hive.metastore.glue.endpoint-url");
        String homeless = catalogWith(Map.of("hive.metastore.glue.default-warehouse-dir", ""));
        assertFails(
                "CREATE TABLE %s.test.homeless (id integer)".formatted(homeless),
                "hive.metastore.glue.default-warehouse-dir");
        assertThatThrownBy(() -> catalogWith(Map.of("hive.metastore.glue.aws-secret-key", "")))
                .hasStackTraceContaining("go together");
    }

    /** The first {@code victims} requests of the operation meet the fault. Gives the count of all its requests. */
    private AtomicInteger inject(String operation, int victims, Interceptor fault) {
        AtomicInteger requests = new AtomicInteger();
        glue.intercept(request -> request.operation().equals(operation) && requests.getAndIncrement() < victims
                ? fault.handle(request)
                : glue.answer(request));
        return requests;
    }

    private String newTable() {
        String name = "t_" + randomNameSuffix();
        assertUpdate("CREATE TABLE %s AS SELECT 1 id".formatted(name), 1);
        return name;
    }

    private JsonNode entry(String table) throws IOException {
        return glue.call("GetTable", "{\"DatabaseName\": \"test\", \"Name\": \"%s\"}".formatted(table))
                .get("Table");
    }

    private Set<Path> files(String table) throws IOException {
        try (Stream<Path> files = Files.walk(glue.root().resolve("warehouse/test.db/" + table))) {
            return files.filter(Files::isRegularFile).collect(toImmutableSet());
        }
    }

    private void assertFails(String sql, String message) {
        assertThatThrownBy(() -> computeActual(sql)).hasMessageContaining(message);
    }

    private String catalogWith(Map<String, String> changes) {
        String name = "lake_" + randomNameSuffix();
        getQueryRunner().createCatalog(name, "serac", properties(changes));
        return name;
    }

    /** A property with an empty value is left out. */
    private Map<String, String> properties(Map<String, String> changes) {
        Map<String, String> properties = new HashMap<>(glue.catalogProperties());
        properties.putAll(changes);
        properties.values().removeIf(String::isEmpty);
        return properties;
    }
}
