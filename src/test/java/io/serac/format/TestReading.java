package io.serac.format;

import static io.serac.testing.TableBuilder.row;
import static org.apache.iceberg.TableProperties.DEFAULT_NAME_MAPPING;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.testing.SeracQueryRunner;
import io.serac.testing.TableBuilder;
import io.trino.Session;
import io.trino.spi.type.TimeZoneKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.StructType;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Format versions, types, schema evolution, time travel and hidden columns, through SQL. */
final class TestReading extends ReadingTest {
    private static final Schema SCHEMA =
            new Schema(optional(1, "id", Types.IntegerType.get()), optional(2, "v", Types.StringType.get()));

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void testEachVersionWithAllFormatsAndAFilterOnThePartition(int version) {
        PartitionSpec spec = PartitionSpec.builderFor(SCHEMA).identity("v").build();
        try (TableBuilder table = TableBuilder.create(root(), "version" + version, version, SCHEMA, spec, Map.of())) {
            for (FileFormat format : List.of(FileFormat.PARQUET, FileFormat.ORC, FileFormat.AVRO)) {
                table.format(format).append(row(1, "a"), row(2, "a"));
                table.append(row(3, "b"));
                table.append(row(4, null));
            }
            assertRows(
                    "SELECT id FROM version%s WHERE v IN ('a', 'c') AND id > 1".formatted(version), "VALUES 2, 2, 2");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"PARQUET", "ORC", "AVRO"})
    void testNanosecondsAndUnknown(FileFormat format) {
        Schema schema = new Schema(
                optional(1, "local", Types.TimestampNanoType.withoutZone()),
                optional(2, "zoned", Types.TimestampNanoType.withZone()));
        String name = "nanos_" + lowerCase(format);
        try (TableBuilder table = create(name, 3, schema).format(format)) {
            table.append(
                    row(
                            LocalDateTime.parse("1969-12-31T23:59:58.000000001"),
                            OffsetDateTime.parse("2024-01-01T00:00:00.123456789Z")),
                    row(LocalDateTime.parse("1969-12-31T23:59:58.000000002"), null));
            table.table()
                    .updateSchema()
                    .addColumn("nothing", Types.UnknownType.get())
                    .commit();
            assertRows(
                    "SELECT zoned, nothing IS NULL FROM %s WHERE local = TIMESTAMP '1969-12-31 23:59:58.000000001'"
                            .formatted(name),
                    "VALUES (TIMESTAMP '2024-01-01 00:00:00.123456789 UTC', true)");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"PARQUET", "ORC", "AVRO"})
    void testVariantAsTheBundledConnectorWritesIt(FileFormat format) {
        String name = "rich_" + lowerCase(format);
        computeActual("""
                CREATE TABLE iceberg.test.%s WITH (format_version = 3, format = '%s') AS
                SELECT id, CAST(JSON_PARSE(text) AS variant) v, ARRAY[CAST(id AS variant), NULL] vs
                FROM (VALUES (1, '{"a":[1,"x"]}'), (2, NULL)) t (id, text)
                """.formatted(name, format));
        assertRows(
                "SELECT id, json_format(CAST(v AS json)), CAST(vs[1] AS integer), vs[2] IS NULL FROM " + name,
                "VALUES (1, VARCHAR '{\"a\":[1,\"x\"]}', 1, true), (2, NULL, 2, true)");
    }

    @Test
    void testOrcTimesBefore1970FromEitherWriter() {
        computeActual("CREATE TABLE iceberg.test.early (at timestamp(6)) WITH (format = 'ORC')");
        computeActual("INSERT INTO iceberg.test.early VALUES TIMESTAMP '1960-01-01 00:00:00.000500'");
        try (TableBuilder table = TableBuilder.load(root(), "early").format(FileFormat.ORC)) {
            table.append(row(LocalDateTime.parse("1960-01-01T00:00:00.000500")));
        }
        assertRows("SELECT count(*) FROM early WHERE at = TIMESTAMP '1960-01-01 00:00:00.000500'", "VALUES BIGINT '2'");
    }

    /** ORC cannot hold the last second before 1970: its times come back a second later than the manifest says. */
    @ParameterizedTest
    @ValueSource(strings = {"", "'day(ts)'"})
    void testOrcBoundsInTheLastSecondBefore1970(String partitioning) {
        String table = "last_second_" + partitioning.length();
        assertUpdate(
                "CREATE TABLE iceberg.test.%s WITH (format = 'ORC', partitioning = ARRAY[%s]) AS SELECT TIMESTAMP '1969-12-31 23:59:59.499500' ts"
                        .formatted(table, partitioning),
                1);
        assertRows("SELECT year(ts) FROM %s GROUP BY 1".formatted(table), "SELECT year(arbitrary(ts)) FROM " + table);
        assertRows("SELECT count(*) FROM %s WHERE ts >= DATE '1970-01-01'".formatted(table), "VALUES BIGINT '1'");
    }

    @Test
    void testColumnsThatDifferOnlyInCase() {
        Schema twins =
                new Schema(optional(1, "id", Types.IntegerType.get()), optional(2, "ID", Types.IntegerType.get()));
        try (TableBuilder table = create("twins", 2, twins)) {
            table.append(row(1, 2));
        }
        assertQueryFails("TABLE twins", "Table test.twins has columns whose names differ only in letter case: ID");

        Schema members = new Schema(optional(3, "k", Types.IntegerType.get()), optional(4, "s", twins.asStruct()));
        create("twin_members", 2, members).close();
        assertUpdate("ALTER TABLE twin_members SET PROPERTIES partitioning = ARRAY['K']");
        assertUpdate("INSERT INTO twin_members VALUES (1, (2, 3))", 1);
        assertRows("SELECT k, s[1], s[2] FROM twin_members", "VALUES (1, 2, 3)");
    }

    @ParameterizedTest
    @EnumSource(names = {"PARQUET", "AVRO"})
    void testSoundFilePastTheNestingLimitIsNotCalledDamaged(FileFormat format) {
        org.apache.iceberg.types.Type type = Types.IntegerType.get();
        Object value = 1;
        for (int level = 0; level < 130; level++) {
            type = Types.ListType.ofOptional(10 + level, type);
            value = List.of(value);
        }
        String name = "deep_" + lowerCase(format);
        try (TableBuilder table =
                create(name, 2, new Schema(optional(1, "id", Types.IntegerType.get()), optional(2, "deep", type)))) {
            table.format(format).append(row(1, value));
        }
        assertQueryFails(
                "SELECT id + 1 FROM %s WHERE id %% 2 = 1 OR rand() < 2".formatted(name),
                "Cannot read .*nested.*limit.*");
    }

    @Test
    void testInitialDefaultsUnderFilters() {
        Schema schema = new Schema(
                optional(1, "id", Types.IntegerType.get()),
                optional(2, "s", StructType.of(optional(3, "x", Types.IntegerType.get()))));
        try (TableBuilder table = create("defaults", 3, schema)) {
            table.append(row(1, row(1)), row(2, null));
            table.table()
                    .updateSchema()
                    .addColumn("c", Types.StringType.get(), Literal.of("US"))
                    .addColumn("f", Types.FixedType.ofLength(2), Literal.of(new byte[] {1, 2}))
                    .addColumn("s", "y", Types.IntegerType.get(), Literal.of(7))
                    .commit();
            table.table()
                    .updateSchema()
                    .updateColumnDefault("c", Literal.of("written"))
                    .commit();
            table.append(row(3, row(3, null), null, null));
            assertRows("SELECT count(*) FROM defaults WHERE c = 'US'", "VALUES BIGINT '2'");
            assertRows("SELECT id, f FROM defaults WHERE s.y = 7", "VALUES (1, X'0102')");
            assertRows("SELECT id FROM defaults WHERE s.y IS NULL", "VALUES 2, 3");
            assertRows("SELECT count(s.y), count(c) FROM defaults", "VALUES (BIGINT '1', BIGINT '2')");
        }
    }

    @Test
    void testColumnsAreMatchedByIdNotName() {
        try (TableBuilder table = create("renamed", 2, SCHEMA)) {
            table.append(row(1, "old"));
            table.table()
                    .updateSchema()
                    .renameColumn("v", "Mixed")
                    .deleteColumn("id")
                    .commit();
            table.table()
                    .updateSchema()
                    .addColumn("id", Types.IntegerType.get())
                    .commit();
            assertRows("SELECT mixed, id IS NULL FROM renamed WHERE mixed = 'old'", "VALUES (VARCHAR 'old', true)");
        }
    }

    @Test
    void testImportedFileWithAStructAndWithoutItsPartitionColumn() throws IOException {
        Schema schema = new Schema(
                optional(1, "p", Types.IntegerType.get()),
                optional(
                        2,
                        "s",
                        StructType.of(
                                optional(4, "a", Types.IntegerType.get()), optional(5, "b", Types.IntegerType.get()))),
                optional(3, "id", Types.IntegerType.get()));
        Map<String, String> mapping =
                Map.of(DEFAULT_NAME_MAPPING, NameMappingParser.toJson(MappingUtil.create(schema)));
        MessageType stored = MessageTypeParser.parseMessageType(
                "message m { optional group s { optional int32 a; optional int32 b; } optional int32 id; }");
        Path path = root().resolve("imported.parquet");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(path))
                .withType(stored)
                .build()) {
            for (int id = 1; id <= 3; id++) {
                Group row = new SimpleGroup(stored).append("id", id);
                row.addGroup("s").append("a", 10 * id).append("b", 100 * id);
                writer.write(row);
            }
        }
        PartitionSpec spec = PartitionSpec.builderFor(schema).identity("p").build();
        try (TableBuilder table = TableBuilder.create(root(), "imported", 2, schema, spec, mapping)) {
            DataFile file = DataFiles.builder(spec)
                    .withPath("local:///imported.parquet")
                    .withPartitionPath("p=7")
                    .withFileSizeInBytes(Files.size(path))
                    .withRecordCount(3)
                    .build();
            table.commit(file);
            table.commit(table.equalityDeletes(List.of("p", "id"), file, List.of(row(7, 2))));
            assertRows("SELECT id FROM imported", "VALUES 1, 3");
            assertRows(
                    "SELECT p, s FROM imported WHERE id = 1",
                    "SELECT 7, CAST(ROW(10, 100) AS ROW(a integer, b integer))");
        }
    }

    @Test
    void testTimeTravelUsesTheSnapshotsSchema() {
        try (TableBuilder table = create("travel", 2, SCHEMA)) {
            table.append(row(1, "a"));
            Snapshot first = table.table().currentSnapshot();
            table.table()
                    .manageSnapshots()
                    .createTag("tagged", first.snapshotId())
                    .createBranch("side", first.snapshotId())
                    .commit();
            table.table().updateSchema().deleteColumn("v").commit();
            table.append(row(2));

            for (String version : List.of(
                    "VERSION AS OF " + first.snapshotId(),
                    "VERSION AS OF 'tagged'",
                    "TIMESTAMP AS OF from_iso8601_timestamp('%s')"
                            .formatted(Instant.ofEpochMilli(first.timestampMillis())))) {
                assertRows("SELECT * FROM travel FOR %s WHERE v = 'a'".formatted(version), "VALUES (1, VARCHAR 'a')");
            }
            assertThat(query("SELECT * FROM travel FOR VERSION AS OF 'side'")).matches("VALUES 1");
            assertThat(query("SELECT * FROM travel FOR VERSION AS OF 'absent'"))
                    .failure()
                    .hasMessageContaining("absent");
            assertThat(query("SELECT * FROM travel FOR VERSION AS OF 12345"))
                    .failure()
                    .hasMessageContaining("12345");
        }
    }

    @Test
    void testZonedPartitionValueAndHiddenColumns() throws IOException {
        Schema schema = new Schema(optional(1, "at", Types.TimestampType.withZone()));
        PartitionSpec spec = PartitionSpec.builderFor(schema).identity("at").build();
        try (TableBuilder table = TableBuilder.create(root(), "zoned", 2, schema, spec, Map.of())) {
            // The same wall time twice, as clocks go back.
            DataFile file = table.append(row(OffsetDateTime.parse("2021-11-07T01:30-07:00")));
            table.append(row(OffsetDateTime.parse("2021-11-07T01:30-08:00")));
            Session session = Session.builder(getSession())
                    .setTimeZoneKey(TimeZoneKey.getTimeZoneKey("America/Los_Angeles"))
                    .build();
            assertThat(query(session, "SELECT CAST(at AS varchar) FROM zoned"))
                    .matches("VALUES VARCHAR '2021-11-07 08:30:00.000000 UTC', '2021-11-07 09:30:00.000000 UTC'");

            long modified = Files.getLastModifiedTime(SeracQueryRunner.path(getQueryRunner(), file.location()))
                    .toMillis();
            assertRows(
                    "SELECT \"$partition\", \"$file_modified_time\" FROM zoned WHERE \"$path\" = '%s'"
                            .formatted(file.location()),
                    "VALUES (VARCHAR '%s', from_iso8601_timestamp('%s'))"
                            .formatted(
                                    table.table().spec().partitionToPath(file.partition()),
                                    Instant.ofEpochMilli(modified)));
        }
    }

    @Test
    void testRowIdsAcrossRowGroups() {
        Map<String, String> smallGroups = Map.of("write.parquet.row-group-size-bytes", "1");
        try (TableBuilder table =
                TableBuilder.create(root(), "row_ids", 3, SCHEMA, PartitionSpec.unpartitioned(), smallGroups)) {
            DataFile file = table.append(
                    IntStream.range(0, 1_500).mapToObj(id -> row(id, "v")).toList());
            assertThat(file.splitOffsets()).hasSize(15);
            table.format(FileFormat.ORC).append(row(1_500, "v"));
            table.format(FileFormat.AVRO).append(row(1_501, "v"));
            table.commit(table.deletionVector(file, 1_400));
            assertRows(
                    "SELECT max(\"$row_id\"), count_if(\"$row_id\" = id) FROM row_ids WHERE id >= 1300",
                    "VALUES (BIGINT '1501', BIGINT '201')");
        }
    }

    @Test
    void testFilterOnInheritedAndStoredLineage() {
        computeActual("CREATE TABLE iceberg.test.lineage (id integer, v integer) WITH (format_version = 3)");
        computeActual("INSERT INTO iceberg.test.lineage VALUES (1, 0), (2, 0), (3, 0)");
        computeActual("UPDATE iceberg.test.lineage SET v = 1 WHERE id = 2");
        try (TableBuilder table = TableBuilder.load(root(), "lineage")) {
            long updated = table.table().currentSnapshot().sequenceNumber();
            assertRows(
                    "SELECT id, \"$row_id\" FROM lineage WHERE \"$last_updated_sequence_number\" = " + updated,
                    "VALUES (2, BIGINT '1')");
            assertRows("SELECT id FROM lineage WHERE \"$row_id\" IN (1, 2)", "VALUES 2, 3");
        }
    }

    @Test
    void testCommitsAndRecreatedTablesAreSeenAtOnce() {
        computeActual("CREATE TABLE iceberg.test.fresh WITH (location = 'local:///fresh') AS SELECT 1 id");
        assertRows("SELECT * FROM fresh", "VALUES 1");
        computeActual("INSERT INTO iceberg.test.fresh VALUES 2");
        assertRows("SELECT * FROM fresh", "VALUES 1, 2");
        computeActual("DROP TABLE iceberg.test.fresh");
        computeActual("CREATE TABLE iceberg.test.fresh WITH (location = 'local:///fresh') AS SELECT true flag");
        assertRows("SELECT flag FROM fresh", "VALUES true");
    }

    @Test
    void testPromotedColumnsAndSignedZeroInEveryFormat() {
        Schema schema = new Schema(optional(1, "i", Types.IntegerType.get()), optional(2, "f", Types.FloatType.get()));
        Map<String, String> bloom = Map.of("write.parquet.bloom-filter-enabled.column.i", "true");
        try (TableBuilder table =
                TableBuilder.create(root(), "promoted", 2, schema, PartitionSpec.unpartitioned(), bloom)) {
            for (FileFormat format : List.of(FileFormat.PARQUET, FileFormat.ORC, FileFormat.AVRO)) {
                table.format(format).append(row(-5, -0.0f), row(-6, -1.5f));
            }
            table.table()
                    .updateSchema()
                    .updateColumn("i", Types.LongType.get())
                    .updateColumn("f", Types.DoubleType.get())
                    .commit();
            assertRows("SELECT count(*), min(i) FROM promoted WHERE f >= 0e0", "VALUES (BIGINT '3', BIGINT '-5')");
            assertRows("SELECT count(*), min(f) FROM promoted WHERE i = -6", "VALUES (BIGINT '3', -1.5e0)");
        }
    }
}
