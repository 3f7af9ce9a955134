package io.serac.write;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.serac.catalog.LoadedTable;
import io.serac.format.RandomRows;
import io.serac.testing.TableBuilder;
import io.serac.write.sink.DataSink;
import io.serac.write.sink.WriteResult;
import io.trino.spi.PageBuilder;
import io.trino.spi.type.TypeUtils;
import io.trino.testing.MaterializedRow;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.BoundaryOrder;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(Lake.Shared.class)
final class TestWrittenFiles {
    private static final String NUMBERS = "(SELECT sequential_number n FROM TABLE(sequence(0, 9999)))";

    private final Lake lake;

    TestWrittenFiles(Lake lake) {
        this.lake = lake;
    }

    @ParameterizedTest
    @CsvSource({"1, NONE, true", "2, SNAPPY, false", "3, ZSTD, true", "4, GZIP, false"})
    void testRandomRowsSurvive(int seed, String codec, String deltaLengths) {
        RandomRows random = new RandomRows(seed);
        Schema schema = random.schema(6);
        String source = "random_source_" + seed;
        String copy = "random_copy_" + seed;
        // Iceberg's reader is asked for the source too, so the copy needs the same required fields and fixed types.
        try (TableBuilder table = TableBuilder.create(lake.root(), source, 3, schema);
                TableBuilder _ = TableBuilder.create(lake.root(), copy, 3, schema)) {
            table.append(
                    random.rows(schema, 300).stream().map(RandomRows.Value::row).toList());
        }
        lake.run("ALTER TABLE %s SET PROPERTIES compression_codec = '%s', sorted_by = ARRAY[%s]"
                .formatted(copy, codec, seed > 2 ? "'f2'" : ""));
        lake.runner()
                .execute(
                        lake.with(
                                "writer_max_memory",
                                seed > 2 ? "1B" : "1GB",
                                "parquet_writer_page_value_count",
                                "37",
                                "parquet_writer_row_group_max_row_count",
                                "140",
                                "parquet_writer_delta_length_byte_array_encoding_enabled",
                                deltaLengths),
                        "INSERT INTO %s TABLE %s".formatted(copy, source));

        assertThat(lake.records(copy).stream().map(TestWrittenFiles::describe))
                .containsExactlyInAnyOrderElementsOf(lake.records(source).stream()
                        .map(TestWrittenFiles::describe)
                        .toList());
        List<MaterializedRow> expected = lake.run("TABLE " + source).getMaterializedRows();
        assertThat(lake.run("TABLE " + copy).getMaterializedRows()).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(lake.run("TABLE iceberg.test." + copy).getMaterializedRows())
                .containsExactlyInAnyOrderElementsOf(expected);

        DataFile theirs = lake.files(source).getFirst().file();
        DataFile ours = Iterables.getOnlyElement(lake.files(copy)).file();
        for (int id = 1; id <= RandomRows.PRIMITIVES.size(); id++) {
            assertThat(ours.nullValueCounts().get(id))
                    .isEqualTo(theirs.nullValueCounts().get(id));
            assertThat(ours.nanValueCounts().get(id))
                    .isEqualTo(theirs.nanValueCounts().get(id));
            if (!Set.of(TypeID.FLOAT, TypeID.DOUBLE, TypeID.UUID)
                    .contains(RandomRows.PRIMITIVES.get(id - 1).typeId())) {
                assertThat(ours.lowerBounds().get(id))
                        .as("field %s", id)
                        .isNotNull()
                        .isEqualTo(theirs.lowerBounds().get(id));
                assertThat(ours.upperBounds().get(id))
                        .as("field %s", id)
                        .isEqualTo(theirs.upperBounds().get(id));
            }
        }
    }

    private static String describe(Object value) {
        return switch (value) {
            case null -> "null";
            case Record record ->
                describe(IntStream.range(0, record.size()).mapToObj(record::get).toList());
            case Map<?, ?> map ->
                map.entrySet().stream()
                        .map(entry -> describe(entry.getKey()) + "=" + describe(entry.getValue()))
                        .sorted()
                        .toList()
                        .toString();
            case List<?> list ->
                list.stream().map(TestWrittenFiles::describe).toList().toString();
            case ByteBuffer bytes -> describe(ByteBuffers.toByteArray(bytes));
            case byte[] bytes -> HexFormat.of().formatHex(bytes);
            default -> value.toString();
        };
    }

    @Test
    void testVariants() {
        String query =
                "VALUES (1, CAST(JSON '{\"a\":[1,\"x\"]}' AS variant), ARRAY[CAST(2 AS variant), NULL]), (2, NULL, NULL)";
        lake.run("CREATE TABLE variants (id, v, vs) WITH (format_version = 3) AS " + query);
        for (String table : List.of("variants", "iceberg.test.variants")) {
            assertThat(lake.rows("SELECT id, CAST(v AS json), CAST(vs[1] AS json), vs[2] IS NULL FROM " + table))
                    .containsExactlyInAnyOrder("[1, {\"a\":[1,\"x\"]}, 2, true]", "[2, null, null, true]");
        }
    }

    @Test
    void testDictionaryGivesWayToPlainPages() {
        // The first pages repeat a few values, the middle is null, and the rest overflows the dictionary.
        String query =
                "SELECT n, CASE WHEN n < 1000 THEN 'few' WHEN n >= 2000 THEN lpad(CAST(n AS varchar), 300, 'x') END s, IF(n >= 1000, n % 3) late FROM "
                        + NUMBERS;
        lake.runner().execute(lake.with("parquet_writer_page_value_count", "500"), "CREATE TABLE overflow AS " + query);
        lake.assertAllReadersSee("overflow", query);
    }

    @Test
    void testIndexesChecksumsAndBloomFilters() throws IOException {
        lake.runner()
                .execute(
                        lake.with("parquet_writer_page_value_count", "1000"),
                        "CREATE TABLE indexed WITH (sorted_by = ARRAY['n DESC'], parquet_bloom_filter_columns = ARRAY['n', 's']) AS SELECT n, 's' || CAST(n % 10 AS varchar) s, IF(n = 5, nan(), 0e0) d FROM "
                                + NUMBERS);
        DataFile file = Iterables.getOnlyElement(lake.files("indexed")).file();
        assertThat(file.sortOrderId()).isEqualTo(1);
        assertThat(file.nanValueCounts()).containsOnly(Map.entry(3, 1L));
        assertThat(file.lowerBounds()).containsOnlyKeys(1, 2);

        ParquetReadOptions options = ParquetReadOptions.builder(new PlainParquetConfiguration())
                .usePageChecksumVerification()
                .build();
        try (ParquetFileReader reader =
                ParquetFileReader.open(new LocalInputFile(lake.path(file.location())), options)) {
            List<ColumnChunkMetaData> chunks = reader.getRowGroups().getFirst().getColumns();
            ColumnIndex index = reader.readColumnIndex(chunks.getFirst());
            assertThat(index.getBoundaryOrder()).isEqualTo(BoundaryOrder.DESCENDING);
            assertThat(index.getMinValues().stream()
                            .map(bound -> bound.order(LITTLE_ENDIAN).getLong(0)))
                    .startsWith(9000L, 8000L)
                    .hasSize(10);
            assertThat(reader.readOffsetIndex(chunks.get(1)).getFirstRowIndex(3))
                    .isEqualTo(3000);
            assertThat(reader.readColumnIndex(chunks.get(2))).isNull();

            BloomFilter numbers = reader.readBloomFilter(chunks.getFirst());
            assertThat(LongStream.range(0, 10_000).allMatch(n -> numbers.findHash(numbers.hash(n))))
                    .isTrue();
            assertThat(LongStream.range(10_000, 20_000)
                            .filter(n -> numbers.findHash(numbers.hash(n)))
                            .count())
                    .isLessThan(200);
            BloomFilter strings = reader.readBloomFilter(chunks.get(1));
            assertThat(strings.findHash(strings.hash(Binary.fromString("s7")))).isTrue();
            assertThat(reader.readBloomFilter(chunks.get(2))).isNull();

            PageReader pages = reader.readNextRowGroup()
                    .getPageReader(
                            reader.getFileMetaData().getSchema().getColumns().getFirst());
            assertThat(Stream.generate(pages::readPage).limit(10).map(DataPage::getCrc))
                    .allMatch(OptionalInt::isPresent);
        }
    }

    @Test
    void testMetricsModes() {
        lake.run("""
                CREATE TABLE modes WITH (extra_properties = MAP(
                    ARRAY['write.metadata.metrics.default', 'write.metadata.metrics.column.b', 'write.metadata.metrics.column.c', 'write.metadata.metrics.column.d'],
                    ARRAY['truncate(2)', 'full', 'counts', 'none']))
                AS SELECT 'é𝄞z' a, 'abcdef' b, 1 c, 2 d""");
        DataFile file = lake.files("modes").getFirst().file();
        assertThat(file.valueCounts()).containsOnlyKeys(1, 2, 3);
        assertThat(Maps.transformValues(
                        file.lowerBounds(), bound -> UTF_8.decode(bound).toString()))
                .isEqualTo(Map.of(1, "é𝄞", 2, "abcdef"));
        assertThat(Maps.transformValues(
                        file.upperBounds(), bound -> UTF_8.decode(bound).toString()))
                .isEqualTo(Map.of(1, "é𝄟", 2, "abcdef"));
    }

    @Test
    void testPartitionValuesAreIcebergs() {
        String query = """
                SELECT t a, t b, with_timezone(t, 'UTC') c, CAST(t AS date) d, n, s, x, CAST(ROW(n) AS row(m integer)) r, f FROM (VALUES
                    (TIMESTAMP '1969-12-31 23:59:59.999999', -11, 'é𝄞z', -1.25, 0e0),
                    (TIMESTAMP '1970-01-01 00:00:00.000000', 0, '', 0.00, 1e0),
                    (TIMESTAMP '2024-02-29 13:00:00.000000', 19, 'a', 7.77, nan()),
                    (NULL, NULL, NULL, NULL, NULL)) v(t, n, s, x, f)""";
        String partitioning =
                " WITH (partitioning = ARRAY['hour(a)', 'month(b)', 'day(c)', 'year(d)', 'truncate(n, 10)', 'bucket(s, 7)', 'truncate(s, 2)', 'truncate(x, 50)', '\"r.m\"', 'f', 'void(n)']) AS ";
        lake.run("CREATE TABLE transforms" + partitioning + query);
        lake.run("CREATE TABLE iceberg.test.their_transforms" + partitioning + query);
        assertThat(partitions("transforms"))
                .hasSize(4)
                .containsExactlyInAnyOrderElementsOf(partitions("their_transforms"));
        assertThat(lake.rows("TABLE transforms")).containsExactlyInAnyOrderElementsOf(lake.rows(query));
    }

    private List<String> partitions(String table) {
        return lake.files(table).stream()
                .map(task -> task.spec().partitionToPath(task.partition()))
                .toList();
    }

    @Test
    void testZerosOfBothSignsKeepTheirOwnPartitions() {
        lake.run("CREATE TABLE zeros WITH (partitioning = ARRAY['d']) AS SELECT * FROM (VALUES 0e0, -0e0) t(d)");
        assertThat(lake.rows("SELECT 1 / d FROM zeros")).containsExactlyInAnyOrder("[Infinity]", "[-Infinity]");
    }

    @Test
    void testPartitionNamesStayInTheirFolder() {
        String query = "SELECT * FROM (VALUES '../../x', '..', '/', 'a?b#c%2F', lpad('', 999, '𝄞')) t(\"../p\")";
        lake.run("CREATE TABLE escaping WITH (partitioning = ARRAY['\"../p\"']) AS " + query);
        Path data = lake.path(lake.inspect("escaping", Table::location)).resolve("data");
        assertThat(lake.files("escaping"))
                .hasSize(5)
                .allSatisfy(task -> assertThat(lake.path(task.file().location())
                                .normalize()
                                .getParent()
                                .getParent())
                        .isEqualTo(data));
        lake.assertAllReadersSee("escaping", query);
    }

    @Test
    void testTargetFileSizeAndObjectStoreLayout() {
        String query = "SELECT orderkey, comment FROM tpch.tiny.lineitem";
        lake.runner()
                .execute(
                        lake.with("parquet_writer_page_value_count", "1000"),
                        "CREATE TABLE rolled WITH (target_max_file_size = '40kB', object_store_layout_enabled = true, data_location = 'local:///elsewhere') AS "
                                + query);
        assertThat(lake.files("rolled")).hasSizeGreaterThan(2).allSatisfy(task -> {
            assertThat(task.file().location())
                    .matches("local:///elsewhere/([01]{4}/){3}[01]{8}/test/rolled-[0-9a-f]+/[^/]+\\.parquet");
            assertThat(task.file().fileSizeInBytes()).isLessThan(500_000);
        });
        assertSameRows("rolled", query);
    }

    @Test
    void testShortMemoryEndsRowGroupsEarly() {
        String query = "SELECT partkey, linenumber, comment FROM tpch.tiny.lineitem";
        lake.runner()
                .execute(
                        lake.with("writer_max_memory", "20kB"),
                        "CREATE TABLE short_memory WITH (partitioning = ARRAY['linenumber']) AS " + query);
        assertThat(lake.files("short_memory"))
                .anyMatch(task -> task.file().splitOffsets().size() > 1);
        assertSameRows("short_memory", query);
    }

    @Test
    void testSortingSpillsAndMerges() {
        Schema schema = new Schema(
                NestedField.optional(1, "n", Types.LongType.get()),
                NestedField.optional(2, "s", Types.StringType.get()));
        TableBuilder.create(lake.root(), "spilled", 2, schema).close();
        lake.run("ALTER TABLE spilled SET PROPERTIES sorted_by = ARRAY['truncate(s, 1) DESC', 'n']");
        LoadedTable table = lake.load("spilled");
        DataSink sink = lake.sink(Lake.target(table, 1));
        Random random = new Random(3);
        List<String> written = new ArrayList<>();
        // More pages than the runs that are merged at once.
        for (int page = 0; page < 70; page++) {
            PageBuilder rows = new PageBuilder(List.of(BIGINT, VARCHAR));
            for (int row = 0; row < 20; row++) {
                Long number = random.nextInt(10) == 0 ? null : Long.valueOf(random.nextInt(1000));
                String text = Integer.toString(random.nextInt(100));
                rows.declarePosition();
                TypeUtils.writeNativeValue(BIGINT, rows.getBlockBuilder(0), number);
                VARCHAR.writeString(rows.getBlockBuilder(1), text);
                written.add("Record(%s, %s)".formatted(number, text));
            }
            sink.appendPage(rows.build()).join();
        }
        assertThat(lake.filesOnDisk("spilled")).anyMatch(path -> path.toString().endsWith(".tmp"));
        table.table()
                .newAppend()
                .appendFile(Iterables.getOnlyElement(
                        WriteResult.of(sink.finish().join()).dataFiles(table.table())))
                .commit();

        List<Record> records = lake.records("spilled");
        assertThat(records.stream().map(Record::toString).sorted())
                .isEqualTo(written.stream().sorted().toList());
        assertThat(records)
                .isSortedAccordingTo(Comparator.<Record>comparingInt(
                                record -> -record.get(1, String.class).charAt(0))
                        .thenComparing(
                                record -> record.get(0, Long.class), Comparator.nullsFirst(Comparator.naturalOrder())));
        assertThat(lake.filesOnDisk("spilled"))
                .noneMatch(path -> path.toString().endsWith(".tmp"));
    }

    private void assertSameRows(String table, String query) {
        assertThat(lake.rows(
                        "(TABLE %1$s EXCEPT ALL %2$s) UNION ALL (%2$s EXCEPT ALL TABLE %1$s)".formatted(table, query)))
                .isEmpty();
    }

    @Test
    void testValuesThatDoNotFitAreRefused() {
        Schema schema = new Schema(
                NestedField.optional(1, "f", Types.FixedType.ofLength(2)),
                NestedField.optional(2, "r", StructType.of(NestedField.required(4, "m", Types.IntegerType.get()))),
                NestedField.optional(3, "t", Types.TimestampNanoType.withoutZone()));
        TableBuilder.create(lake.root(), "strict", 3, schema).close();
        lake.assertFails("INSERT INTO strict (f) VALUES X'01'", "Column f holds values of exactly 2 bytes, not 1");
        lake.assertFails(
                "INSERT INTO strict (r) SELECT CAST(ROW(NULL) AS row(m integer))",
                "NULL value not allowed for required field: r.m");
        lake.assertFails(
                "INSERT INTO strict (t) VALUES TIMESTAMP '2262-04-11 23:47:16.854775808'",
                "A value of column t is outside the range");
        lake.run("INSERT INTO strict (t) VALUES TIMESTAMP '1677-09-21 00:12:43.145224192'");
        assertThat(lake.files("strict").getFirst().file().lowerBounds())
                .containsEntry(3, Conversions.toByteBuffer(Types.LongType.get(), Long.MIN_VALUE));
    }

    @Test
    void testDistinctValuesMergeWithTheBundledConnectors() {
        String query =
                "SELECT n % 100 a, CAST(n % 50 - 25 AS decimal(9, 2)) b, CAST(n % 40 - 20 AS decimal(30, 2)) c, CAST(n % 30 AS varchar) d, CAST(n % 20 AS integer) e, n % 2 = 0 f FROM "
                        + NUMBERS;
        lake.run("CREATE TABLE sketched AS " + query);
        assertThat(distinctValues("sketched")).containsExactly("100", "50", "40", "30", "20", "2");
        lake.run("INSERT INTO iceberg.test.sketched " + query);
        assertThat(distinctValues("sketched")).containsExactly("100", "50", "40", "30", "20", "2");
        lake.run("INSERT INTO sketched (a, e) VALUES (100, 0)");
        assertThat(distinctValues("sketched")).containsExactly("101", "50", "40", "30", "20", "2");

        lake.run("DELETE FROM sketched WHERE a >= 10");
        lake.run("ANALYZE sketched WITH (columns = ARRAY['a'])");
        assertThat(distinctValues("sketched")).containsExactly("10", "50", "40", "30", "20", "2");
        lake.run("ANALYZE sketched");
        lake.run("INSERT INTO sketched " + query + " WHERE n < 10");
        assertThat(distinctValues("sketched")).containsExactly("10", "10", "20", "30", "10", "2");
        lake.assertFails("ANALYZE sketched WITH (columns = ARRAY['z'])", "Invalid columns specified for analysis: [z]");
    }

    @Test
    void testNewRowsAloneMakeNoStatistics() {
        lake.runner()
                .execute(
                        lake.with("collect_extended_statistics_on_write", "false"),
                        "CREATE TABLE unsketched AS SELECT 1 a");
        lake.run("INSERT INTO unsketched VALUES 2");
        assertThat(lake.inspect("unsketched", Table::statisticsFiles)).isEmpty();
    }

    private List<String> distinctValues(String table) {
        return lake.inspect(
                table,
                iceberg -> iceberg.statisticsFiles().stream()
                        .filter(file ->
                                file.snapshotId() == iceberg.currentSnapshot().snapshotId())
                        .flatMap(file -> file.blobMetadata().stream())
                        .sorted(Comparator.comparing(blob -> blob.fields().getFirst()))
                        .map(blob -> blob.properties().get("ndv"))
                        .toList());
    }
}
