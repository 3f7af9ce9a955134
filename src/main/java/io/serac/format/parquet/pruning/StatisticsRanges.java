package io.serac.format.parquet.pruning;

import static org.apache.parquet.format.Type.INT96;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.serac.format.parquet.column.StoredType;
import io.serac.format.parquet.column.StoredType.Meaning;
import io.serac.format.parquet.column.TypedLeaf;
import io.serac.format.parquet.encoding.Buffers;
import io.serac.format.parquet.encoding.ParquetException;
import io.serac.format.parquet.encoding.ValueDecoder;
import io.serac.format.parquet.metadata.Footer;
import io.serac.format.parquet.metadata.Statistics;
import io.serac.type.ValueRange;
import io.serac.vector.BytesVector;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import java.util.Arrays;
import org.apache.iceberg.types.Type.TypeID;
import org.jspecify.annotations.Nullable;

/**
 * The rule for which statistics of a Parquet file are believed, for reading and for the metrics that go into manifests.
 * It gives what they prove, in the table's type. Bounds go through the same conversion as the values they enclose.
 */
public final class StatisticsRanges {
    private StatisticsRanges() {}

    public static ValueRange of(Footer footer, TypedLeaf column, Statistics statistics, long rowCount) {
        boolean optional = column.leaf().maxDefinition() > 0;
        if (optional && statistics.nullCount() == rowCount && statistics.min() == null) {
            return ValueRange.ONLY_NULL;
        }
        boolean mayBeNull = optional && statistics.nullCount() != 0;
        boolean floating = column.stored().isFloatingPoint();
        if (footer.hasOrderedBounds(column.leaf()) && isOrderedAsValues(column.stored(), statistics)) {
            Object low = bound(column, statistics.min(), statistics.exact());
            Object high = bound(column, statistics.max(), statistics.exact());
            if (low != null && high != null) {
                if (floating) {
                    return floatingRange(column, low, high, mayBeNull, statistics.nanCount() != 0);
                }
                if (isOrdered(low, high)) {
                    return new ValueRange(low, high, mayBeNull, true, false);
                }
            }
        }
        return new ValueRange(null, null, mayBeNull, true, floating);
    }

    private static boolean isOrderedAsValues(StoredType stored, Statistics statistics) {
        if (stored.physical() == INT96) {
            return false;
        }
        return !statistics.signedOrder() || !(stored.isBinary() || stored.meaning() == Meaning.UNSIGNED);
    }

    private static @Nullable Object bound(TypedLeaf column, byte @Nullable [] bytes, boolean exact) {
        if (bytes == null) {
            return null;
        }
        try {
            Vector stored = storedValue(column, bytes, exact);
            return stored == null
                    ? null
                    : Vectors.nativeValue(column.conversion().apply(stored), column.trinoType(), 0);
        } catch (ParquetException _) {
            // A bound need not be a value, so one that the table's type cannot hold is no fault.
            return null;
        }
    }

    private static @Nullable Vector storedValue(TypedLeaf column, byte[] bytes, boolean exact) {
        int width = ValueDecoder.of(column.leaf().element()).width();
        if (column.stored().isBinary()) {
            // A string that is cut short is still a bound; a number is not.
            boolean whole = bytes.length > 0 && (width == 0 ? exact : bytes.length == width);
            if (!whole && column.stored().meaning() == Meaning.DECIMAL) {
                return null;
            }
            byte[] padded = Arrays.copyOf(bytes, bytes.length + Buffers.PADDING);
            return new BytesVector(padded, new int[1], new int[] {bytes.length}, null, 1);
        }
        if (bytes.length != width) {
            return null;
        }
        Slice slice = Slices.wrappedBuffer(bytes);
        long value = switch (width) {
            case Long.BYTES -> slice.getLong(0);
            case Integer.BYTES -> slice.getInt(0);
            default -> bytes[0] & 1;
        };
        return LongVector.sequence(value, 1);
    }

    /** Writers disagree on which zero is a bound, and a NaN among the bounds may have spoiled the other too. */
    static ValueRange floatingRange(TypedLeaf column, Object low, Object high, boolean mayBeNull, boolean mayBeNaN) {
        boolean real = column.type().typeId() == TypeID.FLOAT;
        double lowest = real ? Float.intBitsToFloat(((Long) low).intValue()) : (Double) low;
        double highest = real ? Float.intBitsToFloat(((Long) high).intValue()) : (Double) high;
        if (lowest <= highest) {
            return new ValueRange(
                    lowest == 0 ? zero(real, -0.0f) : low,
                    highest == 0 ? zero(real, 0.0f) : high,
                    mayBeNull,
                    true,
                    mayBeNaN);
        }
        return new ValueRange(null, null, mayBeNull, true, true);
    }

    private static Object zero(boolean real, float zero) {
        if (real) {
            return (long) Float.floatToRawIntBits(zero);
        }
        return (double) zero;
    }

    @SuppressWarnings("unchecked")
    private static boolean isOrdered(Object low, Object high) {
        return ((Comparable<Object>) low).compareTo(high) <= 0;
    }
}
