package io.serac.expression.function.time;

import static io.airlift.slice.Slices.utf8Slice;
import static java.util.Objects.requireNonNull;

import io.serac.expression.formula.TimeZones;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.RangeMapping;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.Grain;
import io.serac.expression.value.NativeValues;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.Timestamps;
import io.trino.spi.type.Type;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import org.joda.time.DateTimeZone;
import org.joda.time.chrono.ISOChronology;
import org.joda.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/**
 * {@code date_format} and {@code format_datetime} with a constant pattern. The text depends only on the period of the
 * pattern's finest field, so it is printed once for each period, and is known for a file that lies within one.
 */
public final class DateFormat implements ScalarFunction {
    @Override
    public Set<String> names() {
        return Set.of("date_format", "format_datetime");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        Type type = call.argumentType(0);
        String text = call.constantText(1);
        if (text == null || !NativeValues.isTimestamp(type)) {
            return null;
        }
        DatePattern pattern = call.name().equals("date_format") ? DatePattern.mysql(text) : DatePattern.joda(text);
        if (pattern == null || (pattern.showsZone() && type instanceof TimestampType)) {
            return null;
        }
        TimeZoneKey zone = Ticks.zoneOf(call, 0);
        DateTimeZone rules = TimeZones.rules(zone);
        DateTimeFormatter formatter = pattern.formatter()
                .withChronology(ISOChronology.getInstance(rules))
                .withLocale(call.locale());
        Implementation.RowCode row = values -> utf8Slice(formatter.print(roundToMillis(Ticks.of(type, values[0]))));
        Implementation.Builder builder =
                Implementation.infallible(row).zone(zone).locale(call.locale());
        if (pattern.showsZone()) {
            return builder.build();
        }
        Grain grain = pattern.grain();
        long nanosPerTick = NativeValues.countsNanos(type) ? 1000 : 1;
        long tickMillis = grain.tickMicros() / 1000;
        LongUnaryOperator period =
                Ticks.function(local -> grain.floor(local.plus(500).floorDivide(grain.tickMicros())));
        return builder.period(grain)
                .memoizeBy(value -> Math.floorDiv(
                        rules.convertUTCToLocal(roundToMillis(Math.floorDiv(value, nanosPerTick))), tickMillis))
                .range(arguments -> {
                    TimeRanges.LocalRange local = TimeRanges.localTimes(type, arguments[0], zone);
                    if (local == null || period.applyAsLong(local.low()) != period.applyAsLong(local.high())) {
                        return RangeMapping.ANY_VALUE;
                    }
                    Object only = row.apply(new Object[] {requireNonNull(arguments[0].low())});
                    return RangeMapping.between(only, only);
                })
                .build();
    }

    private static long roundToMillis(long micros) {
        return Timestamps.epochMicrosToMillisWithRounding(micros);
    }
}
