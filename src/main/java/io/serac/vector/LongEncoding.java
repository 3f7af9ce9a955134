package io.serac.vector;

import static io.trino.spi.type.DateTimeEncoding.packDateTimeWithZone;
import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;

import io.serac.type.Instants;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.RealType;
import io.trino.spi.type.SmallintType;
import io.trino.spi.type.StandardTypes;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.TinyintType;
import io.trino.spi.type.Type;
import java.util.Optional;

/** How a {@link LongVector} holds a Trino type. A timestamp with time zone is an instant, and comes back in UTC. */
public enum LongEncoding {
    /** Boolean, as 0 or 1. */
    FLAG,
    /** Tinyint. */
    INT8,
    /** Smallint. */
    INT16,
    /** Integer, date, an interval in months, and a real's bits, sign-extended. */
    INT32,
    /** Bigint, short decimal, time in picoseconds, interval in milliseconds, and timestamp in microseconds. */
    INT64,
    DOUBLE_BITS,
    /** The unscaled value of a long decimal, where it fits. */
    LONG_DECIMAL,
    /** Timestamp of precision 7 to 9, in nanoseconds. */
    TIMESTAMP_NANOS,
    /** Timestamp with time zone up to precision 3, in microseconds. */
    SHORT_ZONED_MICROS,
    /** Timestamp with time zone of precision 4 to 6, in microseconds. */
    ZONED_MICROS,
    /** Timestamp with time zone of precision 7 to 9, in nanoseconds. */
    ZONED_NANOS;

    public static Optional<LongEncoding> of(Type type) {
        return Optional.ofNullable(
                switch (type) {
                    case BigintType _, TimeType _ -> INT64;
                    case IntegerType _, DateType _, RealType _ -> INT32;
                    case DoubleType _ -> DOUBLE_BITS;
                    case DecimalType decimal -> decimal.isShort() ? INT64 : LONG_DECIMAL;
                    case TimestampType timestamp
                    when timestamp.getPrecision() <= 9 -> timestamp.isShort() ? INT64 : TIMESTAMP_NANOS;
                    case TimestampWithTimeZoneType zoned when zoned.isShort() -> SHORT_ZONED_MICROS;
                    case TimestampWithTimeZoneType zoned
                    when zoned.getPrecision() <= 9 -> zoned.getPrecision() <= 6 ? ZONED_MICROS : ZONED_NANOS;
                    case BooleanType _ -> FLAG;
                    case SmallintType _ -> INT16;
                    case TinyintType _ -> INT8;
                    default ->
                        switch (type.getBaseName()) {
                            case StandardTypes.INTERVAL_DAY_TO_SECOND -> INT64;
                            case StandardTypes.INTERVAL_YEAR_TO_MONTH -> INT32;
                            default -> null;
                        };
                });
    }

    /** @throws ArithmeticException if the value needs more than a long */
    public long encode(Object nativeValue) {
        return switch (this) {
            case FLAG -> (Boolean) nativeValue ? 1 : 0;
            case INT8, INT16, INT64 -> (Long) nativeValue;
            case INT32 -> ((Long) nativeValue).intValue();
            case DOUBLE_BITS -> Double.doubleToRawLongBits((Double) nativeValue);
            case LONG_DECIMAL -> ((Int128) nativeValue).toLongExact();
            case TIMESTAMP_NANOS -> Instants.toNanos((LongTimestamp) nativeValue);
            case SHORT_ZONED_MICROS -> Math.multiplyExact(unpackMillisUtc((Long) nativeValue), 1_000);
            case ZONED_MICROS -> Instants.toMicros((LongTimestampWithTimeZone) nativeValue);
            case ZONED_NANOS -> Instants.toNanos((LongTimestampWithTimeZone) nativeValue);
        };
    }

    public Object decode(long value) {
        return switch (this) {
            case FLAG -> value != 0;
            case INT8, INT16, INT32, INT64 -> value;
            case DOUBLE_BITS -> Double.longBitsToDouble(value);
            case LONG_DECIMAL -> Int128.valueOf(value);
            case TIMESTAMP_NANOS -> Instants.fromNanos(value);
            case SHORT_ZONED_MICROS -> packDateTimeWithZone(Math.floorDiv(value, 1_000), UTC_KEY);
            case ZONED_MICROS -> Instants.zonedFromMicros(value);
            case ZONED_NANOS -> Instants.zonedFromNanos(value);
        };
    }
}
