package io.serac.write.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.slice.DynamicSliceOutput;
import io.serac.format.parquet.metadata.Footer;
import io.serac.format.parquet.metadata.FooterParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;

final class TestFooterMetrics {
    @Test
    void testRowGroupWithoutStatisticsLeavesTheFileWithout() {
        Metrics metrics = metrics(Types.LongType.get(), column(Type.INT64), bounded(1, 5), new Statistics());
        assertThat(metrics.valueCounts()).containsEntry(1, 20L);
        assertThat(metrics.nullValueCounts()).isEmpty();
        assertThat(metrics.lowerBounds()).isEmpty();
    }

    @Test
    void testRowGroupOfNullsNeedsNoBounds() {
        Metrics metrics = metrics(
                Types.LongType.get(),
                column(Type.INT64),
                bounded(1, 5),
                new Statistics().setNull_count(10),
                bounded(-3, 2));
        assertThat(metrics.nullValueCounts()).containsEntry(1, 10L);
        assertThat(metrics.lowerBounds()).containsEntry(1, plain(-3));
        assertThat(metrics.upperBounds()).containsEntry(1, plain(5));
    }

    @Test
    void testMillisecondsAreNotTakenForMicroseconds() {
        SchemaElement millis = column(Type.INT64)
                .setLogicalType(LogicalType.TIMESTAMP(new TimestampType(false, TimeUnit.MILLIS(new MilliSeconds()))));
        assertThat(metrics(Types.TimestampType.withoutZone(), millis, bounded(1, 5))
                        .lowerBounds())
                .containsEntry(1, plain(1000));
    }

    @Test
    void testColumnsWithoutIds() {
        SchemaElement element = column(Type.INT64);
        element.unsetField_id();
        assertThat(metrics(Types.LongType.get(), element, bounded(1, 5)).upperBounds())
                .containsEntry(1, plain(5));
    }

    private static SchemaElement column(Type type) {
        return new SchemaElement("c").setType(type).setField_id(1).setRepetition_type(FieldRepetitionType.OPTIONAL);
    }

    private static ByteBuffer plain(long value) {
        return Conversions.toByteBuffer(Types.LongType.get(), value);
    }

    private static Statistics bounded(long min, long max) {
        return new Statistics().setNull_count(0).setMin_value(plain(min)).setMax_value(plain(max));
    }

    private static Metrics metrics(org.apache.iceberg.types.Type type, SchemaElement element, Statistics... rowGroups) {
        Schema schema = new Schema(NestedField.optional(1, "c", type));
        List<RowGroup> groups = Stream.of(rowGroups)
                .map(statistics -> new ColumnMetaData(
                                element.getType(), List.of(), List.of("c"), CompressionCodec.UNCOMPRESSED, 10, 1, 1, 4)
                        .setStatistics(statistics))
                .map(chunk -> new RowGroup(List.of(new ColumnChunk(0).setMeta_data(chunk)), 0, 10))
                .toList();
        DynamicSliceOutput bytes = new DynamicSliceOutput(0);
        try {
            Util.writeFileMetaData(
                    new FileMetaData(
                            1,
                            List.of(new SchemaElement("table").setNum_children(1), element),
                            10L * groups.size(),
                            groups),
                    bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Footer footer = new FooterParser().parse(bytes.slice(), 1000);
        return FooterMetrics.of(
                footer,
                Map.of(1, footer.schema().tree().leaves().getFirst()),
                schema,
                MetricsConfig.getDefault(),
                Map.of());
    }
}
