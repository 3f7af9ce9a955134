package io.serac.expression;

import static io.airlift.slice.Slices.utf8Slice;
import static io.serac.expression.RandomExpressions.variables;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MICROS;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MILLIS;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MICROS;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.expression.formula.Gregorian;
import io.trino.Session;
import io.trino.spi.connector.CatalogSchemaName;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

final class TestExpressionTranslator {
    private static final Map<String, Expression> COLUMNS = Map.of(
            "time",
            new Column(1, TIMESTAMP_MICROS),
            "zoned",
            new Column(2, TIMESTAMP_TZ_MICROS),
            "text",
            new Column(3, VARCHAR));
    private static final Variable TIME = new Variable("time", TIMESTAMP_MICROS);
    private static final Variable TEXT = new Variable("text", VARCHAR);
    private static final ConnectorSession SESSION = RandomExpressions.SESSION.toConnectorSession();
    private static final long DAY = Gregorian.MICROS_PER_DAY;

    @Test
    void testDrillFilterBecomesADomainThatHeedsRounding() {
        ConnectorExpression rounded = call(TIMESTAMP_MILLIS, "$cast", TIME);
        ConnectorExpression day = call(TIMESTAMP_MILLIS, "date_trunc", text("day"), rounded);
        Domain expected = Domain.create(
                ValueSet.ofRanges(Range.range(TIMESTAMP_MICROS, DAY - 500, true, 2 * DAY - 501, true)), false);
        assertThat(translate(call(BOOLEAN, "$equal", day, new Constant(DAY, TIMESTAMP_MILLIS))))
                .contains(new InDomain(COLUMNS.get("time"), expected));
        assertThat(translate(call(
                        BOOLEAN,
                        "$between",
                        rounded,
                        new Constant(DAY, TIMESTAMP_MILLIS),
                        new Constant(2 * DAY - 1000, TIMESTAMP_MILLIS))))
                .contains(new InDomain(COLUMNS.get("time"), expected));
    }

    @Test
    void testPrefixImpliesARange() {
        Expression like =
                translate(call(BOOLEAN, "starts_with", TEXT, text("a_ÿ"))).orElseThrow();
        assertThat(like.format(_ -> "text")).isEqualTo("text LIKE 'a\\_ÿ%'");
        assertThat(Expressions.domain(like))
                .isEqualTo(Map.of(
                        3,
                        Domain.create(
                                ValueSet.ofRanges(
                                        Range.range(VARCHAR, utf8Slice("a_ÿ"), true, utf8Slice("a_Ā"), false)),
                                false)));
    }

    @Test
    void testZoneIsPartOfTheExpression() {
        TimeZoneKey zone = TimeZoneKey.getTimeZoneKey("America/Los_Angeles");
        Variable zoned = new Variable("zoned", TIMESTAMP_TZ_MICROS);
        Constant moment =
                new Constant(LongTimestampWithTimeZone.fromEpochMillisAndFraction(0, 0, zone), TIMESTAMP_TZ_MICROS);
        assertThat(translate(call(BOOLEAN, "$less_than", zoned, moment))).isPresent();
        assertThat(translate(call(TIMESTAMP_TZ_MICROS, "$coalesce", zoned, moment)))
                .isEmpty();
        assertThat(translate(call(TIMESTAMP_TZ_MICROS, "at_timezone", zoned, text(zone.getId())))
                        .map(Expressions::zone))
                .contains(zone);
        assertThat(translate(moment)).isEmpty();

        ConnectorExpression addZone = call(TIMESTAMP_TZ_MICROS, "$cast", TIME);
        assertThat(translate(addZone)).isPresent();
        ConnectorSession elsewhere = Session.builder(RandomExpressions.SESSION)
                .setTimeZoneKey(zone)
                .setLocale(Locale.GERMANY)
                .build()
                .toConnectorSession();
        Predicate<ConnectorExpression> dependsOnSession = expression -> !translate(expression)
                .orElseThrow()
                .equals(ExpressionTranslator.translate(expression, variables(COLUMNS::get), elsewhere)
                        .orElseThrow());
        assertThat(List.of(addZone, call(VARCHAR, "date_format", TIME, text("%M"))))
                .allMatch(dependsOnSession);
        assertThat(List.of(call(BIGINT, "hour", zoned), call(VARCHAR, "lower", TEXT)))
                .noneMatch(dependsOnSession);
    }

    @Test
    void testNamesThePartAtFault() {
        ConnectorExpression soundex = call(VARCHAR, "soundex", TEXT);
        ConnectorExpression length = call(BIGINT, "length", call(VARCHAR, "concat", text("a"), soundex));
        assertThat(ExpressionTranslator.unsupportedPart(length, variables(COLUMNS::get), SESSION))
                .contains(soundex);
        assertThat(ExpressionTranslator.unsupportedPart(call(BIGINT, "length", TEXT), variables(COLUMNS::get), SESSION))
                .isEmpty();
    }

    @Test
    void testWhatTheEngineWouldRefuseOrSeracDoesNotKnowStaysWithTheEngine() {
        FunctionName foreign = new FunctionName(Optional.of(new CatalogSchemaName("other", "functions")), "year");
        ConnectorExpression deep = TIME;
        for (int i = 0; i < 1000; i++) {
            deep = call(TIMESTAMP_MICROS, "date_trunc", text("day"), deep);
        }
        assertThat(List.of(
                        call(BOOLEAN, "$like", TEXT, text("a!b"), text("!")),
                        call(BOOLEAN, "$like", TEXT, text("a"), text("!!")),
                        call(BOOLEAN, "$like", TEXT, TEXT),
                        call(TIMESTAMP_MICROS, "date_trunc", text("fortnight"), TIME),
                        call(TIMESTAMP_MICROS, "$cast", TEXT),
                        call(BOOLEAN, "regexp_like", TEXT, text("(")),
                        call(VARCHAR, "regexp_replace", TEXT, text("a"), text("$1")),
                        call(VARCHAR, "json_extract_scalar", TEXT, text("$..a")),
                        call(VARCHAR, "date_format", TIME, text("%w")),
                        call(VARCHAR, "format_datetime", TIME, text("Z")),
                        call(TIMESTAMP_TZ_MICROS, "with_timezone", TIME, text("Mars/Olympus")),
                        call(VARCHAR, "soundex", TEXT),
                        new io.trino.spi.expression.Call(BIGINT, foreign, List.of(TIME)),
                        new Variable("unknown", BIGINT),
                        deep))
                .allMatch(expression -> translate(expression).isEmpty());
    }

    private static Optional<Expression> translate(ConnectorExpression expression) {
        return ExpressionTranslator.translate(expression, variables(COLUMNS::get), SESSION);
    }

    private static ConnectorExpression call(Type type, String name, ConnectorExpression... arguments) {
        return new io.trino.spi.expression.Call(type, new FunctionName(name), List.of(arguments));
    }

    private static Constant text(String text) {
        return new Constant(utf8Slice(text), VARCHAR);
    }
}
