package io.serac.tool.bench;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;

/** A query's rows, without their order. */
final class Answer {
    /** Sums of doubles depend on the order of their terms. */
    private static final double RELATIVE_ERROR = 1e-9;

    private final List<List<Object>> rows;

    Answer(List<List<Object>> rows) {
        this.rows = new ArrayList<>(rows);
        this.rows.sort(Answer::compareRows);
    }

    /** The first difference from another answer of Trino's. */
    Optional<String> difference(Answer other) {
        return difference(other, Answer::same);
    }

    /** As {@link #difference}, for an engine that has another checksum and does not round averages of decimals. */
    Optional<String> roughDifference(Answer other) {
        return difference(other, Answer::roughlySame);
    }

    private Optional<String> difference(Answer other, BiPredicate<Object, Object> same) {
        if (rows.size() != other.rows.size()) {
            return Optional.of("%s rows, not %s".formatted(other.rows.size(), rows.size()));
        }
        for (int row = 0; row < rows.size(); row++) {
            for (int column = 0; column < rows.get(row).size(); column++) {
                Object expected = rows.get(row).get(column);
                Object actual = other.rows.get(row).get(column);
                if (!same.test(expected, actual)) {
                    return Optional.of("column %s has %s, not %s".formatted(column + 1, text(actual), text(expected)));
                }
            }
        }
        return Optional.empty();
    }

    private static boolean same(Object expected, Object actual) {
        if (expected instanceof Double left && actual instanceof Double right) {
            return left.equals(right) || Math.abs(left - right) <= RELATIVE_ERROR * Math.abs(left);
        }
        return text(expected).equals(text(actual));
    }

    private static boolean roughlySame(Object expected, Object actual) {
        if (expected instanceof BigDecimal left && actual instanceof Number right) {
            return left.subtract(new BigDecimal(right.toString())).abs().compareTo(left.ulp()) < 0;
        }
        return expected instanceof byte[] || same(expected, actual);
    }

    private static int compareRows(List<Object> left, List<Object> right) {
        for (int column = 0; column < left.size(); column++) {
            int order = compareValues(left.get(column), right.get(column));
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    private static int compareValues(Object left, Object right) {
        if (left == null || right == null) {
            return Boolean.compare(left == null, right == null);
        }
        if (left instanceof Number first
                && right instanceof Number second
                && first.doubleValue() != second.doubleValue()) {
            return Double.compare(first.doubleValue(), second.doubleValue());
        }
        return text(left).compareTo(text(right));
    }

    private static String text(Object value) {
        return switch (value) {
            case null -> "NULL";
            case byte[] bytes -> HexFormat.of().formatHex(bytes);
            case String string -> "'" + string + "'";
            default -> value.toString();
        };
    }
}
