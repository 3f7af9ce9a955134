package io.serac.catalog;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static io.trino.testing.TestingNames.randomNameSuffix;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.testing.SeracQueryRunner;
import io.serac.testing.TableBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.HasTableOperations;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No statement deletes a file that is not its table's alone. */
@ExtendWith(SharedStorage.Shared.class)
@ResourceLock("shared storage")
final class TestFileOwnership {
    private static final String EXPIRE = "ALTER TABLE %s EXECUTE expire_snapshots(retention_threshold => '0s')";
    private static final String REMOVE_ORPHANS =
            "ALTER TABLE %s EXECUTE remove_orphan_files(retention_threshold => '0s')";
    private static final String NO_GC = "extra_properties = MAP(ARRAY['gc.enabled'], ARRAY['false'])";

    private final SharedStorage lake;

    TestFileOwnership(SharedStorage lake) {
        this.lake = lake;
    }

    @ParameterizedTest
    @ValueSource(strings = {"rest", "serac"})
    void dropKeepsEveryFileWithoutGarbageCollection(String catalog) {
        String folder = "local:///no_gc_" + catalog;
        lake.run("CREATE TABLE %s.test.no_gc WITH (location = '%s', %s) AS SELECT 1 id"
                .formatted(catalog, folder, NO_GC));
        lake.run("CREATE OR REPLACE TABLE %s.test.no_gc AS SELECT 2 id".formatted(catalog));
        Set<Path> before = lake.files(folder);
        lake.run("DROP TABLE %s.test.no_gc".formatted(catalog));
        assertThat(lake.files(folder)).isEqualTo(before);
    }

    @Test
    void aFolderCatalogSetsAsideATableWithoutGarbageCollection() {
        lake.run(
                "CREATE TABLE folder.test.no_gc WITH (%s) AS SELECT 1 id".formatted(NO_GC),
                "DROP TABLE folder.test.no_gc");
        Path kept = lake.files("local:///folder/test/no_gc").stream()
                .filter(file -> file.toString().endsWith(".metadata.json"))
                .collect(onlyElement());
        lake.run(
                "CREATE TABLE folder.test.no_gc AS SELECT 2 id",
                REMOVE_ORPHANS.formatted("folder.test.no_gc"),
                "DROP TABLE folder.test.no_gc",
                "CALL serac.system.register_table('test', 'revived', 'local:///folder/test/no_gc', '%s')"
                        .formatted(kept.getFileName()));
        lake.assertIds("serac.test.revived", 1);
    }

    @Test
    void onlyARestServerDeletesItsTablesFiles() {
        lake.writeRow("local:///loose_for_rest/rows.parquet", 2);
        lake.run(
                "CREATE TABLE rest.test.borrowing WITH (location = 'local:///rest_borrowing') AS SELECT 1 id",
                "ALTER TABLE rest.test.borrowing EXECUTE add_files('local:///loose_for_rest', 'PARQUET')",
                "DROP TABLE rest.test.borrowing",
                "CALL serac.system.register_table('test', 'undropped', 'local:///rest_borrowing')");
        lake.assertIds("serac.test.undropped", 1, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"other", "rest"})
    void aRegisteredCopyIsReadOnly(String catalog) {
        String original = "original_" + catalog;
        lake.run("CREATE TABLE %1$s WITH (location = 'local:///%1$s') AS SELECT 1 id".formatted(original));
        Set<Path> before = lake.files("local:///" + original);
        lake.copy("local:///" + original, "local:///copy_" + catalog);
        String register = "CALL %1$s.system.register_table('test', 'copy', 'local:///copy_%1$s')".formatted(catalog);
        String copy = catalog + ".test.copy";
        lake.run(register);
        for (String change : List.of(
                "COMMENT ON TABLE %s IS 'mine'", "INSERT INTO %s VALUES 2", "CREATE OR REPLACE TABLE %s (id int)")) {
            lake.assertFails(change.formatted(copy), "read-only");
        }
        lake.run("DROP TABLE " + copy, register);
        assertThat(lake.files("local:///" + original)).isEqualTo(before);

        lake.run("DROP TABLE " + original);
        assertThat(lake.files("local:///" + original)).isEmpty();
        lake.assertIds(copy, 1);
    }

    @ParameterizedTest
    @CsvSource({"serac, serac", "serac, other", "iceberg, serac"})
    void oldMetadataStaysWhileAnotherNameIsAtIt(String registeredThrough, String catalog) {
        String name = "short_log_" + randomNameSuffix();
        lake.run(
                "CREATE TABLE %1$s WITH (location = 'local:///%1$s', delete_after_commit_enabled = true, max_previous_versions = 1) AS SELECT 1 id"
                        .formatted(name));
        String second = "%s.test.%s_2".formatted(catalog, name);
        if (registeredThrough.equals("iceberg")) {
            try (TableBuilder table = TableBuilder.load(lake.path("local:///"), name)) {
                registerWithoutSerac(
                        name + "_2",
                        ((HasTableOperations) table.table())
                                .operations()
                                .current()
                                .metadataFileLocation());
            }
        } else {
            lake.run("CALL %1$s.system.register_table('test', '%2$s_2', 'local:///%2$s')".formatted(catalog, name));
        }
        lake.run("INSERT INTO %s VALUES 2".formatted(second), "INSERT INTO %s VALUES 3".formatted(second));
        lake.assertIds("serac.test." + name, 1);
        lake.run("DROP TABLE " + second);
        lake.assertIds("serac.test." + name, 1);
    }

    @Test
    void namesInTwoCatalogsAreMaintainedApart() {
        lake.run(
                "CREATE TABLE forked WITH (location = 'local:///forked') AS SELECT 1 id",
                "CALL other.system.register_table('test', 'forked', 'local:///forked')",
                "INSERT INTO other.test.forked VALUES 2",
                "INSERT INTO forked VALUES 3");
        Path own = lake.path((String)
                lake.column("SELECT \"$path\" FROM forked WHERE id = 3").getFirst());
        lake.run("TRUNCATE TABLE forked", EXPIRE.formatted("forked"));
        assertThat(own).doesNotExist();
        lake.run(REMOVE_ORPHANS.formatted("forked"), "DROP TABLE forked");
        lake.assertIds("other.test.forked", 1, 2);

        lake.run(REMOVE_ORPHANS.formatted("other.test.forked"), "DROP TABLE other.test.forked");
        assertThat(lake.files("local:///forked")).isEmpty();
    }

    @Test
    void aTableThatMovedToAnotherCatalogOwnsItsFiles() {
        lake.run(
                "CREATE TABLE moved WITH (location = 'local:///moved') AS SELECT 1 id",
                "CALL system.unregister_table('test', 'moved')",
                "CALL other.system.register_table('test', 'moved', 'local:///moved')",
                "DROP TABLE other.test.moved");
        assertThat(lake.files("local:///moved")).isEmpty();
    }

    @Test
    void removingANameThatLeftNoNoteCancelsNoLaterRegistration() {
        lake.run("CREATE TABLE other.test.recounted AS SELECT 1 id");
        String folder = "local:///other/test/recounted";
        registerWithoutSerac(
                "recounted",
                folder + "/metadata/" + metadataFiles(folder).getFirst().getFileName());
        lake.run(
                "CALL system.unregister_table('test', 'recounted')",
                "CALL other.system.unregister_table('test', 'recounted')",
                "CALL system.register_table('test', 'recounted', '%s')".formatted(folder),
                "CALL other.system.register_table('test', 'recounted', '%s')".formatted(folder),
                "DROP TABLE other.test.recounted");
        lake.assertIds("serac.test.recounted", 1);
    }

    @Test
    void commitsUnderANameThatLeftNoNoteAreSeen() {
        lake.run("CREATE TABLE other.test.unnoted AS SELECT 1 id");
        registerWithoutSerac(
                "unnoted",
                "local:///other/test/unnoted/metadata/"
                        + metadataFiles("local:///other/test/unnoted")
                                .getFirst()
                                .getFileName());
        lake.run(
                "INSERT INTO unnoted VALUES 2",
                REMOVE_ORPHANS.formatted("other.test.unnoted"),
                "DROP TABLE other.test.unnoted");
        lake.assertIds("serac.test.unnoted", 1, 2);
    }

    @Test
    void aFolderWithBothNamingSchemesIsRefused() {
        lake.run(
                "CREATE TABLE folder.test.both AS SELECT 1 id",
                "CALL system.register_table('test', 'both', 'local:///folder/test/both')");
        lake.assertFails("DROP TABLE folder.test.both", "a name in another catalog");
        lake.run("INSERT INTO serac.test.both VALUES 2");
        for (String sql : List.of("TABLE %s", REMOVE_ORPHANS, "DROP TABLE %s")) {
            lake.assertFails(
                    sql.formatted("folder.test.both"), "written through different catalogs", "version-hint.text");
        }
        String register = "CALL other.system.register_table('test', 'both', 'local:///folder/test/both'";
        lake.assertFails(register + ")", "written through different catalogs", "metadata_file_name");
        lake.run(register + ", 'v1.metadata.json')");
        lake.assertIds("other.test.both", 1);
        lake.assertIds("serac.test.both", 1, 2);
    }

    @Test
    void aFolderWithAFailedCommitIsRefusedUntilTheFileIsNamed() {
        String folder = "local:///folder/test/failed";
        lake.run("CREATE TABLE other.test.failed WITH (location = '%s') AS SELECT 1 id".formatted(folder));
        FaultyDriver.failNextCommit(lake.url("other"), new FaultyDriver.Fault("08006", false));
        lake.assertFails("INSERT INTO other.test.failed VALUES 2", "may or may not");
        lake.assertFails("TABLE folder.test.failed", "a commit that may have failed", "version-hint.text");
        List<Path> before = metadataFiles(folder);
        lake.run("INSERT INTO other.test.failed VALUES 3");
        lake.assertFails("TABLE folder.test.failed", "have the same number", "version-hint.text");

        Path committed = metadataFiles(folder).stream()
                .filter(file -> !before.contains(file))
                .collect(onlyElement());
        Path hint = lake.write(
                folder + "/metadata/version-hint.text",
                committed.getFileName().toString().getBytes(UTF_8));
        lake.assertIds("folder.test.failed", 1, 3);

        // A later commit shows which of the two won, unless the hint says otherwise
        lake.run("INSERT INTO other.test.failed VALUES 4");
        lake.write(
                folder + "/metadata/version-hint.text",
                committed.getFileName().toString().replace(".metadata.json", "").getBytes(UTF_8));
        lake.assertFails("TABLE folder.test.failed", "the hinted one and the highest");
        assertThat(hint.toFile().delete()).isTrue();
        lake.assertIds("folder.test.failed", 1, 3, 4);
    }

    @Test
    void aFolderWithTwoHistoriesIsRefused() {
        String folder = "local:///folder/test/histories";
        lake.run(
                "CREATE TABLE histories WITH (location = '%s') AS SELECT 1 id".formatted(folder),
                "CALL other.system.register_table('test', 'histories', '%s')".formatted(folder));
        IntStream.range(0, 5)
                .forEach(id ->
                        lake.run("INSERT INTO %s.test.histories VALUES %s".formatted(id < 2 ? "serac" : "other", id)));
        lake.assertFails("TABLE folder.test.histories", "belong to different histories");
    }

    @ParameterizedTest
    @CsvSource({"history.expire.max-snapshot-age-ms, 7776000000, 3", "history.expire.min-snapshots-to-keep, 2, 2"})
    void expiryKeepsWhatTheTableAsksFor(String property, String value, long snapshots) {
        String name = "retained_" + snapshots;
        lake.run(
                "CREATE TABLE %s WITH (extra_properties = MAP(ARRAY['%s'], ARRAY['%s'])) AS SELECT 1 id"
                        .formatted(name, property, value),
                "CREATE OR REPLACE TABLE %s AS SELECT 2 id".formatted(name),
                "INSERT INTO %s VALUES 3".formatted(name),
                "ALTER TABLE %s EXECUTE expire_snapshots(retention_threshold => '0s', retain_last => 1)"
                        .formatted(name));
        assertThat(lake.column("SELECT count(*) FROM \"%s$snapshots\"".formatted(name)))
                .containsExactly(snapshots);
    }

    @Test
    void aReplacementKeepsTheRetentionOfItsMainBranch() {
        lake.run("CREATE TABLE main_retention AS SELECT 1 id");
        try (TableBuilder table = TableBuilder.load(lake.path("local:///"), "main_retention")) {
            table.table().manageSnapshots().setMinSnapshotsToKeep("main", 7).commit();
        }
        lake.run("CREATE OR REPLACE TABLE main_retention AS SELECT 2 id");
        assertThat(lake.column("SELECT min_snapshots_to_keep FROM \"main_retention$refs\""))
                .containsExactly(7);
    }

    @Test
    void orphanRemovalLeavesHiddenPathsAndOtherTablesFiles() {
        lake.run(
                "CREATE TABLE host WITH (location = 'local:///host', partitioning = ARRAY['_p']) AS SELECT 1 id, 1 _p");
        List<Path> hidden = Stream.of("_delta_log/0.json", ".checkpoint/offsets", "data/_SUCCESS")
                .map(file -> lake.write("local:///host/" + file, new byte[1]))
                .toList();
        Path stray = lake.write("local:///host/data/_p=1/stray.parquet", new byte[1]);
        List<String> guests = List.of("iceberg.test.guest", "other.test.guest");
        guests.forEach(guest -> lake.run(
                "CREATE TABLE %1$s WITH (data_location = 'local:///host/%1$s') AS SELECT 2 id".formatted(guest)));
        lake.run(
                "CREATE TABLE rest.test.guest (id int)",
                "ALTER TABLE rest.test.guest SET PROPERTIES data_location = 'local:///host/later'",
                "INSERT INTO rest.test.guest VALUES 2");

        lake.run(REMOVE_ORPHANS.formatted("host"));
        assertThat(stray).doesNotExist();
        assertThat(hidden).allMatch(Files::exists);
        Stream.of("serac", "other", "rest").forEach(catalog -> lake.assertIds(catalog + ".test.guest", 2));
    }

    @Test
    void expiryLeavesTheFilesOfANestedTable() {
        lake.run(
                "CREATE TABLE nest (id int) WITH (location = 'local:///nest')",
                "CREATE TABLE other.test.nested WITH (location = 'local:///nest/nested') AS SELECT 1 id",
                "ALTER TABLE nest EXECUTE add_files('local:///nest/nested/data', 'PARQUET')",
                "TRUNCATE TABLE nest",
                EXPIRE.formatted("nest"));
        lake.assertIds("other.test.nested", 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void importedFilesStayInsideTheTablesOwnFolders(boolean withNote) throws IOException {
        String name = "importer_" + withNote;
        lake.run(
                "CREATE TABLE %1$s WITH (location = 'local:///%1$s', data_location = 'local:///%1$s_data') AS SELECT 1 id"
                        .formatted(name));
        Path imported = lake.writeRow("local:///%s_data/export/part-%s.parquet".formatted(name, UUID.randomUUID()), 2);
        lake.run("ALTER TABLE %1$s EXECUTE add_files('local:///%1$s_data/export', 'PARQUET')".formatted(name));
        if (!withNote) {
            // As after another engine's import
            for (Path note : lake.files("local:///%s/metadata/_serac".formatted(name))) {
                Files.delete(note);
            }
        }
        lake.run("DROP TABLE " + name);
        assertThat(lake.files("local:///%s_data".formatted(name))).containsExactly(imported);
        assertThat(lake.files("local:///" + name)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"other, local:///lender_other/data", "serac, local:///lent_from_outside"})
    void aTableKeepsTheFilesThatAnotherImported(String catalog, String dataFolder) {
        String lender = "lender_" + catalog;
        lake.run(
                "CREATE TABLE %1$s WITH (location = 'local:///%1$s', data_location = '%2$s') AS SELECT 1 id"
                        .formatted(lender, dataFolder),
                "CREATE TABLE %s.test.borrower (id int)".formatted(catalog),
                "ALTER TABLE %s.test.borrower EXECUTE add_files('%s', 'PARQUET')".formatted(catalog, dataFolder),
                "TRUNCATE TABLE " + lender,
                EXPIRE.formatted(lender),
                REMOVE_ORPHANS.formatted(lender),
                "DROP TABLE " + lender);
        lake.assertIds(catalog + ".test.borrower", 1);
    }

    @Test
    void aStrayFileDoesNotBlockANewTable() {
        lake.run("CREATE TABLE other.test.again AS SELECT 1 id");
        Path stray = lake.write("local:///other/test/again/stray.txt", new byte[1]);
        lake.run(
                "DROP TABLE other.test.again",
                "CREATE TABLE other.test.again AS SELECT 2 id",
                REMOVE_ORPHANS.formatted("other.test.again"));
        assertThat(stray).exists();
        lake.run("CALL other.system.unregister_table('test', 'again')");
        lake.assertFails(
                "CREATE TABLE other.test.again (id int)", "non-empty location", "iceberg.unique-table-location");
    }

    @ParameterizedTest
    @ValueSource(strings = {"other", "rest", "folder"})
    void aNoteOfAnUnknownVersionKeepsEveryFile(String catalog) {
        String table = catalog + ".test.noted";
        String folder = "local:///%s/test/noted".formatted(catalog);
        lake.writeRow("local:///loose_for_%s_note/rows.parquet".formatted(catalog), 2);
        lake.run(
                "CREATE TABLE %s WITH (location = '%s', delete_after_commit_enabled = %s, max_previous_versions = 1) AS SELECT 1 id"
                        .formatted(table, folder, !catalog.equals("rest")),
                "ALTER TABLE %s EXECUTE add_files('local:///loose_for_%s_note', 'PARQUET')".formatted(table, catalog));
        assertThat(lake.files(folder + "/metadata/_serac"))
                .singleElement()
                .asString()
                .endsWith(".v1.json");

        lake.write(folder + "/metadata/_serac/lease-1.v2.json", "{}".getBytes(UTF_8));
        Set<Path> before = lake.files(folder);
        lake.run("TRUNCATE TABLE " + table);
        lake.assertFails(EXPIRE.formatted(table), "lease-1.v2.json", "format version");
        lake.assertFails(REMOVE_ORPHANS.formatted(table), "lease-1.v2.json", "format version");
        if (catalog.equals("folder")) {
            lake.assertFails("DROP TABLE " + table, "lease-1.v2.json", "format version");
        } else {
            lake.run("DROP TABLE " + table);
        }
        assertThat(lake.files(folder)).containsAll(before);
    }

    private List<Path> metadataFiles(String folder) {
        return lake.files(folder).stream()
                .filter(file -> file.toString().endsWith(".metadata.json"))
                .toList();
    }

    /** As another engine does it, with no note in the table's folder. */
    private void registerWithoutSerac(String name, String metadataFile) {
        try (Connection connection = DriverManager.getConnection(SeracQueryRunner.jdbcUrl(lake.runner()));
                PreparedStatement insert = connection.prepareStatement(
                        "INSERT INTO iceberg_tables (catalog_name, table_namespace, table_name, metadata_location) VALUES ('lake', 'test', ?, ?)")) {
            insert.setString(1, name);
            insert.setString(2, metadataFile);
            insert.executeUpdate();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
