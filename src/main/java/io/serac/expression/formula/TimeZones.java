package io.serac.expression.formula;

import io.trino.spi.type.TimeZoneKey;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

/**
 * The engine's conversions between instants and local times, on microseconds and by Joda-Time's rules. A zone is its
 * {@link TimeZoneKey#getKey() key}. The conversions to an instant differ only where the clocks are set.
 */
public final class TimeZones {
    /** Filled on demand. Threads may race: they store equal zones, which are immutable. */
    private static final @Nullable DateTimeZone[] ZONES = new DateTimeZone[TimeZoneKey.MAX_TIME_ZONE_KEY + 1];

    private static final long MILLIS_PER_DAY = Gregorian.MICROS_PER_DAY / 1000;

    private TimeZones() {}

    public static DateTimeZone rules(TimeZoneKey zone) {
        return rules(zone.getKey());
    }

    private static DateTimeZone rules(long key) {
        DateTimeZone zone = ZONES[(int) key];
        if (zone == null) {
            zone = DateTimeZone.forID(TimeZoneKey.getTimeZoneKey((short) key).getId());
            ZONES[(int) key] = zone;
        }
        return zone;
    }

    static long offset(long instant, long zone) {
        return rules(zone).getOffset(Math.floorDiv(instant, 1000)) * 1000L;
    }

    /** As a cast does it. */
    static long toInstant(long localTime, long zone) {
        long millis = Math.floorDiv(localTime, 1000);
        return Math.addExact(localTime, (rules(zone).convertLocalToUTC(millis, false) - millis) * 1000);
    }

    /** As {@code with_timezone} does it. */
    static long keepLocalTime(long localTime, long zone) {
        long millis = Math.floorDiv(localTime, 1000);
        return Math.addExact(localTime, (DateTimeZone.UTC.getMillisKeepLocal(rules(zone), millis) - millis) * 1000);
    }

    /** The engine divides the day's first local time towards zero. Before 1970 a skipped midnight thus adds a day. */
    static long localDate(long instant, long zone) {
        DateTimeZone rules = rules(zone);
        long millis = Math.floorDiv(instant, 1000);
        long day = Math.floorDiv(rules.convertUTCToLocal(millis), MILLIS_PER_DAY);
        return day >= 0
                ? day
                : rules.convertUTCToLocal(rules.convertLocalToUTC(day * MILLIS_PER_DAY, false, millis))
                        / MILLIS_PER_DAY;
    }
}
