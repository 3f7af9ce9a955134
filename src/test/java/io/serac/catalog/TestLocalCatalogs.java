package io.serac.catalog;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.testing.TestingNames.randomNameSuffix;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.spi.security.Identity;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.Type;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.MaterializedResult;
import io.trino.testing.QueryRunner;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The jdbc and hadoop catalogs, and tables by location, through SQL. */
final class TestLocalCatalogs extends AbstractTestQueryFramework {
    private Path root;

    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        QueryRunner runner = SeracQueryRunner.builder()
                .addSeracProperty("serac.location-tables.allowed-folders", "local:///folders/open")
                .addSeracProperty("iceberg.register-table-procedure.enabled", "true")
                .addSeracProperty("iceberg.add-files-procedure.enabled", "true")
                .build();
        root = SeracQueryRunner.root(runner);
        runner.createCatalog(
                "folder",
                "serac",
                Map.of("iceberg.catalog.type", "hadoop", "iceberg.catalog.warehouse", root + "/folders"));
        runner.execute("CREATE SCHEMA folder.test");
        return runner;
    }

    @ParameterizedTest
    @ValueSource(strings = {"serac", "folder"})
    void commitsEightInsertsAtOnce(String catalog) throws Exception {
        assertUpdate("CREATE TABLE %s.test.contended (id integer)".formatted(catalog));
        try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
            List<Future<MaterializedResult>> inserts = IntStream.range(0, 8)
                    .mapToObj(id -> threads.submit(
                            () -> computeActual("INSERT INTO %s.test.contended VALUES %s".formatted(catalog, id))))
                    .toList();
            for (Future<MaterializedResult> insert : inserts) {
                insert.get();
            }
        }
        assertQuery("SELECT count(*), sum(id) FROM %s.test.contended".formatted(catalog), "VALUES (8, 28)");
    }

    @Test
    void seesAnotherEnginesCommitAtOnce() {
        assertUpdate("CREATE TABLE iceberg.test.shared AS SELECT 1 AS id", 1);
        assertQuery("SELECT * FROM shared", "VALUES 1");
        assertUpdate("INSERT INTO iceberg.test.shared VALUES 2", 1);
        assertUpdate("INSERT INTO shared VALUES 3", 1);
        assertQuery("SELECT * FROM iceberg.test.shared", "VALUES 1, 2, 3");
    }

    @Test
    void keepsViewsWhereTheyArePut() {
        String create = "CREATE OR REPLACE VIEW %s WITH (location = 'local:///%s') AS SELECT %s AS id";
        assertUpdate(create.formatted("placed", "views/", 1));
        assertUpdate(create.formatted("neighbour", "views", 2));
        assertUpdate(create.formatted("placed", "views", 3));
        assertQueryFails(create.formatted("placed", "elsewhere", 4), "Cannot change the location of view .*");
        for (String view : List.of("placed", "iceberg.test.placed")) {
            assertQuery("SELECT * FROM " + view, "VALUES 3");
            assertThat((String) computeScalar("SHOW CREATE VIEW " + view)).contains("location = 'local:///views'");
        }

        assertUpdate("DROP VIEW placed");
        assertQuery("SELECT * FROM iceberg.test.neighbour", "VALUES 2");
        assertUpdate("DROP VIEW neighbour");
        assertQueryFails(create.formatted("absent.placed", "views", 5), ".*Schema absent not found");
        assertQueryFails("ALTER SCHEMA test SET AUTHORIZATION ada", "Schema 'test' cannot have an owner.*");
    }

    @Test
    void sharesViewsAndKeepsTheirExactTypes() {
        assertUpdate("CREATE VIEW ours COMMENT 'short' AS SELECT 'abc' AS code, TINYINT '1' AS small");
        assertUpdate("COMMENT ON COLUMN ours.code IS 'three letters'");
        assertQuery(
                "DESCRIBE ours", "VALUES ('code', 'varchar(3)', '', 'three letters'), ('small', 'tinyint', '', '')");
        assertQuery("SELECT * FROM iceberg.test.ours", "VALUES ('abc', 1)");

        assertUpdate("CREATE OR REPLACE VIEW iceberg.test.ours AS SELECT 'longer' AS code, 100000 AS small");
        assertQuery("SELECT * FROM ours", "VALUES ('longer', 100000)");
        assertUpdate("CREATE OR REPLACE VIEW ours SECURITY INVOKER AS SELECT 1 AS id");
        assertThat((String) computeScalar("SHOW CREATE VIEW iceberg.test.ours"))
                .contains("SECURITY INVOKER")
                .doesNotContain("short");
        assertUpdate("DROP VIEW ours");
        assertQueryFails("CREATE VIEW folder.test.nowhere AS SELECT 1 AS id", "This catalog cannot hold views.*");
    }

    @Test
    void dropsASchemaWholeOrNotAtAll() throws IOException {
        assertUpdate("CREATE SCHEMA folder.whole");
        for (String table : List.of("a", "m", "z")) {
            assertUpdate("CREATE TABLE folder.whole.%s AS SELECT 1 id".formatted(table), 1);
        }
        Path moved = Files.move(root.resolve("folders/whole/m"), root.resolve("folders/whole/moved"));
        assertQueryFails(
                "DROP SCHEMA folder.whole CASCADE",
                "Cannot drop schema 'whole', and nothing in it was dropped: Table whole.moved is read-only.*");
        assertQuery("SHOW TABLES FROM folder.whole", "VALUES 'a', 'moved', 'z'");

        Files.move(moved, root.resolve("folders/whole/m"));
        assertUpdate("DROP SCHEMA folder.whole CASCADE");
    }

    @ParameterizedTest
    @CsvSource({"serac, /warehouse/shown", "folder, /folders/shown"})
    void showsTheLocationOfASchemaThatWasGivenNone(String catalog, String folder) {
        assertUpdate("CREATE SCHEMA %s.shown".formatted(catalog));
        String statement = (String) computeScalar("SHOW CREATE SCHEMA %s.shown".formatted(catalog));
        assertThat(statement).contains(folder + "'");
        assertUpdate("DROP SCHEMA %s.shown".formatted(catalog));
        assertUpdate(statement);
    }

    @Test
    void readsVersionsThatAreTimes() throws IOException {
        Path metadata = folderTable("timed").resolve("metadata");
        Files.move(metadata.resolve("v1.metadata.json"), metadata.resolve("v4102444800.metadata.json"));
        assertUpdate("INSERT INTO folder.test.timed VALUES 2", 1);
        assertQuery("SELECT * FROM folder.test.timed", "VALUES 1, 2");
        assertThat(metadata.resolve("version-hint.text")).hasContent("4102444801");
    }

    @Test
    void findsTheLatestVersionWhateverTheHintSays() throws IOException {
        Path metadata = folderTable("hinted").resolve("metadata");
        assertUpdate("INSERT INTO folder.test.hinted VALUES 2", 1);
        Path hint = metadata.resolve("version-hint.text");
        for (String text : List.of("1", "99", "", "-1", "nonsense", "2\r\n")) {
            Files.writeString(hint, text);
            assertQuery("SELECT * FROM folder.test.hinted", "VALUES 1, 2");
        }
        Files.delete(hint);
        Path latest = metadata.resolve("v2.metadata.json");
        try (OutputStream compressed =
                new GZIPOutputStream(Files.newOutputStream(metadata.resolve("v2.gz.metadata.json")))) {
            Files.copy(latest, compressed);
        }
        Files.delete(latest);
        assertUpdate("INSERT INTO folder.test.hinted VALUES 3", 1);
        assertQuery("SELECT * FROM folder.test.hinted", "VALUES 1, 2, 3");
        assertThat(hint).hasContent("3");
    }

    @Test
    void noticesATableCreatedAgainWithTheSameSizeAndTime() throws IOException {
        Path file = root.resolve("folders/test/again/metadata/v1.metadata.json");
        assertUpdate("CREATE TABLE folder.test.again (a integer)");
        padToOneSize(file);
        assertQuery("DESCRIBE folder.test.again", "VALUES ('a', 'integer', '', '')");
        BasicFileAttributes first = Files.readAttributes(file, BasicFileAttributes.class);
        assertUpdate("DROP TABLE folder.test.again");
        assertThat(root.resolve("folders/test/again")).doesNotExist();

        assertUpdate("CREATE TABLE folder.test.again (b integer)");
        padToOneSize(file);
        Files.setLastModifiedTime(file, first.lastModifiedTime());
        assertThat(file).hasSize(first.size());
        assertQuery("DESCRIBE folder.test.again", "VALUES ('b', 'integer', '', '')");
    }

    /** Snapshot ids are random, and not all of one length. */
    private static void padToOneSize(Path json) throws IOException {
        Files.writeString(json, "%-4096s".formatted(Files.readString(json)));
    }

    @Test
    void readsACopiedTableWhereItLies() throws IOException {
        Path original = folderTable("original");
        assertUpdate("INSERT INTO folder.test.original VALUES 2, 3", 2);
        assertUpdate("DELETE FROM folder.test.original WHERE id = 2", 1);
        copy(original, root.resolve("folders/Mixed/CopiedTable"));

        assertQueryFails(
                "INSERT INTO folder.mixed.copiedtable VALUES 4",
                "Table mixed.copiedtable is read-only: it was copied or moved.*");
        assertQueryFails("DROP TABLE folder.mixed.copiedtable", ".*is read-only.*");
        assertUpdate("DROP TABLE folder.test.original");
        assertQuery("SHOW TABLES FROM folder.mixed", "VALUES 'copiedtable'");
        assertQuery("SELECT * FROM folder.mixed.copiedtable", "VALUES 1, 3");
    }

    @Test
    void opensATableByItsLocationInAnAllowedFolder() throws IOException {
        assertUpdate("CREATE TABLE lent AS SELECT 1 AS id", 1);
        copy(folderOf("lent"), root.resolve("folders/open/Sales"));
        folderTable("closed");

        assertQuery("SELECT * FROM \"$location\".\"local:///folders/open/Sales\"", "VALUES 1");
        assertQuery("SELECT count(*) FROM \"$location\".\"local:///folders/open/Sales$snapshots\"", "VALUES 1");
        assertQueryFails("DELETE FROM \"$location\".\"local:///folders/open/Sales\"", ".*read-only.*");
        assertQueryFails("DROP TABLE \"$location\".\"local:///folders/open/Sales\"", ".*read-only.*");
        assertQueryFails(
                "SELECT * FROM \"$location\".\"local:///folders/test/closed\"",
                ".*serac.location-tables.allowed-folders");
        assertQueryFails("SELECT * FROM \"$location\".\"local:///folders/open/../test/closed\"", ".*does not exist");

        assertUpdate(
                "CREATE TABLE reaching WITH (location = 'local:///folders/open/reaching', data_location = 'local:///not_open') AS SELECT 1 AS id",
                1);
        assertQuery("TABLE reaching", "VALUES 1");
        assertQueryFails(
                "SELECT * FROM \"$location\".\"local:///folders/open/reaching\"",
                "The table names the file local:///not_open/.*serac.location-tables.allowed-folders");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "\"format-version\":2|\"format-version\":4|format version 4",
                "\"properties\":{|\"properties\":{\"encryption.key-id\":\"key\",|is encrypted",
                "\"schemas\"|\"schemas|v1.metadata.json is damaged",
                "\"current-schema-id\":0|\"current-schema-id\":7|v1.metadata.json is damaged"
            })
    void refusesMetadataThatItCannotRead(String before, String after, String message) throws IOException {
        String name = "refused_" + randomNameSuffix();
        Path file = folderTable(name).resolve("metadata/v1.metadata.json");
        Files.writeString(file, Files.readString(file).replace(before, after));
        assertThatThrownBy(() -> computeActual("SELECT * FROM folder.test." + name))
                .hasMessageContainingAll(name, message);
    }

    @Test
    void listsAndDropsAroundABrokenTable() throws IOException {
        assertUpdate("CREATE SCHEMA listed");
        assertUpdate("CREATE TABLE listed.sound (id integer) COMMENT 'fine'");
        assertUpdate("CREATE VIEW listed.seen AS SELECT 1 AS one");
        assertUpdate("CREATE TABLE listed.broken (id integer) WITH (location = 'local:///broken')");
        MoreFiles.deleteRecursively(root.resolve("broken"), RecursiveDeleteOption.ALLOW_INSECURE);
        assertUpdate("CALL system.flush_caches()");

        assertQuery("SHOW TABLES FROM listed", "VALUES 'sound', 'seen', 'broken'");
        assertQuery(
                "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = 'listed'",
                "VALUES ('sound', 'id'), ('seen', 'one')");
        assertQuery(
                "SELECT table_name, comment FROM system.metadata.table_comments WHERE catalog_name = 'serac' AND schema_name = 'listed'",
                "VALUES ('sound', 'fine'), ('seen', NULL)");
        assertQueryFails("SELECT * FROM listed.broken", "Metadata file local:///broken/metadata/.* does not exist");
        assertUpdate("DROP SCHEMA listed CASCADE");
    }

    @Test
    void resolvesNamesInMixedCase() throws SQLException {
        assertUpdate("CREATE TABLE plain AS SELECT 1 AS id", 1);
        try (Connection connection = DriverManager.getConnection(SeracQueryRunner.jdbcUrl(getQueryRunner()));
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "UPDATE iceberg_tables SET table_namespace = 'Sales', table_name = 'Orders' WHERE table_name = 'plain'");
            assertUpdate("INSERT INTO sales.orders VALUES 2", 1);
            assertQuery("SELECT * FROM sales.orders", "VALUES 1, 2");
            assertQuery("SHOW TABLES FROM sales", "VALUES 'orders'");

            statement.execute(
                    "INSERT INTO iceberg_tables (catalog_name, table_namespace, table_name) VALUES ('lake', 'Sales', 'ORDERS')");
            assertQueryFails("SELECT * FROM sales.orders", ".*ambiguous: the catalog holds \\[ORDERS, Orders].*");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"..", "../escaped", "a/../../b", "/rooted"})
    void keepsATableInsideItsSchemasFolder(String name) {
        assertUpdate("CREATE TABLE \"%s\" AS SELECT 1 AS id".formatted(name), 1);
        assertThat(folderOf("\"" + name + "\"").normalize()).hasParentRaw(root.resolve("warehouse/test"));
        assertQueryFails(
                "CREATE TABLE folder.test.\"%s\" (id integer)".formatted(name),
                "In a hadoop catalog a name is a folder's name.*");
    }

    @Test
    void dropsOnlyATablesOwnFiles() throws IOException {
        assertUpdate("CREATE TABLE outside WITH (location = 'local:///nest') AS SELECT 1 AS id", 1);
        assertUpdate("CREATE TABLE inside WITH (location = 'local:///nest/inside') AS SELECT 2 AS id", 1);
        assertUpdate("CREATE TABLE borrower (id integer)");
        assertQuerySucceeds("ALTER TABLE borrower EXECUTE add_files('local:///nest/inside/data', 'PARQUET')");
        assertUpdate("CALL system.register_table('test', 'alias', 'local:///nest/inside')");
        Path note = Files.writeString(root.resolve("nest/note.txt"), "not a table's");

        for (String table : List.of("outside", "borrower", "alias")) {
            assertUpdate("DROP TABLE " + table);
        }
        assertUpdate("CALL system.flush_caches()");
        assertQuery("SELECT * FROM inside", "VALUES 2");
        assertUpdate("DROP TABLE inside");
        try (Stream<Path> left = Files.walk(root.resolve("nest"))) {
            assertThat(left.filter(Files::isRegularFile)).containsExactly(note);
        }
    }

    @Test
    void enforcesItsOwnAccessControl() throws IOException {
        assertUpdate("CREATE TABLE guarded AS SELECT 1 AS id", 1);
        Path rules = Files.writeString(
                root.resolve("rules.json"), "{\"tables\": [{\"user\": \"reader\", \"privileges\": [\"SELECT\"]}]}");
        createCatalog("read_only", Map.of("iceberg.security", "read-only"));
        createCatalog("by_rules", Map.of("iceberg.security", "FILE", "security.config-file", rules.toString()));
        createCatalog("by_system", Map.of("iceberg.security", "system"));

        assertQuery("SELECT * FROM by_system.test.guarded", "VALUES 1");
        assertQuery("SELECT * FROM read_only.test.guarded", "VALUES 1");
        assertQueryFails("INSERT INTO read_only.test.guarded VALUES 2", "Access Denied.*");
        Session reader = Session.builder(getSession())
                .setIdentity(Identity.ofUser("reader"))
                .build();
        assertQuery(reader, "SELECT count(*) FROM by_rules.test.guarded", "VALUES 1");
        assertQueryFails("SELECT count(*) FROM by_rules.test.guarded", "Access Denied.*");
    }

    @Test
    void namesTheSettingOfACatalogOutOfReach() throws IOException {
        int closed;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closed = socket.getLocalPort();
        }
        createCatalog(
                "no_database",
                Map.of(
                        "iceberg.jdbc-catalog.driver-class",
                        "org.postgresql.Driver",
                        "iceberg.jdbc-catalog.connection-url",
                        "jdbc:postgresql://127.0.0.1:%s/lake?password=hidden".formatted(closed)));
        getQueryRunner()
                .createCatalog("no_hive", "serac", Map.of("hive.metastore.uri", "thrift://127.0.0.1:" + closed));
        getQueryRunner()
                .createCatalog(
                        "no_rest",
                        "serac",
                        Map.of(
                                "iceberg.catalog.type",
                                "rest",
                                "iceberg.rest-catalog.uri",
                                "http://127.0.0.1:" + closed));

        Map.of(
                        "no_database",
                        "iceberg.jdbc-catalog.connection-url",
                        "no_hive",
                        "hive.metastore.uri",
                        "no_rest",
                        "iceberg.rest-catalog.uri")
                .forEach((catalog, setting) -> assertThatThrownBy(
                                () -> computeActual("SELECT * FROM %s.sales.orders".formatted(catalog)))
                        .hasMessageContainingAll("127.0.0.1:" + closed, setting)
                        .hasMessageNotContaining("hidden"));
    }

    @Test
    void takesEverySessionPropertyOfTheBundledConnector() {
        Map<String, Type> ours = sessionProperties("serac");
        assertThat(sessionProperties("iceberg"))
                .isNotEmpty()
                .allSatisfy((name, type) -> assertThat(ours).containsEntry(name, type));
        Session tuned = Session.builder(getSession())
                .setCatalogSessionProperty("serac", "orc_max_buffer_size", "1MB")
                .build();
        assertQuerySucceeds(tuned, "SHOW TABLES");
    }

    private Map<String, Type> sessionProperties(String catalog) {
        return getQueryRunner().getCoordinator().getConnector(catalog).getSessionProperties().stream()
                .collect(toImmutableMap(PropertyMetadata::getName, PropertyMetadata::getSqlType));
    }

    private void createCatalog(String name, Map<String, String> changes) {
        Map<String, String> properties = new HashMap<>(SeracQueryRunner.catalogProperties(getQueryRunner()));
        properties.putAll(changes);
        getQueryRunner().createCatalog(name, "serac", properties);
    }

    private Path folderTable(String name) {
        assertUpdate("CREATE TABLE folder.test.%s AS SELECT 1 AS id".formatted(name), 1);
        return root.resolve("folders/test").resolve(name);
    }

    private Path folderOf(String table) {
        String file = (String) computeScalar("SELECT min(\"$path\") FROM " + table);
        return SeracQueryRunner.path(getQueryRunner(), file.substring(0, file.lastIndexOf("/data/")));
    }

    private static void copy(Path source, Path target) throws IOException {
        Files.createDirectories(target.getParent());
        try (Stream<Path> files = Files.walk(source)) {
            for (Path file : files.toList()) {
                Files.copy(file, target.resolve(source.relativize(file)));
            }
        }
    }
}
