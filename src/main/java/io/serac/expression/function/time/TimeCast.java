package io.serac.expression.function.time;

import static io.serac.expression.formula.Gregorian.MICROS_PER_DAY;
import static io.trino.spi.StandardErrorCode.INVALID_CAST_ARGUMENT;
import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;

import io.serac.expression.formula.Formula;
import io.serac.expression.formula.Primitive;
import io.serac.expression.formula.TimeZones;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.NativeValues;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Casts between dates and timestamps, to a precision of 6 or less. A local time gets the session's zone. */
public final class TimeCast implements ScalarFunction {
    private static final int MILLIS_PRECISION = 3;

    @Override
    public Set<String> names() {
        return Set.of("$cast", "date");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        Type source = call.argumentType(0);
        Type target = call.type();
        if (!NativeValues.isDateOrTimestamp(source)
                || !NativeValues.isDateOrTimestamp(target)
                || NativeValues.countsNanos(target)) {
            return null;
        }
        boolean fromZoned = source instanceof TimestampWithTimeZoneType;
        boolean toZoned = target instanceof TimestampWithTimeZoneType;
        TimeZoneKey zone = fromZoned || toZoned ? call.zone() : UTC_KEY;
        TimeZoneKey converting = fromZoned == toZoned ? UTC_KEY : zone;
        // A timestamp with a zone reaches less far than one without, and a date further.
        boolean canFail = source.equals(DATE) || (toZoned && (!fromZoned || rounds(source, target)));
        UnaryOperator<Formula> formula = ticks -> convert(source, target, converting, ticks);
        Implementation.RowCode row = rowCode(source, target, Ticks.function(formula));
        return Implementation.fallibleIf(canFail, row)
                .range(TimeRanges.increasing(call, 0, row, converting, TimeRanges.ZONE_SLACK_DAYS))
                .formula((arguments, _) -> {
                    Formula value = arguments.getFirst();
                    Formula result = formula.apply(Ticks.fromLongForm(
                            source, roundsNanos(source, target) ? value.apply(Primitive.ADD_EXACT, 500) : value));
                    return canFail ? Ticks.check(target, result) : result;
                })
                .invertibleIf(TimeZones.rules(converting).isFixed())
                .zone(zone)
                .build();
    }

    private static Implementation.RowCode rowCode(Type source, Type target, LongUnaryOperator function) {
        boolean roundsNanos = roundsNanos(source, target);
        ErrorCodeSupplier error = source instanceof TimestampType ? INVALID_CAST_ARGUMENT : NUMERIC_VALUE_OUT_OF_RANGE;
        return row -> {
            long carry = roundsNanos && NativeValues.picosOfMicro(row[0]) >= 500_000 ? 1 : 0;
            try {
                return Ticks.toValue(target, function.applyAsLong(Ticks.of(source, row[0]) + carry));
            } catch (ArithmeticException e) {
                throw Ticks.outOfRange(error, source, row[0], target, e);
            }
        };
    }

    private static Formula convert(Type source, Type target, TimeZoneKey zone, Formula ticks) {
        boolean converts = !zone.equals(UTC_KEY);
        if (source.equals(DATE)) {
            Formula midnight = ticks.apply(Primitive.MULTIPLY_EXACT, MICROS_PER_DAY);
            return converts ? midnight.minus(midnight.apply(Primitive.ZONE_OFFSET, zone.getKey())) : midnight;
        }
        if (target.equals(DATE)) {
            return converts ? ticks.apply(Primitive.LOCAL_DATE, zone.getKey()) : ticks.floorDivide(MICROS_PER_DAY);
        }
        int precision = NativeValues.timestampPrecision(target);
        boolean addsZone = source instanceof TimestampType && target instanceof TimestampWithTimeZoneType;
        Formula result = addsZone ? ticks : Ticks.toLocalTime(ticks, zone);
        if (addsZone && precision < MILLIS_PRECISION && !NativeValues.countsNanos(source)) {
            // Here the engine rounds twice.
            result = Ticks.round(result, MILLIS_PRECISION);
        }
        result = rounds(source, target) ? Ticks.round(result, precision) : result;
        return addsZone && converts ? result.apply(Primitive.TO_INSTANT, zone.getKey()) : result;
    }

    private static boolean rounds(Type source, Type target) {
        return NativeValues.timestampPrecision(source) > NativeValues.timestampPrecision(target);
    }

    private static boolean roundsNanos(Type source, Type target) {
        return NativeValues.countsNanos(source) && NativeValues.timestampPrecision(target) == Ticks.MICROS_PRECISION;
    }
}
