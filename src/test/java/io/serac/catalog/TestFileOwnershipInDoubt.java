package io.serac.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Other tables' files stay also where a folder has two spellings, or its metadata is damaged or incomplete. */
@ExtendWith(SharedStorage.Shared.class)
@ResourceLock("shared storage")
final class TestFileOwnershipInDoubt {
    private final SharedStorage lake;

    TestFileOwnershipInDoubt(SharedStorage lake) {
        this.lake = lake;
    }

    @Test
    void aNameUnderAnotherSpellingOfTheFolderKeepsItsFiles() throws IOException {
        lake.run("CREATE TABLE linked WITH (location = 'local:///linked') AS SELECT 1 id");
        Files.createSymbolicLink(lake.path("local:///link"), lake.path("local:///linked"));
        lake.run(
                "CALL other.system.register_table('test', 'linked', 'local:///link')",
                "TRUNCATE TABLE linked",
                "ALTER TABLE linked EXECUTE expire_snapshots(retention_threshold => '0s')",
                "DROP TABLE linked");
        lake.assertIds("other.test.linked", 1);
    }

    @Test
    void orphanRemovalLeavesADataFolderThatIsSpelledOtherwise() {
        lake.run(
                "CREATE TABLE spelled_host WITH (location = 'local:///spelled_host') AS SELECT 1 id",
                "CREATE TABLE iceberg.test.spelled_guest WITH (data_location = 'file:///spelled_host/guest') AS SELECT 2 id");
        Path stray = lake.write("local:///spelled_host/guest_not/stray.parquet", new byte[1]);
        lake.run("ALTER TABLE spelled_host EXECUTE remove_orphan_files(retention_threshold => '0s')");
        assertThat(stray).doesNotExist();
        lake.assertIds("serac.test.spelled_guest", 2);
    }

    @Test
    void aTableKeepsFilesThatWereImportedUnderAnotherSpelling() {
        lake.run(
                "CREATE TABLE spelled_lender WITH (data_location = 'local:///spelled_data') AS SELECT 1 id",
                "CREATE TABLE spelled_borrower (id int)",
                "ALTER TABLE spelled_borrower EXECUTE add_files('file:///spelled_data', 'PARQUET')",
                "DROP TABLE spelled_lender");
        lake.assertIds("serac.test.spelled_borrower", 1);
    }

    @Test
    void aFolderCatalogDropsNoDamagedTableThatAnotherCatalogNames() {
        lake.run(
                "CREATE TABLE other.test.torn WITH (location = 'local:///folder/test/torn') AS SELECT 1 id",
                "CREATE TABLE folder.test.cut AS SELECT 2 id",
                "CALL other.system.register_table('test', 'cut', 'local:///folder/test/cut')");
        lake.write("local:///folder/test/torn/metadata/00001-unfinished.metadata.json", new byte[] {'{'});
        lake.write("local:///folder/test/cut/metadata/v2.metadata.json", new byte[] {'{'});
        lake.assertFails("DROP TABLE folder.test.torn", "written through another catalog");
        lake.assertFails("DROP TABLE folder.test.cut", "a name in another catalog");
        lake.assertIds("other.test.torn", 1);
        lake.assertIds("other.test.cut", 2);
    }

    @Test
    void aFolderCatalogSetsAsideADamagedTableWithoutGarbageCollection() {
        lake.run(
                "CREATE TABLE folder.test.cut_no_gc WITH (extra_properties = MAP(ARRAY['gc.enabled'], ARRAY['false'])) AS SELECT 1 id");
        lake.write("local:///folder/test/cut_no_gc/metadata/v2.metadata.json", new byte[] {'{'});
        lake.run("DROP TABLE folder.test.cut_no_gc");
        assertThat(lake.files("local:///folder/test/cut_no_gc"))
                .filteredOn(file -> file.toString().endsWith(".metadata.json"))
                .singleElement()
                .asString()
                .contains("/dropped-");
    }

    @Test
    void aVersionThatAReplacementOvertookIsNoOtherName() throws IOException {
        lake.run(
                "CREATE TABLE folder.test.overtaken AS SELECT 1 id",
                "COMMENT ON TABLE folder.test.overtaken IS 'meanwhile'",
                "CREATE OR REPLACE TABLE folder.test.overtaken AS SELECT 2 id");
        // The log of a replacement ends at the version from which it began
        Path latest = lake.path("local:///folder/test/overtaken/metadata/v3.metadata.json");
        Files.writeString(latest, Files.readString(latest).replace("v2.metadata.json", "v1.metadata.json"));
        lake.run("CALL folder.system.flush_caches()", "DROP TABLE folder.test.overtaken");
        assertThat(lake.files("local:///folder/test/overtaken")).isEmpty();
    }

    @Test
    void aRestServerIsNotAskedToPurgeAFolderWithHiddenFiles() {
        lake.run("CREATE TABLE rest.test.checkpointed WITH (location = 'local:///checkpointed') AS SELECT 1 id");
        lake.write("local:///checkpointed/.checkpoint/offsets", new byte[1]);
        Set<Path> before = lake.files("local:///checkpointed");
        lake.run("DROP TABLE rest.test.checkpointed");
        assertThat(lake.files("local:///checkpointed")).isEqualTo(before);
    }
}
