package io.serac.expression.function.time;

import static io.serac.expression.formula.Gregorian.MICROS_PER_DAY;
import static io.trino.spi.type.DateType.DATE;

import io.serac.expression.formula.TimeZones;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.RangeMapping;
import io.serac.type.ValueRange;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

/** Ranges of time functions. Local time is not monotonic where the clocks are set, so bounds get some slack there. */
final class TimeRanges {
    /** More than two offsets of one zone have ever differed, plus the day that a date may be rounded by. */
    static final int ZONE_SLACK_DAYS = 3;

    /** The earliest and the latest local time, in ticks. */
    record LocalRange(long low, long high) {}

    private TimeRanges() {}

    /** For a function that increases with an argument, but for up to the slack near a transition of the zone. */
    static RangeMapping increasing(
            CallSite call, int argument, Implementation.RowCode function, TimeZoneKey zone, int slackDays) {
        Type source = call.argumentType(argument);
        DateTimeZone rules = TimeZones.rules(zone);
        RangeMapping exact = RangeMapping.monotonic(function, _ -> false);
        return arguments -> {
            ValueRange input = arguments[argument];
            if (isExtreme(source, input.low()) || isExtreme(source, input.high())) {
                return RangeMapping.ANY_VALUE;
            }
            ValueRange range = exact.apply(arguments);
            return isNearTransition(rules, source, input) ? widen(call.type(), range, slackDays) : range;
        };
    }

    static ValueRange widen(Type type, ValueRange range, int days) {
        return RangeMapping.between(move(type, range.low(), -days), move(type, range.high(), days));
    }

    /** Null if the range lacks a bound. */
    static @Nullable LocalRange localTimes(Type type, ValueRange range, TimeZoneKey zone) {
        if (range.low() == null || range.high() == null) {
            return null;
        }
        long low = Ticks.of(type, range.low());
        long high = Ticks.of(type, range.high());
        DateTimeZone rules = TimeZones.rules(zone);
        long millis = Ticks.toMillis(type, low);
        // A date format rounds, which may carry the last value over a transition.
        if (hasTransition(rules, millis, Ticks.toMillis(type, high) + 1)) {
            return new LocalRange(low - MICROS_PER_DAY, high + MICROS_PER_DAY);
        }
        long offset = rules.getOffset(millis) * 1000L;
        return new LocalRange(low + offset, high + offset);
    }

    /** Near the ends of a long the engine's time arithmetic wraps around, so such a bound proves nothing. */
    static boolean isExtreme(Type type, @Nullable Object bound) {
        long limit = Ticks.MAX_ORDINARY_DAYS * Ticks.perDay(type);
        long ticks = bound == null ? 0 : Ticks.of(type, bound);
        return ticks > limit || ticks < -limit;
    }

    /** The margin lets the range be one of instants or of local times. */
    private static boolean isNearTransition(DateTimeZone rules, Type type, ValueRange range) {
        if (range.low() == null || range.high() == null) {
            return !rules.isFixed();
        }
        long margin = Ticks.toMillis(DATE, ZONE_SLACK_DAYS);
        return hasTransition(
                rules,
                Ticks.toMillis(type, Ticks.of(type, range.low())) - margin,
                Ticks.toMillis(type, Ticks.of(type, range.high())) + margin);
    }

    private static boolean hasTransition(DateTimeZone rules, long fromMillis, long toMillis) {
        long next = rules.nextTransition(fromMillis);
        return next > fromMillis && next <= toMillis;
    }

    private static @Nullable Object move(Type type, @Nullable Object bound, int days) {
        return bound == null || isExtreme(type, bound)
                ? null
                : Ticks.toValue(type, Ticks.of(type, bound) + days * Ticks.perDay(type));
    }
}
