package io.serac.expression.value;

import static io.trino.spi.type.DateType.DATE;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import io.serac.expression.formula.Formula;
import io.serac.expression.formula.Gregorian;
import io.serac.expression.formula.Primitive;
import io.serac.expression.formula.TimeZones;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import org.joda.time.DateTimeField;
import org.joda.time.chrono.ISOChronology;
import org.jspecify.annotations.Nullable;

/** The units of {@code date_trunc}, {@code date_add} and {@code date_diff}, finest first. Weeks start on Monday. */
public enum Grain {
    MILLISECOND(1_000),
    SECOND(1_000_000),
    MINUTE(60_000_000),
    HOUR(3_600_000_000L),
    DAY(Gregorian.MICROS_PER_DAY),
    WEEK(Gregorian.MICROS_PER_DAY),
    MONTH(Gregorian.MICROS_PER_DAY),
    QUARTER(Gregorian.MICROS_PER_DAY),
    YEAR(Gregorian.MICROS_PER_DAY);

    private final long tickMicros;

    Grain(long tickMicros) {
        this.tickMicros = tickMicros;
    }

    /** The length of the ticks that {@link #floor} counts in: the grain itself, or a day if the grain is longer. */
    public long tickMicros() {
        return tickMicros;
    }

    public boolean isWholeDays() {
        return tickMicros == Gregorian.MICROS_PER_DAY;
    }

    /** Null for a name that is no unit. */
    public static @Nullable Grain named(@Nullable String name) {
        return name == null
                ? null
                : Enums.getIfPresent(Grain.class, Ascii.toUpperCase(name)).orNull();
    }

    public boolean appliesTo(Type type) {
        return NativeValues.isTimestamp(type) || (type.equals(DATE) && isWholeDays());
    }

    /** Whether all periods in the zone last {@link #micros}. */
    public boolean hasFixedLength(TimeZoneKey zone) {
        return !isWholeDays() || (compareTo(WEEK) <= 0 && TimeZones.rules(zone).isFixed());
    }

    /** The length of the longest period in UTC. */
    public long micros() {
        return tickMicros * maxDays();
    }

    /** The most days that one period touches in UTC. */
    public int maxDays() {
        return switch (this) {
            case MILLISECOND, SECOND, MINUTE, HOUR, DAY -> 1;
            case WEEK -> 7;
            case MONTH -> 31;
            case QUARTER -> 92;
            case YEAR -> 366;
        };
    }

    /** Joda-Time has no quarters: their field is the month. */
    public DateTimeField field(ISOChronology chronology) {
        return switch (this) {
            case MILLISECOND -> chronology.millisOfSecond();
            case SECOND -> chronology.secondOfMinute();
            case MINUTE -> chronology.minuteOfHour();
            case HOUR -> chronology.hourOfDay();
            case DAY -> chronology.dayOfMonth();
            case WEEK -> chronology.weekOfWeekyear();
            case MONTH, QUARTER -> chronology.monthOfYear();
            case YEAR -> chronology.year();
        };
    }

    public Formula floor(Formula ticks) {
        return switch (this) {
            case MILLISECOND, SECOND, MINUTE, HOUR, DAY -> ticks;
            // 1970 began on a Thursday.
            case WEEK -> ticks.plus(3).floorTo(7).plus(-3);
            case MONTH -> floorMonths(ticks, 1);
            case QUARTER -> floorMonths(ticks, 3);
            case YEAR -> floorMonths(ticks, 12);
        };
    }

    private static Formula floorMonths(Formula days, int months) {
        return days.apply(Primitive.EPOCH_MONTH).floorTo(months).apply(Primitive.FIRST_DAY_OF_MONTH);
    }
}
