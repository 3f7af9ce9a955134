package io.serac.expression.value;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateTimeEncoding.packDateTimeWithZone;
import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.SmallintType.SMALLINT;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.TinyintType.TINYINT;
import static io.trino.spi.type.UuidType.UUID;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

import io.airlift.slice.Slice;
import io.serac.vector.LongEncoding;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.StandardTypes;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trino.spi.type.VarcharType;
import java.util.Comparator;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The order of the engine's native values, and their long form, which is how a vector of longs holds them. */
public final class NativeValues {
    private static final int MICROS_PRECISION = 6;
    private static final int NANOS_PRECISION = 9;
    private static final long PICOS_PER_MICRO = 1_000_000;

    private NativeValues() {}

    public static boolean isInteger(Type type) {
        return type.equals(BIGINT) || type.equals(INTEGER) || type.equals(SMALLINT) || type.equals(TINYINT);
    }

    public static boolean isFloatingPoint(Type type) {
        return type.equals(DOUBLE) || type.equals(REAL);
    }

    public static boolean isNumber(Type type) {
        return isInteger(type) || isFloatingPoint(type) || type instanceof DecimalType;
    }

    public static boolean isTimestamp(Type type) {
        return (type instanceof TimestampType || type instanceof TimestampWithTimeZoneType)
                && timestampPrecision(type) <= NANOS_PRECISION;
    }

    public static boolean isDateOrTimestamp(Type type) {
        return type.equals(DATE) || isTimestamp(type);
    }

    /** The digits of a second's fraction; 0 for other types. */
    public static int timestampPrecision(Type type) {
        return switch (type) {
            case TimestampType timestamp -> timestamp.getPrecision();
            case TimestampWithTimeZoneType timestamp -> timestamp.getPrecision();
            default -> 0;
        };
    }

    public static boolean isInterval(Type type) {
        return countsMonths(type) || type.getBaseName().equals(StandardTypes.INTERVAL_DAY_TO_SECOND);
    }

    /** Whether the type is the interval of months. The other one counts milliseconds. */
    public static boolean countsMonths(Type type) {
        return type.getBaseName().equals(StandardTypes.INTERVAL_YEAR_TO_MONTH);
    }

    /** A value as the engine shows it. */
    public static String format(Type type, @Nullable Object value) {
        return String.valueOf(type.getObjectValue(TypeUtils.writeNativeValue(type, value), 0));
    }

    public static boolean countsNanos(Type type) {
        return timestampPrecision(type) > MICROS_PRECISION;
    }

    public static boolean hasLongForm(Type type) {
        return isNumber(type)
                || isDateOrTimestamp(type)
                || type.equals(BOOLEAN)
                || type instanceof TimeType
                || isInterval(type);
    }

    /** Whether values order as their unsigned bytes. */
    public static boolean isBytes(Type type) {
        return type instanceof VarcharType || type.equals(VARBINARY) || type.equals(UUID);
    }

    public static boolean isOrdered(Type type) {
        return hasLongForm(type) || isBytes(type);
    }

    /** The engine's order on values other than NaN. The two zeros are equal. */
    public static Comparator<Object> order(Type type) {
        if (isFloatingPoint(type)) {
            return (left, right) -> Double.compare(toDouble(left) + 0.0, toDouble(right) + 0.0);
        }
        if (type instanceof TimestampWithTimeZoneType zoned && zoned.isShort()) {
            return Comparator.comparingLong(value -> unpackMillisUtc((long) value));
        }
        return NativeValues::compare;
    }

    private static int compare(Object left, Object right) {
        if (left instanceof Long value) {
            return Long.compare(value, (long) right);
        }
        return switch (left) {
            case Slice value -> value.compareTo((Slice) right);
            case Int128 value -> value.compareTo((Int128) right);
            case LongTimestampWithTimeZone value -> value.compareTo((LongTimestampWithTimeZone) right);
            case LongTimestamp value -> value.compareTo((LongTimestamp) right);
            default -> Boolean.compare((boolean) left, (boolean) right);
        };
    }

    /** The number that a native double or real stands for. */
    public static double toDouble(Object value) {
        return value instanceof Double number ? number : Float.intBitsToFloat((int) (long) value);
    }

    public static Object fromDouble(Type type, double value) {
        if (type.equals(DOUBLE)) {
            return value;
        }
        return (long) Float.floatToRawIntBits((float) value);
    }

    /** Empty for a decimal or a time that a long cannot hold. */
    public static OptionalLong toLong(Type type, Object value) {
        try {
            return OptionalLong.of(LongEncoding.of(type).orElseThrow().encode(value));
        } catch (ArithmeticException _) {
            return OptionalLong.empty();
        }
    }

    public static Object fromLong(Type type, long longForm) {
        return LongEncoding.of(type).orElseThrow().decode(longForm);
    }

    /** A timestamp's whole microseconds since 1970, in UTC if it has a zone. */
    public static long toMicros(Type type, Object value) {
        return switch (value) {
            case LongTimestamp timestamp -> timestamp.getEpochMicros();
            case LongTimestampWithTimeZone timestamp ->
                timestamp.getEpochMillis() * 1000 + timestamp.getPicosOfMilli() / PICOS_PER_MICRO;
            default -> type instanceof TimestampWithTimeZoneType ? unpackMillisUtc((long) value) * 1000 : (long) value;
        };
    }

    public static long picosOfMicro(Object timestamp) {
        return switch (timestamp) {
            case LongTimestamp value -> value.getPicosOfMicro();
            case LongTimestampWithTimeZone value -> value.getPicosOfMilli() % PICOS_PER_MICRO;
            default -> 0;
        };
    }

    public static Object timestamp(Type type, long micros) {
        if (type instanceof TimestampWithTimeZoneType zoned) {
            long millis = Math.floorDiv(micros, 1000);
            if (zoned.isShort()) {
                return packDateTimeWithZone(millis, UTC_KEY);
            }
            long picosOfMilli = Math.floorMod(micros, 1000) * PICOS_PER_MICRO;
            return LongTimestampWithTimeZone.fromEpochMillisAndFraction(millis, (int) picosOfMilli, UTC_KEY);
        }
        if (countsNanos(type)) {
            return new LongTimestamp(micros, 0);
        }
        return micros;
    }
}
