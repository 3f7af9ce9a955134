package io.serac.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import io.trino.Session;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.variant.Variant;
import io.trino.testing.MaterializedResult;
import io.trino.testing.MaterializedRow;
import io.trino.testing.QueryRunner;
import io.trino.util.variant.VariantUtil;
import java.math.BigDecimal;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Runs a statement of the corpus, and compares its result with rows in the form of Trino's JSON results. */
final class CorpusRows {
    private static final double RELATIVE_TOLERANCE = 1e-9;

    private CorpusRows() {}

    /** What is wrong with the result, if anything. A statement that is given no rows only has to succeed. */
    static Optional<String> difference(QueryRunner runner, Session session, JsonNode statement) {
        MaterializedResult actual = runner.execute(session, statement.get("sql").asText());
        JsonNode expected = statement.get("rows");
        return expected == null || sameRows(expected, actual)
                ? Optional.empty()
                : Optional.of(
                        "gave %s instead of %s".formatted(shorten(actual.getMaterializedRows()), shorten(expected)));
    }

    static String shorten(Object value) {
        return Ascii.truncate(value.toString(), 400, "...");
    }

    private static boolean sameRows(JsonNode expected, MaterializedResult actual) {
        List<MaterializedRow> unmatched = new ArrayList<>(actual.getMaterializedRows());
        for (JsonNode row : expected) {
            Optional<Integer> match = IntStream.range(0, unmatched.size())
                    .filter(index -> sameRow(row, unmatched.get(index), actual.getTypes()))
                    .boxed()
                    .findFirst();
            if (match.isEmpty()) {
                return false;
            }
            unmatched.remove((int) match.get());
        }
        return unmatched.isEmpty();
    }

    private static boolean sameRow(JsonNode expected, MaterializedRow actual, List<Type> types) {
        return expected.size() == actual.getFieldCount()
                && IntStream.range(0, expected.size())
                        .allMatch(index -> sameValue(expected.get(index), actual.getField(index), types.get(index)));
    }

    private static boolean sameValue(JsonNode expected, Object actual, Type type) {
        if (actual == null || expected.isNull()) {
            return actual == null && expected.isNull();
        }
        if (expected.isNumber() && actual instanceof Float real && real == expected.floatValue()) {
            return true;
        }
        if (expected.isNumber() && (actual instanceof Double || actual instanceof Float)) {
            double difference = Math.abs(((Number) actual).doubleValue() - expected.asDouble());
            return difference <= RELATIVE_TOLERANCE * Math.abs(expected.asDouble());
        }
        // NaN and the infinities are given as text.
        return expected.asText().equals(text(actual, type));
    }

    private static String text(Object value, Type type) {
        return switch (value) {
            case byte[] bytes -> Base64.getEncoder().encodeToString(bytes);
            case Variant variant -> VariantUtil.asJson(variant).toStringUtf8();
            case BigDecimal decimal -> decimal.toPlainString();
            case TemporalAccessor time
            when type instanceof TimeType declared -> format(time, "", declared.getPrecision());
            case TemporalAccessor time
            when type instanceof TimestampType declared -> format(time, "uuuu-MM-dd ", declared.getPrecision());
            case ZonedDateTime time
            when type instanceof TimestampWithTimeZoneType declared ->
                format(time, "uuuu-MM-dd ", declared.getPrecision()) + " " + time.getZone();
            default -> value.toString();
        };
    }

    private static String format(TemporalAccessor time, String datePattern, int precision) {
        return DateTimeFormatter.ofPattern(
                        datePattern + "HH:mm:ss" + (precision == 0 ? "" : "." + "S".repeat(precision)))
                .format(time);
    }
}
