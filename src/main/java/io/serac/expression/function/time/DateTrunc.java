package io.serac.expression.function.time;

import static io.serac.expression.formula.Gregorian.MICROS_PER_DAY;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;

import io.serac.expression.formula.Primitive;
import io.serac.expression.formula.TimeZones;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.function.VectorCode;
import io.serac.expression.value.Grain;
import io.serac.expression.value.NativeValues;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import org.joda.time.DateTimeField;
import org.joda.time.IllegalFieldValueException;
import org.joda.time.chrono.ISOChronology;
import org.jspecify.annotations.Nullable;

/**
 * {@code date_trunc}. Where the start of the period lies before all values of the type, the engine raises an overflow.
 * This gives the type's earliest values instead, so that it cannot fail and needs no bounds to be pushed down.
 */
public final class DateTrunc implements ScalarFunction {
    public static final String NAME = "date_trunc";

    private static final long HALF_A_DAY_MILLIS = MICROS_PER_DAY / 2000;

    @Override
    public Set<String> names() {
        return Set.of(NAME);
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        Type type = call.type();
        Grain grain = Grain.named(call.constantText(0));
        if (grain == null || !grain.appliesTo(type)) {
            return null;
        }
        TimeZoneKey zone = Ticks.zoneOf(call, 1);
        Implementation.Builder builder = zone.equals(UTC_KEY) ? inUtc(call, grain) : inZone(type, grain, zone);
        int slackDays = TimeRanges.ZONE_SLACK_DAYS + grain.maxDays();
        return builder.range(TimeRanges.increasing(call, 1, builder.row(), zone, slackDays))
                .invertibleIf(TimeZones.rules(zone).isFixed())
                .fewValues()
                .zone(zone)
                .build();
    }

    private static Implementation.Builder inUtc(CallSite call, Grain grain) {
        long unit = call.type().equals(DATE) ? 1 : grain.tickMicros();
        long earliest = Math.ceilDiv(Ticks.earliest(call.type()), unit);
        return Ticks.implement(
                call,
                1,
                false,
                ticks -> grain.floor(ticks.floorDivide(unit))
                        .apply(Primitive.MAX, earliest)
                        .times(unit));
    }

    private static Implementation.Builder inZone(Type type, Grain grain, TimeZoneKey zone) {
        DateTimeField field = grain.field(ISOChronology.getInstance(TimeZones.rules(zone)));
        LongUnaryOperator floor = grain == Grain.QUARTER ? millis -> floorQuarter(field, millis) : field::roundFloor;
        long earliest = Ticks.earliest(type);
        LongUnaryOperator function =
                micros -> Math.max(floor.applyAsLong(Math.floorDiv(micros, 1000)) * 1000, earliest);
        Implementation.Builder builder =
                Implementation.infallible(row -> Ticks.toValue(type, function.applyAsLong(Ticks.of(type, row[1]))));
        return NativeValues.countsNanos(type)
                ? builder
                : builder.vector(VectorCode.onLongs(1, 1, (micros, _) -> function.applyAsLong(micros)));
    }

    private static long floorQuarter(DateTimeField month, long millis) {
        int first = (month.get(millis) - 1) / 3 * 3 + 1;
        try {
            return month.roundFloor(month.set(millis, first));
        } catch (IllegalFieldValueException _) {
            // The clocks skipped this time of day at the very end of the first month.
            return month.roundFloor(month.set(millis - HALF_A_DAY_MILLIS, first));
        }
    }
}
