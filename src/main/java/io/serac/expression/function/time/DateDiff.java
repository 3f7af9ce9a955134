package io.serac.expression.function.time;

import static io.serac.expression.formula.Gregorian.MICROS_PER_DAY;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;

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
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import java.util.Set;
import java.util.function.LongBinaryOperator;
import org.joda.time.DateTimeField;
import org.joda.time.chrono.ISOChronology;
import org.jspecify.annotations.Nullable;

/** {@code date_diff}: whole units, counted on milliseconds and rounded towards zero. */
public final class DateDiff implements ScalarFunction {
    /** No two dates are more days apart. */
    private static final long MAX_DAYS = 1L << 32;

    @Override
    public Set<String> names() {
        return Set.of("date_diff");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        Grain unit = Grain.named(call.constantText(0));
        Type type = call.argumentType(1);
        if (unit == null || !unit.appliesTo(type) || !type.equals(call.argumentType(2))) {
            return null;
        }
        // Beyond a precision of 3 the engine counts in UTC.
        TimeZoneKey zone = type instanceof TimestampWithTimeZoneType zoned && zoned.isShort() ? call.zone() : UTC_KEY;
        DateTimeField field = unit.field(ISOChronology.getInstance(TimeZones.rules(zone)));
        int divisor = unit == Grain.QUARTER ? 3 : 1;
        LongBinaryOperator function =
                (from, to) -> field.getDifferenceAsLong(Ticks.toMillis(type, to), Ticks.toMillis(type, from)) / divisor;
        Implementation.Builder builder = Implementation.infallible(
                        row -> function.applyAsLong(Ticks.of(type, row[1]), Ticks.of(type, row[2])))
                .zone(zone);
        if (unit.hasFixedLength(zone)) {
            return builder.range(RangeMapping.monotonic(builder.row(), index -> index == 1))
                    .formula((arguments, _) -> formula(type, unit, arguments.get(1), arguments.get(2)))
                    .build();
        }
        if (!NativeValues.countsNanos(type)) {
            builder.vector(VectorCode.onLongs(1, 2, function));
        }
        return builder.range(RangeMapping.fixed(-MAX_DAYS, MAX_DAYS)).build();
    }

    private static Formula formula(Type type, Grain unit, Formula from, Formula to) {
        long step = type.equals(DATE) ? 1 : 1000;
        Formula difference = Ticks.fromLongForm(type, to)
                .floorDivide(step)
                .minus(Ticks.fromLongForm(type, from).floorDivide(step));
        long length = unit.micros() / (type.equals(DATE) ? MICROS_PER_DAY : step);
        return length == 1 ? difference : difference.apply(Primitive.DIVIDE, length);
    }
}
