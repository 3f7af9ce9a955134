package io.serac.format.parquet;

import static io.airlift.slice.Slices.utf8Slice;
import static io.serac.format.parquet.ApacheFiles.editFooter;
import static io.serac.metrics.Counter.PAGES_READ;
import static io.serac.metrics.Counter.PAGES_SKIPPED_BY_INDEX;
import static io.serac.metrics.Counter.ROWS_SKIPPED_BY_PAGE_INDEX;
import static io.serac.metrics.Counter.ROW_GROUPS_SKIPPED_BY_BLOOM_FILTER;
import static io.serac.metrics.Counter.ROW_GROUPS_SKIPPED_BY_DICTIONARY;
import static io.serac.metrics.Counter.ROW_GROUPS_SKIPPED_BY_STATISTICS;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DecimalType.createDecimalType;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MICROS;
import static io.trino.spi.type.UuidType.javaUuidToTrinoUuid;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.slice.Slice;
import io.serac.format.ReadOptions;
import io.serac.type.HiddenColumn;
import io.serac.vector.Vectors;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Int128;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

/** What each kind of pruning skips, and the ways in which readers have skipped too much. */
final class TestPruning {
    private static final ReadOptions NO_PRUNING = new ReadOptions(false, false, false, true, false, false, true);
    private static final NestedField ID = optional(1, "id", Types.LongType.get());
    private static final Consumer<ExampleParquetWriter.Builder> BLOOM = writer ->
            writer.withBloomFilterEnabled(true).withMaxBloomFilterBytes(1024).withDictionaryEncoding(false);
    /** Ids 0 to 999 in two row groups of five pages. */
    private static final byte[] IDS = ApacheFiles.write(
            "optional int64 id = 1;",
            1000,
            writer -> writer.withRowGroupRowCountLimit(500).withPageRowCountLimit(100),
            (row, index) -> row.add("id", (long) index));

    @Test
    void positionsSurviveSkippedPagesAndRowGroups() {
        Reading reading = new Reading(IDS, ID)
                .deleting(RoaringBitmap.bitmapOf(950))
                .where(1, domain(Range.greaterThanOrEqual(BIGINT, 900L)));
        assertThat(reading.values(1))
                .isEqualTo(LongStream.range(900, 1000)
                        .filter(id -> id != 950)
                        .boxed()
                        .toList());
        assertThat(reading.count(ROW_GROUPS_SKIPPED_BY_STATISTICS)).isEqualTo(1);
        assertThat(reading.count(ROWS_SKIPPED_BY_PAGE_INDEX)).isEqualTo(400);
        assertThat(reading.count(PAGES_SKIPPED_BY_INDEX)).isEqualTo(4);
        assertThat(reading.count(PAGES_READ)).isEqualTo(1);

        assertThat(reading.with(new ReadOptions(true, false, true, true, false, false, true))
                        .values(1))
                .hasSize(499);
        assertThat(reading.with(NO_PRUNING).values(1)).hasSize(999);
    }

    @Test
    void listsStayInStepAcrossUnalignedPages() {
        Reading reading = new Reading(ApacheFiles.withLists(1000, 500), ApacheFiles.LIST_FIELDS)
                .where(1, Domain.multipleValues(BIGINT, List.of(499L, 755L)));
        List<Long> ids = new ArrayList<>();
        reading.forEachBatch(batch -> {
            for (int position = 0; position < batch.size(); position++) {
                long id = (Long) Vectors.nativeValue(batch.column(1), BIGINT, position);
                Block copies = (Block) Vectors.nativeValue(batch.column(2), reading.type(2), position);
                assertThat(IntStream.range(0, copies.getPositionCount()).mapToObj(copy -> BIGINT.getLong(copies, copy)))
                        .isEqualTo(Collections.nCopies((int) id % 7, id));
                ids.add(id);
            }
        });
        assertThat(ids).contains(499L, 755L).hasSizeLessThan(200);
    }

    @Test
    void pageIndexMayBeAbsentOrPartial() {
        for (Consumer<ColumnChunk> removal : List.<Consumer<ColumnChunk>>of(
                ColumnChunk::unsetColumn_index_offset, ColumnChunk::unsetOffset_index_offset)) {
            Reading reading = new Reading(editChunks(IDS, removal), ID).where(1, domain(Range.lessThan(BIGINT, 3L)));
            assertThat(reading.values(1)).hasSize(500).startsWith(0L, 1L, 2L);
        }
    }

    @Test
    void dictionaryRulesOutAValueBetweenTheBounds() {
        byte[] file = ApacheFiles.write("optional binary mode (STRING) = 1;", 100, _ -> {}, (row, index) -> {
            if (index > 0) {
                row.add("mode", index % 2 == 0 ? "AIR" : "SHIP");
            }
        });
        Reading reading = new Reading(file, optional(1, "mode", Types.StringType.get()));
        assertThat(reading.whereEqual(1, utf8Slice("MAIL")).readAll()).isZero();
        assertThat(reading.count(ROW_GROUPS_SKIPPED_BY_DICTIONARY)).isEqualTo(1);
        assertThat(reading.count(PAGES_READ)).isZero();
        assertThat(reading.where(1, Domain.singleValue(reading.type(1), utf8Slice("MAIL"), true))
                        .readAll())
                .isEqualTo(100);
        assertThat(reading.whereEqual(1, utf8Slice("MAIL")).with(NO_PRUNING).readAll())
                .isEqualTo(100);
    }

    @Test
    void dictionaryThatFellBackProvesNothing() {
        byte[] file = ApacheFiles.write(
                "required int64 id = 1;",
                1000,
                writer -> writer.withDictionaryPageSize(100).withPageRowCountLimit(100),
                (row, index) -> row.add("id", index < 300 ? index % 2L : index));
        for (byte[] variant :
                List.of(file, editChunks(file, chunk -> chunk.getMeta_data().unsetEncoding_stats()))) {
            assertThat(new Reading(variant, ID).whereEqual(1, 700L).values(1)).contains(700L);
        }
    }

    @Test
    void bloomFilterIsProbedWithTheStoredWidth() {
        byte[] file = ApacheFiles.write(
                "required int32 id = 1; required float f = 2;",
                50,
                BLOOM,
                (row, index) -> row.append("id", index * 2 - 5).append("f", index * 0.5f));
        Reading reading = new Reading(file, ID, optional(2, "f", Types.DoubleType.get()));
        assertThat(reading.whereEqual(1, -5L).values(1)).contains(-5L);
        assertThat(reading.whereEqual(2, 1.5).values(2)).contains(1.5);
        assertThat(reading.whereEqual(2, 1.75).readAll()).isZero();
        assertThat(reading.whereEqual(1, -4L).readAll()).isZero();
        assertThat(reading.count(ROW_GROUPS_SKIPPED_BY_BLOOM_FILTER)).isEqualTo(1);
        assertThat(reading.with(new ReadOptions(true, true, false, true, false, false, true))
                        .readAll())
                .isEqualTo(50);

        byte[] withoutLength = editChunks(file, chunk -> chunk.getMeta_data().unsetBloom_filter_length());
        assertThat(new Reading(withoutLength, ID).whereEqual(1, -4L).readAll()).isZero();
    }

    @Test
    void columnThatTheFileLacksIsNotLookedUp() {
        byte[] file =
                ApacheFiles.write("required int64 id = 1;", 3, BLOOM, (row, index) -> row.add("id", (long) index));
        Reading reading = new Reading(file, ID, optional(2, "added", Types.LongType.get()));
        assertThat(reading.whereEqual(2, 1L).values(2)).containsExactly(null, null, null);
    }

    @Test
    void zerosAreEqual() {
        byte[] file = ApacheFiles.write(
                "required double x = 1;", 2, BLOOM, (row, index) -> row.add("x", index == 0 ? -1 : -0.0));
        byte[] negativeMax =
                editStatistics(file, statistics -> statistics.setMax_value(new byte[] {0, 0, 0, 0, 0, 0, 0, -128}));
        Reading reading = new Reading(negativeMax, optional(1, "x", Types.DoubleType.get()));
        assertThat(reading.where(1, domain(Range.greaterThanOrEqual(DOUBLE, 0.0)))
                        .values(1))
                .contains(-0.0);
        assertThat(reading.whereEqual(1, 0.0).values(1)).contains(-0.0);
    }

    @Test
    void boundThatIsNaNProvesNothing() {
        byte[] file =
                ApacheFiles.write("required double x = 1;", 2, _ -> {}, (row, index) -> row.add("x", 1.0 + index));
        byte[] spoiled = editStatistics(
                file,
                statistics -> statistics
                        .setMin_value(new byte[] {0, 0, 0, 0, 0, 0, -8, 127})
                        .setMax_value(new byte[8]));
        assertThat(new Reading(spoiled, optional(1, "x", Types.DoubleType.get()))
                        .whereEqual(1, 2.0)
                        .values(1))
                .contains(2.0);
    }

    @Test
    void decimalBoundsAreThoseOfTheirPhysicalType() {
        byte[] file = ApacheFiles.write(
                "required int32 x (DECIMAL(9,0)) = 1; required fixed_len_byte_array(2) y (DECIMAL(4,2)) = 2;",
                3,
                _ -> {},
                (row, _) -> row.append("x", 659).append("y", Binary.fromConstantByteArray(new byte[] {-2, 12})));
        Reading narrow = new Reading(
                file, optional(1, "x", Types.DecimalType.of(9, 0)), optional(2, "y", Types.DecimalType.of(4, 2)));
        assertThat(narrow.whereEqual(1, 659L).values(1)).containsExactly(659L, 659L, 659L);
        assertThat(narrow.whereEqual(1, 660L).readAll()).isZero();
        assertThat(narrow.where(2, domain(Range.lessThan(createDecimalType(4, 2), 0L)))
                        .values(2))
                .containsExactly(-500L, -500L, -500L);
        Reading wide = new Reading(file, optional(1, "x", Types.DecimalType.of(38, 0)));
        assertThat(wide.whereEqual(1, Int128.valueOf(659)).values(1)).hasSize(3);
    }

    @Test
    void oldArrowMisorderedDecimals() {
        byte[] file = ApacheFiles.write(
                "required fixed_len_byte_array(2) x (DECIMAL(4,0)) = 1;",
                3,
                _ -> {},
                (row, index) -> row.add("x", Binary.fromConstantByteArray(new byte[] {
                    (byte) (index / 2), (byte) (100 + 100 * index)
                })));
        byte[] misordered = editFooter(
                editStatistics(file, statistics -> statistics.setMin_value(new byte[] {0, (byte) 200})),
                footer -> footer.setCreated_by("parquet-cpp version 1.5.1-SNAPSHOT"));
        assertThat(new Reading(misordered, optional(1, "x", Types.DecimalType.of(4, 0)))
                        .whereEqual(1, 100L)
                        .values(1))
                .contains(100L);
    }

    @Test
    void boundsArePromotedLikeValues() {
        byte[] file = ApacheFiles.write("required int32 id = 1;", 1, _ -> {}, (row, _) -> row.add("id", -5));
        Reading reading = new Reading(file, ID);
        assertThat(reading.where(1, domain(Range.lessThan(BIGINT, 0L))).values(1))
                .containsExactly(-5L);
        assertThat(reading.where(1, domain(Range.greaterThan(BIGINT, 0L))).readAll())
                .isZero();
    }

    @Test
    void importedTimestamps() {
        long year1990 = 631_152_000_000_000L;
        long year2020 = 1_577_836_800_000_000L;
        long year9999 = 253_370_764_800_000_000L;
        byte[] file = ApacheFiles.write(
                "required int64 millis (TIMESTAMP(MILLIS,false)) = 1; required int96 legacy = 2;",
                1,
                _ -> {},
                (row, _) -> {
                    row.add("millis", year2020 / 1000);
                    ColumnKind.int96(year9999).write().accept(row, "legacy");
                });
        Reading reading = new Reading(
                file,
                optional(1, "millis", Types.TimestampType.withoutZone()),
                optional(2, "legacy", Types.TimestampType.withoutZone()));
        Domain recent = domain(Range.greaterThan(TIMESTAMP_MICROS, year1990));
        assertThat(reading.where(1, recent).values(1)).containsExactly(year2020);
        assertThat(reading.where(2, recent).values(2)).containsExactly(year9999);
        assertThat(reading.where(1, recent.complement()).readAll()).isZero();
    }

    @Test
    void uuidsAreOrderedUnsigned() {
        List<Slice> uuids =
                List.of(javaUuidToTrinoUuid(new UUID(0x10L << 56, 1)), javaUuidToTrinoUuid(new UUID(0xF0L << 56, 2)));
        byte[] file = ApacheFiles.write(
                "required fixed_len_byte_array(16) u (UUID) = 1;",
                2,
                BLOOM,
                (row, index) -> row.add(
                        "u", Binary.fromConstantByteArray(uuids.get(index).getBytes())));
        Reading reading = new Reading(file, optional(1, "u", Types.UUIDType.get()));
        for (Slice uuid : uuids) {
            assertThat(reading.whereEqual(1, uuid).values(1)).contains(uuid);
        }
    }

    @Test
    void deprecatedStringBoundsAreSigned() {
        byte[] file = ApacheFiles.write(
                "required binary s (STRING) = 1;",
                3,
                _ -> {},
                (row, index) -> row.add("s", List.of("aé", "ab", "b").get(index)));
        byte[] signed = editChunks(
                file,
                chunk -> chunk.getMeta_data()
                        .setStatistics(new Statistics()
                                .setMin(utf8Slice("aé").getBytes())
                                .setMax(utf8Slice("b").getBytes())));
        assertThat(new Reading(signed, optional(1, "s", Types.StringType.get()))
                        .whereEqual(1, utf8Slice("ab"))
                        .values(1))
                .contains(utf8Slice("ab"));
    }

    @Test
    void missingNullCountIsNotZero() {
        byte[] file = ApacheFiles.write("optional int64 id = 1;", 100, _ -> {}, (row, index) -> {
            if (index > 0) {
                row.add("id", 7L);
            }
        });
        Reading reading = new Reading(editStatistics(file, Statistics::unsetNull_count), ID);
        assertThat(reading.where(1, Domain.onlyNull(BIGINT)).values(1)).startsWith(null, 7L);
    }

    @Test
    void storedLineageIsNotFinal() {
        int fieldId = HiddenColumn.LAST_UPDATED_SEQUENCE_NUMBER.fieldId();
        byte[] file = ApacheFiles.write("optional int64 sequence = %s;".formatted(fieldId), 2, _ -> {}, (_, _) -> {});
        assertThat(new Reading(file, optional(fieldId, "sequence", Types.LongType.get()))
                        .whereEqual(fieldId, 5L)
                        .readAll())
                .isEqualTo(2);
    }

    private static Domain domain(Range range) {
        return Domain.create(ValueSet.ofRanges(range), false);
    }

    private static byte[] editStatistics(byte[] file, Consumer<Statistics> edit) {
        return editChunks(file, chunk -> edit.accept(chunk.getMeta_data().getStatistics()));
    }

    private static byte[] editChunks(byte[] file, Consumer<ColumnChunk> edit) {
        return editFooter(
                file,
                footer -> footer.getRow_groups()
                        .forEach(group -> group.getColumns().forEach(edit)));
    }
}
