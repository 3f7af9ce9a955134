package io.serac.expression.function.time;

import com.google.common.base.CharMatcher;
import io.serac.expression.value.Grain;
import java.util.Comparator;
import java.util.Map;
import org.joda.time.format.DateTimeFormat;
import org.joda.time.format.DateTimeFormatter;
import org.joda.time.format.DateTimeFormatterBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A pattern for printing times.
 *
 * @param grain a period within which the text does not change, unless it shows the zone
 */
record DatePattern(DateTimeFormatter formatter, Grain grain, boolean showsZone) {
    private static final String UNSUPPORTED_SPECIFIERS = "wUuVXD";
    /** Joda-Time's letters for MySQL's specifiers. */
    private static final Map<Character, String> SPECIFIERS = Map.ofEntries(
            Map.entry('a', "EEE"),
            Map.entry('b', "MMM"),
            Map.entry('c', "M"),
            Map.entry('d', "dd"),
            Map.entry('e', "d"),
            Map.entry('f', "SSSSSS"),
            Map.entry('H', "HH"),
            Map.entry('h', "hh"),
            Map.entry('I', "hh"),
            Map.entry('i', "mm"),
            Map.entry('j', "DDD"),
            Map.entry('k', "H"),
            Map.entry('l', "h"),
            Map.entry('M', "MMMM"),
            Map.entry('m', "MM"),
            Map.entry('p', "a"),
            Map.entry('r', "hh:mm:ss a"),
            Map.entry('S', "ss"),
            Map.entry('s', "ss"),
            Map.entry('T', "HH:mm:ss"),
            Map.entry('v', "ww"),
            Map.entry('W', "EEEE"),
            Map.entry('x', "xxxx"),
            Map.entry('Y', "yyyy"),
            Map.entry('y', "yy"));

    /** A pattern of {@code format_datetime}; null if the engine refuses it. */
    static @Nullable DatePattern joda(String pattern) {
        try {
            String letters = pattern.replaceAll("'[^']*('|$)", "");
            return new DatePattern(
                    DateTimeFormat.forPattern(pattern),
                    grain(letters),
                    CharMatcher.anyOf("zZ").matchesAnyOf(letters));
        } catch (IllegalArgumentException | UnsupportedOperationException _) {
            return null;
        }
    }

    /** A pattern of {@code date_format}; null if the engine refuses it. */
    static @Nullable DatePattern mysql(String pattern) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder();
        StringBuilder letters = new StringBuilder();
        int index = 0;
        while (index < pattern.length()) {
            char next = pattern.charAt(index++);
            if (next != '%') {
                builder.appendLiteral(next);
            } else if (index < pattern.length()) {
                char specifier = pattern.charAt(index++);
                String field = SPECIFIERS.get(specifier);
                if (field != null) {
                    builder.appendPattern(field);
                    letters.append(field);
                } else if (UNSUPPORTED_SPECIFIERS.indexOf(specifier) < 0) {
                    builder.appendLiteral(specifier);
                } else {
                    return null;
                }
            }
        }
        return builder.canBuildPrinter() ? new DatePattern(builder.toFormatter(), grain(letters), false) : null;
    }

    private static Grain grain(CharSequence letters) {
        return letters.chars()
                .mapToObj(letter -> switch (letter) {
                    case 'S' -> Grain.MILLISECOND;
                    case 's' -> Grain.SECOND;
                    case 'm' -> Grain.MINUTE;
                    case 'a', 'H', 'h', 'K', 'k' -> Grain.HOUR;
                    case 'D', 'd', 'E', 'e', 'w', 'x' -> Grain.DAY;
                    case 'M' -> Grain.MONTH;
                    default -> Grain.YEAR;
                })
                .min(Comparator.naturalOrder())
                .orElse(Grain.YEAR);
    }
}
