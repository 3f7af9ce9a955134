package io.serac.write;

import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.testing.SeracQueryRunner;
import io.serac.testing.TableBuilder;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Names, values and settings at the edges of what Iceberg allows. */
@ExtendWith(Lake.Shared.class)
final class TestUnusualTables {
    private final Lake lake;

    TestUnusualTables(Lake lake) {
        this.lake = lake;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void testColumnTakesTheNameOfARenamedPartitionColumn(int version) {
        String table = "renamed_partition_" + version;
        lake.run("CREATE TABLE %s WITH (format_version = %s, partitioning = ARRAY['city']) AS SELECT 1 k, 'Oslo' city"
                .formatted(table, version));
        long first = lake.inspect(table, iceberg -> iceberg.currentSnapshot().snapshotId());
        lake.run("ALTER TABLE %s RENAME COLUMN city TO old_city".formatted(table));
        lake.run("ALTER TABLE %s ADD COLUMN city integer".formatted(table));
        lake.assertAllReadersSee(table, "VALUES (1, 'Oslo', NULL)");
        assertThat(lake.<Integer>inspect(
                        table,
                        iceberg -> ((HasTableOperations) iceberg)
                                .operations()
                                .current()
                                .previousFiles()
                                .size()))
                .isEqualTo(2);

        lake.run("INSERT INTO %s VALUES (2, 'Rome', 5)".formatted(table));
        lake.run("INSERT INTO iceberg.test.%s VALUES (3, 'Oslo', 6)".formatted(table));
        for (String catalog : new String[] {"serac", "iceberg"}) {
            assertThat(lake.rows("SELECT k FROM %s.test.%s WHERE old_city = 'Oslo'".formatted(catalog, table)))
                    .containsExactlyInAnyOrder("[1]", "[3]");
            assertThat(lake.rows("SELECT k FROM %s.test.%s FOR VERSION AS OF %s WHERE city = 'Oslo'"
                            .formatted(catalog, table, first)))
                    .containsExactly("[1]");
        }
    }

    @Test
    void testColumnsTakeTheNamesOfEarlierPartitionFields() {
        lake.run("CREATE TABLE old_fields WITH (partitioning = ARRAY['bucket(a, 4)', 'b']) AS SELECT 1 a, 2 b, 3 c");
        lake.run("ALTER TABLE old_fields SET PROPERTIES partitioning = ARRAY['b']");
        lake.run("ALTER TABLE old_fields ADD COLUMN a_bucket integer");
        lake.run("ALTER TABLE old_fields RENAME COLUMN b TO d");
        lake.run("ALTER TABLE old_fields RENAME COLUMN c TO b");
        lake.run("ALTER TABLE old_fields SET PROPERTIES partitioning = ARRAY['d', 'b', 'bucket(a, 4)']");
        lake.run("INSERT INTO old_fields VALUES (4, 5, 6, 7)");
        lake.assertAllReadersSee("old_fields", "VALUES (1, 2, 3, NULL), (4, 5, 6, 7)");
        lake.run("DELETE FROM old_fields WHERE d = 2");
        lake.assertAllReadersSee("old_fields", "VALUES (4, 5, 6, 7)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1 | timestamp(9)                | partitioning = ARRAY['v']              | TIMESTAMP '2300-01-01 00:00:00'
            2 | timestamp(9) with time zone | partitioning = ARRAY['day(v)']         | TIMESTAMP '1500-01-01 00:00:00 UTC'
            3 | timestamp(9)                | sorted_by = ARRAY['bucket(v, 2)']      | TIMESTAMP '2300-01-01 00:00:00'
            4 | timestamp(6)                | partitioning = ARRAY['hour(v)']        | TIMESTAMP '250000-01-01 00:00:00'
            5 | decimal(3, 2)               | partitioning = ARRAY['truncate(v, 50)'] | -9.99
            """)
    void testValuesThatNoPartitionCanHoldAreRefused(int number, String type, String property, String value) {
        lake.run("CREATE TABLE out_of_range_%s (v %s) WITH (format_version = 3, %s)".formatted(number, type, property));
        assertTrinoExceptionThrownBy(() -> lake.run("INSERT INTO out_of_range_%s VALUES %s".formatted(number, value)))
                .hasErrorCode(NUMERIC_VALUE_OUT_OF_RANGE)
                .hasMessageContaining("v: a value is outside the range");
    }

    @Test
    void testLongNames() {
        Map<String, String> properties = new HashMap<>(SeracQueryRunner.catalogProperties(lake.runner()));
        properties.put("iceberg.unique-table-location", "false");
        lake.runner().createCatalog("plain_folders", "serac", properties);
        String schema = '"' + "é".repeat(60) + '"';
        lake.run("CREATE SCHEMA " + schema);
        String[] catalogs = {"serac", "serac", "serac", "plain_folders", "plain_folders"};
        for (int i = 0; i < catalogs.length; i++) {
            String table = "%s.\"%s\"".formatted(schema, "a".repeat(Math.min(i, 3)) + "漢".repeat(32) + i);
            lake.run("CREATE TABLE %s.%s AS SELECT %s id".formatted(catalogs[i], table, i));
            assertThat(lake.value("SELECT id FROM iceberg." + table)).isEqualTo(i);
            assertThat(URI.create((String) lake.value("SELECT \"$path\" FROM " + table))
                            .getPath())
                    .doesNotContain("\uFFFD");
        }
        lake.run("DROP SCHEMA %s CASCADE".formatted(schema));
    }

    @Test
    void testSortOrderByAListElementIsNotApplied() {
        lake.run("CREATE TABLE sorted_by_element (k integer, l array(integer))");
        try (TableBuilder table = TableBuilder.load(lake.root(), "sorted_by_element")) {
            TableOperations operations = ((HasTableOperations) table.table()).operations();
            String order = """
                    {"order-id": 1, "fields": [{"transform": "identity", "source-id": 3, "direction": "asc", "null-order": "nulls-first"}]}""";
            operations.commit(
                    operations.current(),
                    operations
                            .current()
                            .replaceSortOrder(
                                    SortOrderParser.fromJson(table.table().schema(), order)));
        }
        lake.run("INSERT INTO sorted_by_element VALUES (1, ARRAY[2, 1])");
        assertThat(lake.rows("TABLE sorted_by_element")).containsExactly("[1, [2, 1]]");
        assertThat(lake.files("sorted_by_element").getFirst().file().sortOrderId())
                .isZero();
    }

    @Test
    void testColumnsWithTheNamesOfRowLineage() {
        lake.run(
                "CREATE TABLE own_row_id (_row_id, _last_updated_sequence_number) WITH (format_version = 3) AS VALUES (10, 'a'), (20, 'b'), (30, 'c')");
        Object rowId = lake.value("SELECT \"$row_id\" FROM own_row_id WHERE _row_id = 30");
        lake.run("DELETE FROM own_row_id WHERE _row_id = 20");
        lake.run("UPDATE own_row_id SET _row_id = 31 WHERE _row_id = 30");
        assertThat(lake.rows("TABLE iceberg.test.own_row_id")).containsExactlyInAnyOrder("[10, a]", "[31, c]");
        lake.run("ALTER TABLE own_row_id EXECUTE optimize");
        assertThat(lake.rows("TABLE own_row_id")).containsExactlyInAnyOrder("[10, a]", "[31, c]");
        assertThat(lake.value("SELECT \"$row_id\" FROM own_row_id WHERE _row_id = 31"))
                .isEqualTo(rowId);
    }

    @Test
    void testObjectStoreLayoutInsideTheTable() {
        lake.run(
                "CREATE TABLE hashed WITH (object_store_layout_enabled = true, partitioning = ARRAY['p']) AS SELECT 1 p");
        assertThat(lake.files("hashed").getFirst().file().location())
                .matches(lake.inspect("hashed", Table::location) + "/data/([01]{4}/){3}[01]{8}/p=1/[^/]+");
    }

    @Test
    void testLz4IsWrittenAsSnappy() {
        Map<String, String> properties = new HashMap<>(SeracQueryRunner.catalogProperties(lake.runner()));
        properties.put("iceberg.compression-codec", "LZ4");
        lake.runner().createCatalog("with_lz4", "serac", properties);
        lake.run("CREATE TABLE with_lz4.test.lz4 AS SELECT 1 k");
        lake.run("INSERT INTO iceberg.test.lz4 VALUES 2");
        lake.assertAllReadersSee("lz4", "VALUES 1, 2");
        assertThat(lake.inspect("lz4", Table::properties)).containsEntry("write.parquet.compression-codec", "snappy");
    }

    @Test
    void testWidestTransforms() {
        String rows = "VALUES (5, BIGINT '5000000000', VARCHAR 'a'), (-5, -1, 'b'), (2147483647, 0, 'c')";
        lake.run("""
                CREATE TABLE widest (i, b, s)
                WITH (partitioning = ARRAY['truncate(i, 2147483647)', 'truncate(b, 2147483647)', 'truncate(s, 2147483647)', 'bucket(s, 2147483647)'])
                AS\s""" + rows);
        lake.assertAllReadersSee("widest", rows);
        assertThat(lake.rows("SELECT partition.i_trunc, partition.b_trunc FROM \"widest$partitions\""))
                .containsExactlyInAnyOrder("[0, 4294967294]", "[-2147483647, -2147483647]", "[2147483647, 0]");
        assertThat(lake.rows("SELECT i FROM widest WHERE i = 5 AND b > 4999999999 AND s = 'a'"))
                .containsExactly("[5]");
        lake.run("DELETE FROM widest WHERE i = 5");
        assertThat(lake.rows("SELECT i FROM widest")).containsExactlyInAnyOrder("[-5]", "[2147483647]");
        lake.assertFails(
                "CREATE TABLE too_wide (i integer) WITH (partitioning = ARRAY['truncate(i, 2147483648)'])",
                "n from 1 to 2147483647");
    }
}
