package io.serac.expression.function.time;

import static io.serac.expression.formula.Gregorian.MICROS_PER_DAY;
import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;

import io.serac.expression.formula.Formula;
import io.serac.expression.formula.Primitive;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.value.NativeValues;
import io.serac.expression.value.Numbers;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.TrinoException;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;

/**
 * Dates and timestamps as the numbers that time functions compute with: days for a date, and microseconds for a
 * timestamp. Unlike the long form, they hold every timestamp of nanoseconds too, rounded down.
 */
public final class Ticks {
    /** 68,000 years, which every date and timestamp type can hold with room to spare. */
    public static final long MAX_ORDINARY_DAYS = 25_000_000;

    static final int MICROS_PRECISION = 6;

    /** The engine packs the milliseconds of a timestamp with a zone into 52 bits. */
    private static final long ZONED_LIMIT = (1L << 51) * 1000;

    private static final Formula INPUT = new Formula.Input(Formula.Source.VALUE, 0);

    private Ticks() {}

    static long of(Type type, Object value) {
        return NativeValues.toMicros(type, value);
    }

    /** @throws ArithmeticException if the type cannot hold the value */
    static Object toValue(Type type, long ticks) {
        return NativeValues.isTimestamp(type)
                ? NativeValues.timestamp(type, check(type, ticks))
                : (Object) check(type, ticks);
    }

    static long perDay(Type type) {
        return type.equals(DATE) ? 1 : MICROS_PER_DAY;
    }

    static long toMillis(Type type, long ticks) {
        return type.equals(DATE) ? ticks * (MICROS_PER_DAY / 1000) : Math.floorDiv(ticks, 1000);
    }

    static long earliest(Type type) {
        if (type instanceof TimestampWithTimeZoneType) {
            return -ZONED_LIMIT;
        }
        return type.equals(DATE) ? Integer.MIN_VALUE : Long.MIN_VALUE;
    }

    /** @throws ArithmeticException if the type cannot hold the value */
    static long check(Type type, long ticks) {
        return Numbers.narrow(ticks, ~earliest(type));
    }

    /** Throws where the type cannot hold the value. */
    static Formula check(Type type, Formula ticks) {
        return earliest(type) == Long.MIN_VALUE ? ticks : ticks.apply(Primitive.WITHIN, ~earliest(type));
    }

    static Formula fromLongForm(Type type, Formula value) {
        return NativeValues.countsNanos(type) ? value.floorDivide(1000) : value;
    }

    static Formula toLocalTime(Formula instant, TimeZoneKey zone) {
        return zone.equals(UTC_KEY)
                ? instant
                : instant.apply(Primitive.ADD, instant.apply(Primitive.ZONE_OFFSET, zone.getKey()));
    }

    /** Rounds microseconds half up to some digits of a second. */
    static Formula round(Formula micros, int precision) {
        long unit = Decimals.longTenToNth(MICROS_PRECISION - precision);
        return unit == 1 ? micros : micros.apply(Primitive.ROUND_TIME, unit);
    }

    /** A formula of one input, for single values. */
    static LongUnaryOperator function(UnaryOperator<Formula> formula) {
        return formula.apply(INPUT)::evaluate;
    }

    /** The zone in which a function sees its argument. */
    static TimeZoneKey zoneOf(CallSite call, int argument) {
        return call.argumentType(argument) instanceof TimestampWithTimeZoneType ? call.zone() : UTC_KEY;
    }

    /** A function of one argument's ticks, which gives the result's ticks or a number. */
    static Implementation.Builder implement(
            CallSite call, int argument, boolean canFail, UnaryOperator<Formula> formula) {
        Type source = call.argumentType(argument);
        Type target = call.type();
        LongUnaryOperator function = function(formula);
        return Implementation.fallibleIf(canFail, row -> {
                    try {
                        return toValue(target, function.applyAsLong(of(source, row[argument])));
                    } catch (ArithmeticException e) {
                        throw outOfRange(NUMERIC_VALUE_OUT_OF_RANGE, source, row[argument], target, e);
                    }
                })
                .formula((arguments, _) -> {
                    Formula ticks = formula.apply(fromLongForm(source, arguments.get(argument)));
                    Formula result = canFail ? check(target, ticks) : ticks;
                    return NativeValues.countsNanos(target) ? result.apply(Primitive.MULTIPLY_EXACT, 1000) : result;
                });
    }

    static TrinoException outOfRange(
            ErrorCodeSupplier code, Type source, Object value, Type target, RuntimeException cause) {
        return new TrinoException(
                code, "Out of range for %s: %s".formatted(target, NativeValues.format(source, value)), cause);
    }
}
