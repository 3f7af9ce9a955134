package io.serac.manifest;

import static io.trino.spi.type.DoubleType.DOUBLE;

import com.google.common.math.LongMath;
import io.serac.type.ValueRange;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Widens column bounds where common writers are known to record them too tightly. */
public final class SoundBounds {
    private static final long MICROS_PER_MILLI = 1_000;
    private static final long MICROS_PER_SECOND = 1_000_000;

    private SoundBounds() {}

    /** @param orc whether any of the files described is an ORC file */
    public static ValueRange widen(ValueRange range, Type type, boolean orc) {
        return switch (type.typeId()) {
            // Iceberg orders UUIDs as signed and Parquet as unsigned, and one file's bounds can mix the two
            case UUID -> withBounds(range, null, null);
            // Not every writer tells the zeros apart
            case FLOAT, DOUBLE ->
                withBounds(
                        range,
                        isZero(range.low()) ? (Object) (-0.0) : range.low(),
                        isZero(range.high()) ? (Object) 0.0 : range.high());
            case TIMESTAMP -> orc ? widenOrcTimes(range) : range;
            // Iceberg's ORC writer records these in microseconds
            case TIMESTAMP_NANO -> orc ? withBounds(range, null, null) : range;
            default -> range;
        };
    }

    /** The range with other bounds. */
    public static ValueRange withBounds(ValueRange range, @Nullable Object low, @Nullable Object high) {
        return new ValueRange(low, high, range.mayBeNull(), range.mayBeNonNull(), range.mayBeNaN());
    }

    private static boolean isZero(@Nullable Object bound) {
        return bound instanceof Double value && value == 0;
    }

    /**
     * ORC keeps timestamp statistics in milliseconds. Before 1970 its writers disagree by a second, and a time in the
     * last second of 1969 is stored as one in the first of 1970.
     */
    private static ValueRange widenOrcTimes(ValueRange range) {
        return withBounds(
                range,
                range.low() instanceof Long low ? LongMath.saturatedSubtract(low, orcSlack(low)) : null,
                range.high() instanceof Long high ? LongMath.saturatedAdd(high, orcSlack(high)) : null);
    }

    private static long orcSlack(long micros) {
        return MICROS_PER_MILLI - 1 + (micros < MICROS_PER_SECOND ? MICROS_PER_SECOND : 0);
    }
}
