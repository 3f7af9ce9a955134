package io.serac.format;

import static io.serac.testing.TableBuilder.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.format.parquet.ApacheFiles;
import io.serac.testing.SeracQueryRunner;
import io.serac.testing.TableBuilder;
import io.trino.testing.QueryRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that came from elsewhere give the rows that they held, to Serac and to the bundled connector, or are refused. */
final class TestAddedFiles extends ReadingTest {
    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        return SeracQueryRunner.builder()
                .addSeracProperty("iceberg.add-files-procedure.enabled", "true")
                .build();
    }

    @ParameterizedTest
    @ValueSource(strings = {"PARQUET", "ORC"})
    void testFieldIdsAreCheckedAtEveryDepth(String format) {
        String source = "local:///nested_" + format;
        assertUpdate(
                "CREATE TABLE iceberg.test.nested_%s WITH (format = '%1$s', location = '%s') AS SELECT 1 id, CAST((10, 20) AS row(a int, b int)) r"
                        .formatted(format, source),
                1);
        String add = " EXECUTE add_files('%s/data', '%s')".formatted(source, format);

        assertQueryFails(
                "ALTER TABLE " + newTable("id int, r row(a int, b int), extra int") + add,
                "Cannot import .*: its column r.a has field id 3, .*");
        assertQueryFails(
                "ALTER TABLE " + newTable("id int, r row(b int, a int)") + add,
                "Cannot import .*: its column r.a has field id 3, .*");
        // The next column that is added would get the id of r
        assertQueryFails(
                "ALTER TABLE " + newTable("id int") + add, "Cannot import .*: its column r has field id 2, .*");

        String table = newTable("id int, r row(a int, b int)");
        computeActual("ALTER TABLE " + table + " DROP COLUMN r.b");
        computeActual("ALTER TABLE " + table + add);
        assertBothRead("SELECT id, r.a FROM %s", table, "VALUES (1, 10)");
    }

    @Test
    void testFieldIdsOfElementsAndPartialIds() throws IOException {
        assertRefused(
                "xs array(int)",
                file("optional group xs (LIST) = 1 { repeated group list { optional int32 element = 7; } }", _ -> {}),
                "its column xs.list.element has field id 7");
        assertRefused(
                "a int, b int",
                file("optional int32 a = 1; optional int32 b;", _ -> {}),
                "its column b has no field id");
    }

    @Test
    void testNamesKeepTheirMeaningThroughSchemaChanges() throws IOException {
        String table = imported(
                "id int, d int, gone int, s row(x int)",
                file(
                        "optional int32 unknown; optional int32 id; optional int32 d; optional int32 gone; optional group s { optional int32 x; }",
                        row -> row.append("unknown", 9)
                                .append("id", 1)
                                .append("d", 2)
                                .append("gone", 3)
                                .addGroup("s")
                                .append("x", 4)));
        for (String change : new String[] {
            "RENAME COLUMN d TO r",
            "ADD COLUMN d int",
            "DROP COLUMN gone",
            "ADD COLUMN gone int",
            "RENAME COLUMN s.x TO y",
            "ADD COLUMN s.x int"
        }) {
            computeActual("ALTER TABLE " + table + " " + change);
        }
        assertBothRead(
                "SELECT r, d IS NULL, gone IS NULL, s.y, s.x IS NULL FROM %s",
                table, "VALUES (2, true, true, 4, true)");

        assertQueryFails(
                add(table, file("optional int32 d;", row -> row.append("d", 5))),
                "Cannot import .*: the table's name mapping gives 'd' to another column.*");
        computeActual(add(table, file("optional int32 r;", row -> row.append("r", 5))));
        assertBothRead("SELECT r FROM %s", table, "VALUES 2, 5");

        computeActual("ALTER TABLE " + table + " RENAME COLUMN id TO unknown");
        assertRows("SELECT unknown FROM " + table + " WHERE r = 2", "VALUES 1");
    }

    @Test
    void testMappingHasTheFilesSpelling() throws IOException {
        String table = imported(
                "id int, people array(row(name varchar))",
                file(
                        "optional int32 ID; optional group People (LIST) { repeated group list { optional group element { optional binary Name (STRING); } } }",
                        row -> row.append("ID", 7)
                                .addGroup("People")
                                .addGroup("list")
                                .addGroup("element")
                                .append("Name", "Ann")));
        assertBothRead("SELECT id, people[1].name FROM %s", table, "VALUES (7, VARCHAR 'Ann')");
        assertThat((String)
                        computeScalar("SELECT value FROM \"%s$properties\" WHERE key = 'schema.name-mapping.default'"
                                .formatted(table)))
                .contains("\"ID\"", "\"People\"", "\"Name\"");
        assertRows("SELECT lower_bounds[1] FROM \"%s$files\"".formatted(table), "VALUES 7");

        assertRefused("id int", file("optional int32 ID; optional int32 Id;", _ -> {}), "differ only in letter case");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            timestamp(6)        | optional int64 c (TIMESTAMP(NANOS,false));
            timestamp(6)        | optional int64 c;
            timestamp(6)        | optional int32 c (DATE);
            integer             | optional int64 c;
            integer             | optional int32 c (DATE);
            bigint              | optional int32 c (INTEGER(32,false));
            bigint              | optional int64 c (TIMESTAMP(MICROS,false));
            decimal(20, 0)      | optional int64 c;
            row(x integer)      | optional group c { optional int64 x; }
            array(integer)      | optional group c (LIST) { repeated group list { optional int64 element; } }
            map(integer, real)  | optional group c (MAP) { repeated group key_value { required int64 key; optional float value; } }
            """)
    void testTypesThatTheSpecCannotPromoteAreRefused(String type, String stored) throws IOException {
        assertRefused("c " + type, file(stored, _ -> {}), "which Iceberg does not promote to");
    }

    @Test
    void testPromotionsAreAccepted() throws IOException {
        String table = imported(
                "i bigint, f double, d decimal(12, 2), t timestamp(6), s varchar",
                file(
                        "optional int32 i; optional float f; optional int32 d (DECIMAL(5,2)); optional int64 t (TIMESTAMP(MILLIS,false)); optional binary s;",
                        row -> row.append("i", -1)
                                .append("f", 0.5f)
                                .append("d", 659)
                                .append("t", 1_577_836_800_001L)
                                .append("s", "text")));
        assertRows(
                "SELECT count(*) FROM %s WHERE i = -1 AND f = 0.5 AND d = 6.59 AND t = TIMESTAMP '2020-01-01 00:00:00.001' AND s = 'text'"
                        .formatted(table),
                "VALUES BIGINT '1'");
    }

    @Test
    void testBoundsThatTheReaderDistrustsAreNotRecorded() throws IOException {
        // 1 and 128, which a writer that compares signed bytes finds in this order: 128 < 1
        byte[] sound = ApacheFiles.write(
                "optional fixed_len_byte_array(2) d (DECIMAL(4,0));",
                3,
                _ -> {},
                (row, index) -> row.append(
                        "d", Binary.fromConstantByteArray(new byte[][] {{0, 1}, {0, (byte) 128}, {1, 0}}[index])));
        byte[] misordered = ApacheFiles.editFooter(
                sound,
                footer -> footer.setCreated_by("parquet-cpp version 1.5.1")
                        .getRow_groups()
                        .getFirst()
                        .getColumns()
                        .getFirst()
                        .getMeta_data()
                        .getStatistics()
                        .setMin_value(new byte[] {0, (byte) 128}));
        assertRows(
                "SELECT count(*) FROM %s WHERE d = 1".formatted(imported("d decimal(4, 0)", store(misordered))),
                "VALUES BIGINT '1'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "shared", "vector"})
    void testDeleteThatSpellsThePathOtherwise(String kind) {
        for (boolean certain : new boolean[] {true, false}) {
            String name = "spelled_" + kind + "_" + certain;
            try (TableBuilder table = create(
                    name, kind.equals("vector") ? 3 : 2, new Schema(optional(1, "id", Types.IntegerType.get())))) {
                DataFile data = table.append(row(1), row(2));
                DataFile other = table.append(row(3), row(4));
                DataFile respelled = DataFiles.builder(table.table().spec())
                        .copy(data)
                        .withPath(data.location().replace("local:///", certain ? "local:/" : "/"))
                        .build();
                DeleteFile deletes = switch (kind) {
                    case "file" -> table.positionDeletes(respelled, 0);
                    case "vector" -> table.deletionVector(respelled, 0);
                    default -> table.positionDeletes(Map.of(respelled, new long[] {0}, other, new long[] {9}));
                };
                table.commit(deletes);
            }
            if (certain) {
                assertRows("TABLE " + name, "VALUES 2, 3, 4");
                assertUpdate("DELETE FROM " + name + " WHERE id % 2 = 0", 2);
                assertRows("TABLE " + name, "VALUES 3");
            } else {
                assertQueryFails("TABLE " + name, "Cannot tell whether the deletes in .* are for data file .*");
            }
        }
    }

    private void assertBothRead(String query, String table, String expected) {
        assertRows(query.formatted(table), expected);
        assertThat(query(query.formatted("iceberg.test." + table))).matches(expected);
    }

    private void assertRefused(String columns, String file, String reason) {
        String table = newTable(columns);
        assertThat(query(add(table, file))).failure().hasMessageContainingAll(file, reason);
        assertQueryReturnsEmptyResult("TABLE " + table);
    }

    private String imported(String columns, String file) {
        String table = newTable(columns);
        computeActual(add(table, file));
        return table;
    }

    private String newTable(String columns) {
        String table = "t_" + UUID.randomUUID().toString().substring(0, 8);
        assertUpdate("CREATE TABLE %s (%s)".formatted(table, columns));
        return table;
    }

    private static String add(String table, String file) {
        return "ALTER TABLE %s EXECUTE add_files('%s', 'PARQUET')".formatted(table, file);
    }

    /** The location of a new Parquet file of one row. */
    private String file(String fields, Consumer<Group> values) throws IOException {
        return store(ApacheFiles.write(fields, 1, _ -> {}, (row, _) -> values.accept(row)));
    }

    private String store(byte[] file) throws IOException {
        Path path = Files.write(root().resolve(UUID.randomUUID() + ".parquet"), file);
        return "local:///" + path.getFileName();
    }
}
