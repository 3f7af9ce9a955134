package io.serac.plan;

import static io.airlift.slice.Slices.utf8Slice;
import static io.serac.manifest.SoundBounds.withBounds;
import static io.trino.spi.type.DateType.DATE;
import static java.time.ZoneOffset.UTC;

import com.google.common.math.LongMath;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.airlift.slice.Slices;
import io.serac.type.ValueRange;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/**
 * What a partition value says of its source column. Ranges hold stored values.
 *
 * @param width the number of buckets or the width of a truncation
 */
record PartitionTransform(Kind kind, int width) {
    private static final Pattern WITH_WIDTH = Pattern.compile("(bucket|truncate)\\[(\\d{1,9})]");
    // The hours of the farthest timestamps overflow an int, and wrap to beyond this in either direction
    private static final long LARGEST_SOUND_ORDINAL = 1_700_000_000;
    private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();

    enum Kind {
        IDENTITY,
        BUCKET,
        TRUNCATE,
        YEAR,
        MONTH,
        DAY,
        HOUR,
        /** The void transform, or one from a later specification. */
        OPAQUE
    }

    static PartitionTransform parse(String transform) {
        Matcher matcher = WITH_WIDTH.matcher(transform);
        if (matcher.matches()) {
            return new PartitionTransform(
                    matcher.group(1).equals("bucket") ? Kind.BUCKET : Kind.TRUNCATE,
                    Integer.parseInt(matcher.group(2)));
        }
        return new PartitionTransform(
                switch (transform) {
                    case "identity" -> Kind.IDENTITY;
                    case "year" -> Kind.YEAR;
                    case "month" -> Kind.MONTH;
                    case "day" -> Kind.DAY;
                    case "hour" -> Kind.HOUR;
                    default -> Kind.OPAQUE;
                },
                0);
    }

    Type resultType(Type source) {
        return kind == Kind.IDENTITY || kind == Kind.TRUNCATE ? source : Types.IntegerType.get();
    }

    /** Encloses the source values of all rows whose partition values lie in the range. */
    ValueRange sourceRange(Type source, ValueRange partitions) {
        if (kind == Kind.IDENTITY) {
            return partitions;
        }
        if (kind == Kind.OPAQUE) {
            return ValueRange.UNKNOWN;
        }
        Object low = partitions.low();
        Object high = partitions.high();
        if (low == null || high == null) {
            return withBounds(partitions, null, null);
        }
        return switch (kind) {
            case TRUNCATE ->
                withBounds(partitions, mayHaveWrapped(low, high) ? null : low, truncatedUpTo(source, high));
            case YEAR -> timeRange(source, partitions, (long) low, (long) high, ChronoUnit.YEARS);
            case MONTH -> timeRange(source, partitions, (long) low, (long) high, ChronoUnit.MONTHS);
            case DAY -> timeRange(source, partitions, (long) low, (long) high, ChronoUnit.DAYS);
            case HOUR -> timeRange(source, partitions, (long) low, (long) high, ChronoUnit.HOURS);
            default -> withBounds(partitions, null, null);
        };
    }

    /** Truncating the very lowest ints or longs overflows, and files them among the very highest. */
    private boolean mayHaveWrapped(Object low, Object high) {
        return low instanceof Long lowest
                && high instanceof Long highest
                && (highest > Long.MAX_VALUE - width
                        || (lowest <= Integer.MAX_VALUE && highest > Integer.MAX_VALUE - width));
    }

    private @Nullable Object truncatedUpTo(Type source, Object high) {
        if (high instanceof Long number) {
            return LongMath.saturatedAdd(number, width - 1);
        }
        if (high instanceof BigInteger unscaled) {
            return unscaled.add(BigInteger.valueOf(width - 1));
        }
        Slice prefix = (Slice) high;
        if (source.typeId() != Type.TypeID.STRING) {
            return prefix.length() < width ? prefix : successor(prefix.getBytes());
        }
        return SliceUtf8.countCodePoints(prefix) < width ? prefix : successor(prefix.toStringUtf8());
    }

    /** A value above all that start with the prefix, if there is one. */
    private @Nullable Slice successor(byte[] prefix) {
        ByteBuffer next =
                BinaryUtil.truncateBinaryMax(ByteBuffer.wrap(Arrays.copyOf(prefix, prefix.length + 1)), width);
        return next == null ? null : Slices.wrappedHeapBuffer(next);
    }

    private @Nullable Slice successor(String prefix) {
        String next = UnicodeUtil.truncateStringMax(prefix + ' ', width);
        return next == null ? null : utf8Slice(next);
    }

    private static ValueRange timeRange(Type source, ValueRange partitions, long low, long high, ChronoUnit unit) {
        if (low < -LARGEST_SOUND_ORDINAL || high > LARGEST_SOUND_ORDINAL) {
            return withBounds(partitions, null, null);
        }
        // Iceberg before 0.11 rounded toward 1970, which filed earlier rows one partition too high
        Long start = start(source, low <= 0 ? low - 1 : low, unit);
        // An ORC file gives the times of the last second of 1969 back as the first second of 1970
        Long end = high == -1 && source.typeId() != Type.TypeID.DATE
                ? start(source, 1, ChronoUnit.SECONDS)
                : start(source, high + 1, unit);
        return withBounds(partitions, start, end == null ? null : end - 1);
    }

    /** The first value of a partition, or null if the type has none so far out. */
    private static @Nullable Long start(Type source, long ordinal, ChronoUnit unit) {
        try {
            LocalDateTime start = EPOCH.plus(ordinal, unit);
            return switch (source.typeId()) {
                case DATE -> Long.valueOf(start.toLocalDate().toEpochDay());
                case TIMESTAMP -> Long.valueOf(Math.multiplyExact(start.toEpochSecond(UTC), 1_000_000));
                case TIMESTAMP_NANO -> Long.valueOf(Math.multiplyExact(start.toEpochSecond(UTC), 1_000_000_000));
                default -> null;
            };
        } catch (ArithmeticException | DateTimeException _) {
            return null;
        }
    }
}
