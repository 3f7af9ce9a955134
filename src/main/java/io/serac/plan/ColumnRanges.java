package io.serac.plan;

import static io.serac.manifest.SoundBounds.withBounds;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_DAY;
import static java.util.Objects.requireNonNull;

import io.serac.manifest.SoundBounds;
import io.serac.manifest.StoredValues;
import io.serac.type.IcebergValues;
import io.serac.type.ValueRange;
import io.trino.spi.type.Decimals;
import java.math.BigInteger;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * How to learn about one flat column from the files of one partition spec.
 *
 * @param partitionFields the spec's fields that are made from the column
 * @param imported whether its bounds can come from imported files, whose timestamps may be in other units
 */
record ColumnRanges(Type type, List<PartitionSource> partitionFields, boolean imported) {
    private static final long YEAR_10000_MILLIS = 253_402_300_800_000L;
    private static final long THOUSAND = 1_000;

    record PartitionSource(int position, PartitionTransform transform) {}

    /** Whether a file's stored bounds are Longs that need no widening. */
    boolean hasPlainBounds(boolean orc) {
        return switch (type.typeId()) {
            case INTEGER, LONG, DATE -> true;
            case TIMESTAMP -> !orc && !imported && !((Types.TimestampType) type).shouldAdjustToUTC();
            default -> false;
        };
    }

    /** Column metrics, in stored values, made safe to rely on. */
    ValueRange sound(ValueRange metrics, boolean orc) {
        ValueRange range = SoundBounds.widen(metrics, type, orc);
        if (!imported) {
            return range;
        }
        return withBounds(
                range,
                range.low() instanceof Long low ? (Object) Math.min(low, rescaled(low)) : null,
                range.high() instanceof Long high ? (Object) Math.max(high, rescaled(high)) : null);
    }

    /** The time that the bound stands for if it is not in microseconds, going by its magnitude. */
    private static long rescaled(long bound) {
        if (bound > -YEAR_10000_MILLIS && bound < YEAR_10000_MILLIS) {
            return bound * THOUSAND;
        }
        return Math.abs(bound / THOUSAND) < YEAR_10000_MILLIS ? bound : Math.floorDiv(bound, THOUSAND);
    }

    /** Combines sound metrics with the ranges of the partition fields, into native values. */
    ValueRange range(ValueRange metrics, Function<PartitionSource, ValueRange> partitionRanges) {
        ValueRange range = metrics;
        for (int i = 0; i < partitionFields.size(); i++) {
            PartitionSource field = partitionFields.get(i);
            ValueRange implied = field.transform().sourceRange(type, partitionRanges.apply(field));
            if (field.transform().kind() == PartitionTransform.Kind.IDENTITY) {
                // A scan takes such a column from the partition, whatever the file holds
                return toNative(implied);
            }
            range = narrow(range, implied);
        }
        return toNative(range);
    }

    /** Where the two contradict each other, the partition is believed. */
    private static ValueRange narrow(ValueRange metrics, ValueRange partition) {
        boolean mayBeNull = metrics.mayBeNull() && partition.mayBeNull();
        boolean mayBeNonNull = metrics.mayBeNonNull() && partition.mayBeNonNull();
        Object low = inner(metrics.low(), partition.low(), 1);
        Object high = inner(metrics.high(), partition.high(), -1);
        if (!mayBeNonNull || (low != null && high != null && StoredValues.compare(low, high) > 0)) {
            return mayBeNull && !mayBeNonNull ? ValueRange.ONLY_NULL : partition;
        }
        return new ValueRange(low, high, mayBeNull, true, metrics.mayBeNaN());
    }

    private static @Nullable Object inner(@Nullable Object left, @Nullable Object right, int direction) {
        if (left == null || right == null) {
            return left == null ? right : left;
        }
        return Integer.signum(StoredValues.compare(left, right)) == direction ? left : right;
    }

    private ValueRange toNative(ValueRange stored) {
        Object low = toNative(stored.low());
        Object high = toNative(stored.high());
        boolean mayBeNaN =
                stored.mayBeNaN() && (type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE);
        return new ValueRange(low, high, stored.mayBeNull(), stored.mayBeNonNull(), mayBeNaN);
    }

    /** Null for a bound that the type cannot hold, as the end of a wide truncation can be. */
    private @Nullable Object toNative(@Nullable Object stored) {
        if (stored == null) {
            return null;
        }
        boolean fits = switch (type.typeId()) {
            case INTEGER, DATE -> (long) stored == (int) (long) stored;
            case TIME -> (long) stored >= 0 && (long) stored < MICROSECONDS_PER_DAY;
            case DECIMAL -> !Decimals.overflows((BigInteger) stored, ((Types.DecimalType) type).precision());
            default -> true;
        };
        if (!fits) {
            return null;
        }
        return switch (type.typeId()) {
            case INTEGER, LONG, DATE, DOUBLE, STRING, BINARY, FIXED, UUID -> stored;
            default -> IcebergValues.toNative(type, requireNonNull(StoredValues.toInternal(type, stored)));
        };
    }
}
