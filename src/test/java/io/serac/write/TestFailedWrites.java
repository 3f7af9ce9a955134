package io.serac.write;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static io.trino.testing.TestingNames.randomNameSuffix;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.airlift.slice.Slices;
import io.serac.catalog.LoadedTable;
import io.serac.manifest.TableSnapshot;
import io.serac.plan.PlanOptions;
import io.serac.testing.SeracQueryRunner;
import io.serac.write.commit.ChangedScan;
import io.serac.write.sink.MergeSink;
import io.serac.write.sink.WriteResult;
import io.serac.write.sink.WriteTarget;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.ConnectorMergeSink;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.SnapshotRef;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(Lake.Shared.class)
final class TestFailedWrites {

    private final Lake lake;

    TestFailedWrites(Lake lake) {
        this.lake = lake;
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void testFailureAtEachStepLeavesTheOldOrTheNewTable(int version) {
        String name = "faulty_" + version;
        lake.run("CREATE TABLE %s WITH (format_version = %s) AS SELECT sequential_number id FROM TABLE(sequence(0, 59))"
                .formatted(name, version));
        String file = Iterables.getOnlyElement(lake.files(name)).file().location();
        Set<String> outcomes = new HashSet<>();
        long changed = 0;
        for (int point = 0; ; point++) {
            Set<Path> before = lake.filesOnDisk(name);
            Faults faults = new Faults(point);
            String outcome = "committed";
            try {
                update(name, file, changed, faults);
            } catch (TrinoException e) {
                outcome = e.getMessage().contains("may or may not have taken effect") ? "unknown" : "failed";
            }
            outcomes.add(outcome);
            if (outcome.equals("failed")) {
                assertThat(Sets.difference(lake.filesOnDisk(name), before))
                        .as("point %s", point)
                        .isEmpty();
            } else {
                changed++;
            }
            long expected = changed;
            assertThat(lake.records(name).stream().map(record -> record.get(0)))
                    .as("point %s", point)
                    .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 60)
                            .mapToObj(id -> id < expected ? id + 100 : id)
                            .toList());
            if (!faults.hasFailed()) {
                break;
            }
        }
        assertThat(outcomes).containsExactlyInAnyOrder("failed", "unknown", "committed");
        lake.assertAllReadersSee(
                name, "SELECT IF(id < %s, id + 100, id) FROM TABLE(sequence(0, 59)) t(id)".formatted(changed));
    }

    @Test
    void testConflictingChangeIsRefusedAndLeavesNothing() {
        for (String rival : List.of(
                "DELETE FROM %s WHERE id = 0",
                "INSERT INTO %s VALUES 7", "TRUNCATE TABLE %s", "ALTER TABLE %s EXECUTE optimize")) {
            String name = "conflict_" + randomNameSuffix();
            lake.run("CREATE TABLE %s AS SELECT sequential_number id FROM TABLE(sequence(0, 3))".formatted(name));
            lake.run("DELETE FROM %s WHERE id = 3".formatted(name));
            String file = Iterables.getOnlyElement(lake.files(name)).file().location();
            LoadedTable read = lake.load(name);
            lake.run(rival.formatted(name));
            Set<Path> before = lake.filesOnDisk(name);
            assertThatThrownBy(() -> update(read, file, 0))
                    .as(rival)
                    .hasMessageStartingWith("Failed to change rows of test." + name);
            assertThat(lake.filesOnDisk(name)).isEqualTo(before);
        }
    }

    @ParameterizedTest
    @CsvSource({"delete merge, false", "delete update, false", "update merge, true"})
    void testStrictestIsolationThatMayApply(String relaxed, boolean commits) {
        String name = "isolated_" + randomNameSuffix();
        lake.run("CREATE TABLE %s AS SELECT sequential_number id FROM TABLE(sequence(0, 3))".formatted(name));
        for (String operation : Splitter.on(' ').split(relaxed)) {
            lake.run(
                    "ALTER TABLE %s SET PROPERTIES extra_properties = MAP(ARRAY['write.%s.isolation-level'], ARRAY['snapshot'])"
                            .formatted(name, operation));
        }
        String file = Iterables.getOnlyElement(lake.files(name)).file().location();
        LoadedTable read = lake.load(name);
        lake.run("INSERT INTO %s VALUES 100".formatted(name));
        if (!commits) {
            assertThatThrownBy(() -> update(read, file, 0)).hasMessageContaining("conflicting files");
        } else {
            update(read, file, 0);
        }
        assertThat(lake.value("SELECT count(*) FROM %s WHERE id = 100".formatted(name)))
                .isEqualTo(commits ? 2L : 1L);
    }

    @Test
    void testRewriteThatLostToADeleteLeavesNoManifest() {
        lake.run("CREATE TABLE outrun WITH (partitioning = ARRAY['p']) AS SELECT * FROM (VALUES 0, 1) t(p)");
        LoadedTable read = lake.load("outrun");
        List<FileScanTask> files = lake.files("outrun");
        lake.run("DELETE FROM outrun WHERE p = 0");
        Set<Path> before = lake.filesOnDisk("outrun");
        assertThatThrownBy(() -> lake.services()
                        .committer()
                        .commit(Lake.SESSION, read, SnapshotRef.MAIN_BRANCH, "optimize", List.of(), commit -> {
                            RewriteFiles rewrite = commit.transaction()
                                    .newRewrite()
                                    .validateFromSnapshot(
                                            read.metadata().currentSnapshot().snapshotId());
                            files.forEach(task -> rewrite.deleteFile(task.file()));
                            commit.stage(rewrite);
                        }))
                .hasMessageContaining("Missing required files");
        assertThat(lake.filesOnDisk("outrun")).isEqualTo(before);
    }

    private void update(String name, String file, long id, Faults faults) {
        update(faults.watch(lake.load(name)), file, id);
    }

    /** Does what {@code UPDATE SET id = id + 100} does for the row whose id is its position in the file. */
    private void update(LoadedTable table, String file, long id) {
        WriteTarget target = Lake.target(table, 1 << 20).withSketchedFields(Set.of(1));
        MergeSink sink = new MergeSink(lake.sink(target), false);
        Block rowId = RowBlock.fromFieldBlocks(
                2, new Block[] {twice(VARCHAR, Slices.utf8Slice(file)), twice(BIGINT, id), twice(BIGINT, null)});
        Block operations = new ByteArrayBlock(2, Optional.empty(), new byte[] {
            ConnectorMergeSink.UPDATE_DELETE_OPERATION_NUMBER, ConnectorMergeSink.UPDATE_INSERT_OPERATION_NUMBER
        });
        sink.storeMergedRows(new Page(twice(BIGINT, id + 100), operations, twice(IntegerType.INTEGER, 0L), rowId));
        ChangedScan scan = new ChangedScan(
                table,
                TableSnapshot.current(table.metadata(), table.storage()),
                SnapshotRef.MAIN_BRANCH,
                List.of(),
                PlanOptions.DEFAULT);
        lake.services()
                .rowChanges()
                .merge(Lake.SESSION, scan, target, WriteResult.of(sink.finish().join()));
    }

    private static Block twice(Type type, Object value) {
        return RunLengthEncodedBlock.create(type, value, 2);
    }

    @Test
    void testErrorInTheCatalogsDatabase() throws SQLException {
        lake.run("CREATE TABLE catalog_error AS SELECT 1 id");
        try (Connection connection = DriverManager.getConnection(SeracQueryRunner.jdbcUrl(lake.runner()));
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "CREATE TRIGGER broken BEFORE UPDATE ON iceberg_tables WHEN NEW.table_name = 'catalog_error' BEGIN SELECT json('{'); END");
        }
        lake.assertFails("INSERT INTO catalog_error VALUES 2", "malformed JSON");
        lake.assertAllReadersSee("catalog_error", "VALUES 1");
    }

    @Test
    void testNoCommitOnDamagedManifest() throws IOException {
        lake.run("CREATE TABLE iceberg.test.damaged AS SELECT 1 id");
        Path manifest = lake.path(lake.inspect(
                "damaged",
                table -> table.currentSnapshot()
                        .allManifests(table.io())
                        .getFirst()
                        .path()));
        byte[] whole = Files.readAllBytes(manifest);
        Files.write(manifest, Arrays.copyOf(whole, whole.length - 1));
        Set<Path> before = lake.filesOnDisk("damaged");
        lake.assertFails("INSERT INTO damaged VALUES 2", manifest.getFileName().toString());
        assertThat(lake.filesOnDisk("damaged")).isEqualTo(before);

        Files.write(manifest, whole);
        lake.run("INSERT INTO damaged VALUES 2");
        lake.assertAllReadersSee("damaged", "VALUES 1, 2");
    }

    @Test
    void testFailedQueryLeavesNoFiles() {
        String failing = "SELECT orderkey, 1 / (orderkey - 59975) x FROM tpch.tiny.lineitem";
        lake.assertFails(
                "CREATE TABLE stillborn WITH (location = 'local:///stillborn', target_max_file_size = '1kB') AS "
                        + failing,
                "Division by zero");
        lake.run("CREATE TABLE untouched (orderkey bigint, x bigint) WITH (target_max_file_size = '1kB')");
        Set<Path> before = lake.filesOnDisk("untouched");
        lake.assertFails("INSERT INTO untouched " + failing, "Division by zero");
        // Writers abort after the client has been told.
        io.trino.testing.assertions.Assert.assertEventually(() -> {
            assertThat(Lake.filesUnder(lake.path("local:///stillborn"))).isEmpty();
            assertThat(lake.filesOnDisk("untouched")).isEqualTo(before);
        });
    }
}
