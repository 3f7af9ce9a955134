package io.serac.expression.formula;

import java.time.LocalDate;
import java.util.Arrays;

/** Days and months since 1970, by table: the calendar repeats every 400 years. */
public final class Gregorian {
    public static final long MICROS_PER_DAY = 86_400_000_000L;

    private static final int CYCLE_DAYS = 146_097;
    private static final int CYCLE_MONTHS = 400 * 12;
    private static final short[] MONTH_OF_DAY = new short[CYCLE_DAYS];
    private static final int[] FIRST_DAY_OF_MONTH = new int[CYCLE_MONTHS];

    static {
        int day = 0;
        for (int month = 0; month < CYCLE_MONTHS; month++) {
            int length = LocalDate.EPOCH.plusMonths(month).lengthOfMonth();
            FIRST_DAY_OF_MONTH[month] = day;
            Arrays.fill(MONTH_OF_DAY, day, day + length, (short) month);
            day += length;
        }
    }

    private Gregorian() {}

    static long epochMonth(long epochDay) {
        if (epochDay >= 0 && epochDay < CYCLE_DAYS) {
            return MONTH_OF_DAY[(int) epochDay];
        }
        return Math.floorDiv(epochDay, CYCLE_DAYS) * CYCLE_MONTHS + MONTH_OF_DAY[Math.floorMod(epochDay, CYCLE_DAYS)];
    }

    static long firstDay(long epochMonth) {
        if (epochMonth >= 0 && epochMonth < CYCLE_MONTHS) {
            return FIRST_DAY_OF_MONTH[(int) epochMonth];
        }
        return Math.floorDiv(epochMonth, CYCLE_MONTHS) * CYCLE_DAYS
                + FIRST_DAY_OF_MONTH[Math.floorMod(epochMonth, CYCLE_MONTHS)];
    }
}
