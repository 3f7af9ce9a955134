package io.serac.write.parquet;

import com.google.common.base.Utf8;
import io.airlift.slice.Slice;
import io.serac.format.nested.Leaf;
import io.serac.format.parquet.column.StoredType;
import io.serac.format.parquet.column.TypedLeaf;
import io.serac.format.parquet.metadata.ColumnChunk;
import io.serac.format.parquet.metadata.Footer;
import io.serac.format.parquet.metadata.RowGroup;
import io.serac.format.parquet.pruning.StatisticsRanges;
import io.serac.type.IcebergValues;
import io.serac.type.TypeMapping;
import io.serac.type.ValueRange;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.MetricsUtil;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Iceberg's file metrics, from a Parquet footer of any origin. They hold only what {@link StatisticsRanges} believes. */
public final class FooterMetrics {
    private final Footer footer;
    private final Map<Integer, Long> sizes = new HashMap<>();
    private final Map<Integer, Long> valueCounts = new HashMap<>();
    private final Map<Integer, Long> nullCounts = new HashMap<>();
    private final Map<Integer, Long> nanCounts = new HashMap<>();
    private final Map<Integer, ByteBuffer> lowerBounds = new HashMap<>();
    private final Map<Integer, ByteBuffer> upperBounds = new HashMap<>();

    private FooterMetrics(Footer footer) {
        this.footer = footer;
    }

    /**
     * @param leaves by field id, the file's columns, each of which must be readable as its field's type
     * @param nanCounts by field id, as far as they are known
     */
    public static Metrics of(
            Footer footer,
            Map<Integer, Leaf> leaves,
            Schema schema,
            MetricsConfig config,
            Map<Integer, Long> nanCounts) {
        FooterMetrics metrics = new FooterMetrics(footer);
        leaves.forEach((id, leaf) -> metrics.addColumn(
                id, leaf, schema.findType(id), MetricsUtil.metricsMode(schema, config, id), nanCounts.get(id)));
        return new Metrics(
                footer.rowGroups().stream().mapToLong(RowGroup::rowCount).sum(),
                metrics.sizes,
                metrics.valueCounts,
                metrics.nullCounts,
                metrics.nanCounts,
                metrics.lowerBounds,
                metrics.upperBounds);
    }

    /** The first byte of each row group. */
    public static List<Long> splitOffsets(Footer footer) {
        return footer.rowGroups().stream()
                .map(group -> group.chunks().getFirst().range().start())
                .sorted()
                .toList();
    }

    private void addColumn(int id, Leaf leaf, Type type, MetricsModes.MetricsMode mode, @Nullable Long nanCount) {
        if (mode instanceof MetricsModes.None) {
            return;
        }
        List<ColumnChunk> chunks = footer.rowGroups().stream()
                .map(group -> group.chunks().get(leaf.column()))
                .toList();
        sizes.put(id, chunks.stream().mapToLong(chunk -> chunk.range().length()).sum());
        if (leaf.maxRepetition() > 0) {
            // Parquet counts empty and null collections among the null elements.
            return;
        }
        valueCounts.put(id, chunks.stream().mapToLong(ColumnChunk::valueCount).sum());
        if (chunks.stream().allMatch(chunk -> chunk.statistics().nullCount() >= 0)) {
            nullCounts.put(
                    id,
                    chunks.stream()
                            .mapToLong(chunk -> chunk.statistics().nullCount())
                            .sum());
        }
        if (nanCount != null) {
            nanCounts.put(id, nanCount);
        }
        if (mode instanceof MetricsModes.Counts
                || TypeMapping.flat(type).isEmpty()
                || StoredType.of(leaf.element()).meaning() == StoredType.Meaning.NULL) {
            return;
        }
        Bounds bounds = fileBounds(TypedLeaf.of("a footer", leaf, type), chunks);
        if (bounds != null) {
            bounds = mode instanceof MetricsModes.Truncate truncate ? bounds.shorten(type, truncate.length()) : bounds;
            lowerBounds.put(id, ByteBuffer.wrap(bounds.lower()));
            upperBounds.put(id, ByteBuffer.wrap(bounds.upper()));
        }
    }

    /** In Iceberg's serialization. One chunk of values without usable bounds leaves the file without any. */
    private @Nullable Bounds fileBounds(TypedLeaf column, List<ColumnChunk> chunks) {
        Type type = column.type();
        Comparator<Object> order = Comparators.forType(type.asPrimitiveType());
        Object lower = null;
        Object upper = null;
        for (ColumnChunk chunk : chunks) {
            ValueRange range = StatisticsRanges.of(footer, column, chunk.statistics(), chunk.valueCount());
            if (!range.mayBeNonNull()) {
                continue;
            }
            Object min = toIceberg(type, range.low());
            Object max = toIceberg(type, range.high());
            // Parquet orders UUIDs as unsigned and Iceberg's Java library as signed: only a single value suits both.
            if (min == null
                    || max == null
                    || (type.typeId() == TypeID.UUID && !(min.equals(max) && (lower == null || lower.equals(min))))) {
                return null;
            }
            lower = lower == null || order.compare(min, lower) < 0 ? min : lower;
            upper = upper == null || order.compare(max, upper) > 0 ? max : upper;
        }
        if (lower == null || upper == null) {
            return null;
        }
        return new Bounds(
                ByteBuffers.toByteArray(Conversions.toByteBuffer(type, lower)),
                ByteBuffers.toByteArray(Conversions.toByteBuffer(type, upper)));
    }

    /** Null for a string that was cut inside a character. */
    private static @Nullable Object toIceberg(Type type, @Nullable Object bound) {
        return bound == null || (type.typeId() == TypeID.STRING && !Utf8.isWellFormed(((Slice) bound).getBytes()))
                ? null
                : IcebergValues.fromNative(type, bound);
    }
}
