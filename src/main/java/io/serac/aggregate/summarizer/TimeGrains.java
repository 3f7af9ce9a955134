package io.serac.aggregate.summarizer;

import io.serac.expression.Truncation;
import io.serac.expression.value.Grain;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.Type;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Comparator;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** When a coarser {@code date_trunc} can be computed from the result of a finer one. */
final class TimeGrains {
    private static final int A_YEAR_UNDER_THE_LAST_RULES = 2200;
    private static final Duration LONGEST_GRAIN = Duration.ofDays(366);

    private TimeGrains() {}

    /** Whether each period of the fine grain lies within one of the coarse grain. */
    static boolean nests(Truncation fine, Truncation coarse) {
        return fine.value().equals(coarse.value())
                && fine.zone().equals(coarse.zone())
                && fine.grain() != Grain.WEEK
                && fine.grain().compareTo(coarse.grain()) < 0;
    }

    /**
     * A test of whether {@link #nests} holds for some values of the fine key. It need not around a change of the clocks
     * that repeats midnight, or that is not from one full hour to another.
     */
    static Predicate<Vector> nestsAt(Truncation fine) {
        Instant lastIrregular = lastIrregularTransition(fine.zone().getZoneId().getRules());
        if (lastIrregular.equals(Instant.MIN)) {
            return _ -> true;
        }
        Type type = fine.value().type();
        return values -> IntStream.range(0, values.size())
                .mapToObj(group -> Vectors.nativeValue(values, type, group))
                .allMatch(value ->
                        value == null || instant(value).minus(LONGEST_GRAIN).isAfter(lastIrregular));
    }

    private static Instant lastIrregularTransition(ZoneRules rules) {
        if (rules.getTransitionRules().stream()
                .anyMatch(rule -> isIrregular(rule.createTransition(A_YEAR_UNDER_THE_LAST_RULES)))) {
            return Instant.MAX;
        }
        return rules.getTransitions().stream()
                .filter(TimeGrains::isIrregular)
                .map(ZoneOffsetTransition::getInstant)
                .max(Comparator.naturalOrder())
                .orElse(Instant.MIN);
    }

    private static boolean isIrregular(ZoneOffsetTransition transition) {
        LocalTime before = transition.getDateTimeBefore().toLocalTime();
        LocalTime after = transition.getDateTimeAfter().toLocalTime();
        boolean repeatsMidnight = transition.isOverlap()
                && (after.equals(LocalTime.MIDNIGHT) || (after.isAfter(before) && !before.equals(LocalTime.MIDNIGHT)));
        return repeatsMidnight
                || !isFullHour(before)
                || !isFullHour(after)
                || transition.getDuration().abs().toHours() > 2;
    }

    private static boolean isFullHour(LocalTime time) {
        return time.getMinute() == 0 && time.getSecond() == 0;
    }

    private static Instant instant(Object value) {
        return Instant.ofEpochMilli(
                value instanceof LongTimestampWithTimeZone precise
                        ? precise.getEpochMillis()
                        : DateTimeEncoding.unpackMillisUtc((long) value));
    }
}
