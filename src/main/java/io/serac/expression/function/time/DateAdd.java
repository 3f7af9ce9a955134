package io.serac.expression.function.time;

import static io.serac.expression.formula.Gregorian.MICROS_PER_DAY;
import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static io.trino.spi.type.DateType.DATE;

import io.serac.expression.formula.Formula;
import io.serac.expression.formula.Primitive;
import io.serac.expression.formula.TimeZones;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.RangeMapping;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.function.VectorCode;
import io.serac.expression.value.Grain;
import io.serac.expression.value.NativeValues;
import io.trino.spi.TrinoException;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Set;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import org.joda.time.chrono.ISOChronology;
import org.jspecify.annotations.Nullable;

/** {@code date_add}, and a date or timestamp of precision 6 or less plus or minus an interval. */
public final class DateAdd implements ScalarFunction {
    /** Adding months moves the ends of a month by up to three days, against the order of their times of day. */
    private static final int CALENDAR_SLACK_DAYS = 4 + TimeRanges.ZONE_SLACK_DAYS;

    /** Which arguments hold the time and the amount, and what the amount counts. */
    private record Addition(int time, int amount, Grain unit, int sign) {}

    @Override
    public Set<String> names() {
        return Set.of("date_add", "$add", "$subtract");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        Type type = call.type();
        Addition addition =
                NativeValues.isDateOrTimestamp(type) && !NativeValues.countsNanos(type) ? parse(call) : null;
        if (addition == null) {
            return null;
        }
        TimeZoneKey zone = Ticks.zoneOf(call, addition.time());
        boolean fixedLength = addition.unit().hasFixedLength(zone);
        LongBinaryOperator add = fixedLength ? byLength(type, addition) : byCalendar(type, addition, zone);
        LongBinaryOperator function = (ticks, amount) -> {
            try {
                return Ticks.check(type, add.applyAsLong(ticks, Math.multiplyExact(amount, addition.sign())));
            } catch (ArithmeticException | IllegalArgumentException e) {
                throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "The sum is out of range for " + type, e);
            }
        };
        Type source = call.argumentType(addition.time());
        Implementation.RowCode row =
                values -> Ticks.toValue(type, function.applyAsLong(Ticks.of(source, values[addition.time()]), (long)
                        values[addition.amount()]));
        RangeMapping corners = RangeMapping.monotonic(row, index -> index == addition.amount() && addition.sign() < 0);
        Implementation.Builder builder = Implementation.fallibleIf(true, row)
                .range(
                        fixedLength || type.equals(DATE)
                                ? corners
                                : arguments -> TimeRanges.widen(type, corners.apply(arguments), CALENDAR_SLACK_DAYS))
                .formula(fixedLength ? (arguments, _) -> formula(type, addition, arguments) : null)
                .vector(VectorCode.onLongs(addition.time(), addition.amount(), function))
                .zone(zone);
        if (call.arity() == 2) {
            builder.syntax(operands -> "(" + String.join(addition.sign() < 0 ? " - " : " + ", operands) + ")");
        }
        return builder.build();
    }

    private static @Nullable Addition parse(CallSite call) {
        if (call.arity() == 3) {
            Grain unit = Grain.named(call.constantText(0));
            return unit != null && unit.appliesTo(call.type()) ? new Addition(2, 1, unit, 1) : null;
        }
        int amount = NativeValues.isInterval(call.argumentType(0)) ? 0 : 1;
        Type interval = call.argumentType(amount);
        Grain unit = NativeValues.countsMonths(interval) ? Grain.MONTH : Grain.MILLISECOND;
        // The engine refuses to add part of a day to a date.
        boolean fits = unit.appliesTo(call.type())
                || (call.constant(amount) instanceof Long millis && millis % Ticks.toMillis(DATE, 1) == 0);
        return NativeValues.isInterval(interval) && fits
                ? new Addition(1 - amount, amount, unit, call.name().equals("$add") ? 1 : -1)
                : null;
    }

    private static LongBinaryOperator byLength(Type type, Addition addition) {
        long length = addition.unit().micros();
        long divisor = MICROS_PER_DAY / Ticks.perDay(type);
        LongUnaryOperator round = Ticks.function(ticks -> round(type, addition, ticks));
        if (length < divisor) {
            return (days, amount) -> Math.addExact(days, amount / (divisor / length));
        }
        return (ticks, amount) -> round.applyAsLong(Math.addExact(ticks, Math.multiplyExact(amount, length / divisor)));
    }

    private static Formula formula(Type type, Addition addition, List<Formula> arguments) {
        long length = addition.unit().micros();
        long divisor = MICROS_PER_DAY / Ticks.perDay(type);
        Formula amount = arguments.get(addition.amount());
        Formula ticks = length < divisor
                ? amount.floorDivide(divisor / length)
                : amount.apply(Primitive.MULTIPLY_EXACT, length / divisor);
        Primitive add = addition.sign() < 0 ? Primitive.SUBTRACT_EXACT : Primitive.ADD_EXACT;
        return Ticks.check(
                type, round(type, addition, arguments.get(addition.time()).apply(add, ticks)));
    }

    private static Formula round(Type type, Addition addition, Formula ticks) {
        int precision = NativeValues.timestampPrecision(type);
        return addition.unit() == Grain.MILLISECOND && !type.equals(DATE) && precision < 3
                ? Ticks.round(ticks, precision)
                : ticks;
    }

    private static LongBinaryOperator byCalendar(Type type, Addition addition, TimeZoneKey zone) {
        ISOChronology chronology = ISOChronology.getInstance(TimeZones.rules(zone));
        // The engine adds quarters as a duration, which resolves a repeated local time otherwise than a field does.
        LongBinaryOperator add = addition.unit() == Grain.QUARTER
                ? (millis, quarters) -> chronology.months().add(millis, Math.multiplyExact(quarters, 3))
                : addition.unit().field(chronology)::add;
        if (type.equals(DATE)) {
            return (days, amount) -> add.applyAsLong(Ticks.toMillis(type, days), amount) / Ticks.toMillis(type, 1);
        }
        return (micros, amount) -> Math.addExact(
                Math.multiplyExact(add.applyAsLong(Ticks.toMillis(type, micros), amount), 1000),
                Math.floorMod(micros, 1000));
    }
}
