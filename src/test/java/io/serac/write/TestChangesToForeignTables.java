package io.serac.write;

import static io.trino.testing.TestingNames.randomNameSuffix;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.format.parquet.ApacheFiles;
import io.serac.testing.TableBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Row changes in tables that another engine has shaped. */
@ExtendWith(Lake.Shared.class)
final class TestChangesToForeignTables {
    private final Lake lake;

    TestChangesToForeignTables(Lake lake) {
        this.lake = lake;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "2|DELETE FROM %s WHERE id = 1|3, 4",
                "3|DELETE FROM %s WHERE id %% 2 = 1|4",
                "1|DELETE FROM %s WHERE id = 1|2, 3, 4",
                "2|UPDATE %s SET id = 9 WHERE id = 1|3, 4, 9",
                "2|ALTER TABLE %s EXECUTE optimize|1, 3, 4",
                "2|ALTER TABLE %s EXECUTE optimize_manifests|1, 3, 4"
            })
    void testSourceOfAnOldPartitionSpecWasDropped(int version, String change, String expected) {
        String name = "dropped_source_" + randomNameSuffix();
        lake.run(
                "CREATE TABLE %s WITH (partitioning = ARRAY['p'], format_version = %s) AS SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (3, 'b')) t(id, p)"
                        .formatted(name, version));
        lake.run("INSERT INTO %s VALUES (4, 'c')".formatted(name));
        try (TableBuilder builder = TableBuilder.load(lake.root(), name)) {
            if (version > 1) {
                DataFile second = lake.files(name).stream()
                        .map(FileScanTask::file)
                        .filter(file -> file.recordCount() == 2)
                        .findAny()
                        .orElseThrow();
                builder.commit(builder.equalityDeletes(List.of("id"), second, List.of(TableBuilder.row(2))));
            }
            builder.table().updateSpec().removeField("p").commit();
            builder.table().updateSchema().deleteColumn("p").commit();
        }
        lake.run("INSERT INTO %s VALUES 5".formatted(name));
        lake.run("DELETE FROM %s WHERE id = 5".formatted(name));
        // No snapshot that remains has the column, but its type is still needed
        lake.runner()
                .execute(
                        lake.with("expire_snapshots_min_retention", "0s"),
                        "ALTER TABLE %s EXECUTE expire_snapshots(retention_threshold => '0s', clean_expired_metadata => true)"
                                .formatted(name));
        lake.run(change.formatted(name));
        assertThat(lake.value("SELECT listagg(CAST(id AS varchar), ', ') WITHIN GROUP (ORDER BY id) FROM " + name))
                .isEqualTo(expected);
        lake.inspect(name, table -> {
            assertThat(table.schemas()).hasSize(2);
            return assertThat(table.currentSnapshot().schemaId())
                    .isEqualTo(table.schema().schemaId());
        });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "DELETE FROM %s WHERE c IS NOT NULL|[null]",
                "DELETE FROM %s WHERE c > 0|[null]",
                "UPDATE %s SET c = 7 WHERE c IS NOT NULL|[7], [null]"
            })
    void testManifestUnderstatesNulls(String change, String expected) throws IOException {
        String name = "understated_" + randomNameSuffix();
        byte[] bytes = ApacheFiles.write("optional int32 c = 1;", 2, _ -> {}, (row, index) -> {
            if (index == 0) {
                row.append("c", 5);
            }
        });
        String path = "local:///" + name + ".parquet";
        Files.write(lake.path(path), bytes);
        Types.IntegerType type = Types.IntegerType.get();
        Map<Integer, ByteBuffer> bounds = Map.of(1, Conversions.toByteBuffer(type, 5));
        try (TableBuilder builder =
                TableBuilder.create(lake.root(), name, 2, new Schema(Types.NestedField.optional(1, "c", type)))) {
            builder.commit(DataFiles.builder(builder.table().spec())
                    .withPath(path)
                    .withFileSizeInBytes(bytes.length)
                    .withMetrics(new Metrics(2L, null, Map.of(1, 2L), Map.of(1, 0L), null, bounds, bounds))
                    .build());
        }
        lake.run(change.formatted(name));
        assertThat(lake.records(name).stream()
                        .map(record -> "[" + record.get(0) + "]")
                        .sorted()
                        .collect(joining(", ")))
                .isEqualTo(expected);
    }

    @Test
    void testSpecHasOnlyVoidFields() {
        lake.run("CREATE TABLE voided (id int, p int) WITH (partitioning = ARRAY['p'], format_version = 1)");
        lake.run("ALTER TABLE voided SET PROPERTIES partitioning = ARRAY[]");
        lake.run("ALTER TABLE voided SET PROPERTIES format_version = 2");
        lake.run("INSERT INTO voided VALUES (1, 1), (2, 1), (3, 1)");
        lake.run("INSERT INTO voided VALUES (4, 1)");
        for (int id : List.of(4, 1, 2)) {
            lake.run("DELETE FROM voided WHERE id = " + id);
        }
        lake.run("ALTER TABLE voided EXECUTE optimize");
        lake.assertAllReadersSee("voided", "VALUES (3, 1)");
        assertThat(lake.value("SELECT count(*) FROM \"voided$files\"")).isEqualTo(1L);
    }
}
