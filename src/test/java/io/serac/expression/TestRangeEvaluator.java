package io.serac.expression;

import static io.airlift.slice.Slices.utf8Slice;
import static io.serac.expression.RandomRows.COLUMNS;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MICROS;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MILLIS;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MICROS;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.expression.RandomExpressions.Sample;
import io.serac.expression.value.Grain;
import io.serac.expression.value.NativeValues;
import io.serac.type.Ranges;
import io.serac.type.ValueRange;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class TestRangeEvaluator {
    private static final Column TIME = new Column(1, TIMESTAMP_MICROS);

    @Test
    void testSoundOnRandomRows() {
        Map<Verdict, Integer> verdicts = new EnumMap<>(Verdict.class);
        Random random = new Random(1);
        List<List<Object[]>> files = IntStream.range(0, 200)
                .mapToObj(i -> RandomRows.rows(random, 1 + i % 6))
                .toList();
        for (int i = 0; i < 6 * Integer.getInteger("serac.test.expressions", 500); i++) {
            Sample sample = i % 2 == 0 ? new RandomExpressions(random).any() : new RandomFunctionCalls(random).any();
            Expression expression = sample.translate(RandomExpressions.session(random));
            RangeEvaluator evaluator = RangeEvaluator.of(expression);
            RowFunction function = RowFunction.of(expression, COLUMNS);
            Map<Integer, Domain> implied =
                    expression.type().equals(BOOLEAN) ? Expressions.domain(expression) : Map.of();
            for (int file = 0; file < 10; file++) {
                List<Object[]> rows = RandomRows.pick(random, files);
                Map<Integer, ValueRange> ranges = Expressions.fieldIds(expression).stream()
                        .collect(Collectors.toMap(id -> id, id -> statistics(random, COLUMNS.get(id), rows)));
                Verdict verdict = expression.type().equals(BOOLEAN) ? evaluator.test(ranges::get) : Verdict.SOME;
                verdicts.merge(verdict, 1, Integer::sum);
                for (Object[] row : rows) {
                    Supplier<String> description = () -> sample.sql() + " in " + ranges + " on " + Arrays.toString(row);
                    Object value;
                    try {
                        value = function.evaluate(row);
                    } catch (TrinoException _) {
                        assertThat(evaluator.mayFail(ranges::get) && verdict != Verdict.ALL)
                                .as(description)
                                .isTrue();
                        continue;
                    }
                    boolean holds = Objects.equals(value, true);
                    assertThat(verdict).as(description).isNotEqualTo(holds ? Verdict.NONE : Verdict.ALL);
                    assertThat(encloses(expression.type(), evaluator.range(ranges::get), value))
                            .as(description)
                            .isTrue();
                    implied.forEach((id, domain) -> assertThat(!holds || domain.includesNullableValue(row[id]))
                            .as(description)
                            .isTrue());
                }
            }
        }
        assertThat(verdicts.values()).hasSize(3).allMatch(count -> count > 500);
    }

    private static ValueRange statistics(Random random, Column column, List<Object[]> rows) {
        Type type = column.type();
        List<Object> values = rows.stream()
                .map(row -> row[column.fieldId()])
                .filter(Objects::nonNull)
                .toList();
        List<Object> numbers = values.stream()
                .filter(value -> !TypeUtils.isFloatingPointNaN(type, value))
                .sorted(NativeValues.order(type))
                .toList();
        return new ValueRange(
                numbers.isEmpty() || random.nextInt(10) == 0 ? null : numbers.getFirst(),
                numbers.isEmpty() || random.nextInt(10) == 0 ? null : numbers.getLast(),
                values.size() < rows.size(),
                !values.isEmpty(),
                numbers.size() < values.size());
    }

    private static boolean encloses(Type type, ValueRange range, Object value) {
        if (value == null) {
            return range.mayBeNull();
        }
        if (TypeUtils.isFloatingPointNaN(type, value)) {
            return range.mayBeNonNull() && range.mayBeNaN();
        }
        Comparator<Object> order = NativeValues.isFloatingPoint(type)
                ? Comparator.comparingDouble(NativeValues::toDouble)
                : NativeValues.order(type);
        return range.mayBeNonNull()
                && (range.low() == null || order.compare(range.low(), value) <= 0)
                && (range.high() == null || order.compare(value, range.high()) <= 0);
    }

    @Test
    void testKeyIsConstantUnlessRoundingCarriesIntoTheNextMonth() {
        RangeEvaluator month = RangeEvaluator.of(
                new Truncation(Grain.MONTH, FunctionCall.of("$cast", TIMESTAMP_MILLIS, TIME), UTC_KEY).toCall());
        long first = micros("2024-02-01T00:00:00Z");
        assertThat(month.range(between(first, micros("2024-02-29T23:59:59.999499Z"))))
                .isEqualTo(ValueRange.of(TIMESTAMP_MILLIS, first));
        assertThat(month.range(between(first, micros("2024-02-29T23:59:59.999500Z")))
                        .high())
                .isEqualTo(micros("2024-03-01T00:00:00Z"));
    }

    @Test
    void testCyclicFieldStartsOver() {
        RangeEvaluator hour = RangeEvaluator.of(FunctionCall.of("hour", BIGINT, TIME));
        assertThat(hour.range(between(micros("2024-02-01T03:00:00Z"), micros("2024-02-01T05:10:00Z"))))
                .isEqualTo(between(3L, 5L).of(1));
        assertThat(hour.range(between(micros("2024-02-01T03:00:00Z"), micros("2024-02-02T05:10:00Z"))))
                .isEqualTo(between(0L, 23L).of(1));
    }

    /** Files of a few hours around each transition, where the results of the bounds are not the extremes. */
    @Test
    void testSoundWhereClocksAreSet() {
        Random random = new Random(2);
        for (int i = 0; i < 1500; i++) {
            Sample sample = new RandomFunctionCalls(random).ofTime();
            Expression expression = sample.translate(RandomExpressions.session(random));
            RangeEvaluator evaluator = RangeEvaluator.of(expression);
            List<Column> columns = Expressions.columns(List.of(expression));
            RowFunction function = RowFunction.of(expression, COLUMNS);
            for (int file = 0; file < 10; file++) {
                long center = (long) RandomRows.value(random, TIMESTAMP_MICROS, false);
                List<Object[]> rows = Stream.generate(() -> new Object[COLUMNS.size()])
                        .limit(6)
                        .toList();
                for (Column column : columns) {
                    rows.forEach(row -> row[column.fieldId()] = near(random, column.type(), center));
                }
                Map<Integer, ValueRange> ranges = columns.stream()
                        .collect(Collectors.toMap(Column::fieldId, column -> statistics(random, column, rows)));
                ValueRange range = evaluator.range(ranges::get);
                assertThat(evaluator.mayFail(ranges::get) ? List.<Object[]>of() : rows)
                        .as(() -> sample.sql() + " in " + ranges + " gives " + range)
                        .allMatch(row -> encloses(expression.type(), range, function.evaluate(row)));
            }
        }
    }

    private static Object near(Random random, Type type, long micros) {
        return NativeValues.isTimestamp(type)
                ? NativeValues.timestamp(type, micros + random.nextInt(-9, 10) * 600_000_000L)
                : RandomRows.value(random, type, false);
    }

    @Test
    void testLocalTimeGoesBackWithinAFile() {
        Expression zoned = FunctionCall.of(
                "at_timezone",
                TIMESTAMP_TZ_MICROS,
                new Column(1, TIMESTAMP_TZ_MICROS),
                Literal.of(VARCHAR, utf8Slice("America/Los_Angeles")));
        RangeEvaluator local = RangeEvaluator.of(
                FunctionCall.of("$cast", List.of(zoned), TIMESTAMP_MICROS, Expressions.zone(zoned), Locale.ROOT));
        // 01:50 PDT and 01:10 PST
        ValueRange range = local.range(between(instant("2021-11-07T08:50:00Z"), instant("2021-11-07T09:10:00Z")));
        assertThat((long) range.low()).isLessThanOrEqualTo(micros("2021-11-07T01:00:00Z"));
        assertThat((long) range.high()).isGreaterThanOrEqualTo(micros("2021-11-07T01:59:59.999999Z"));
        assertThat(local.range(between(instant("2021-12-07T08:50:00Z"), instant("2021-12-07T09:10:00Z"))))
                .isEqualTo(between(micros("2021-12-07T00:50:00Z"), micros("2021-12-07T01:10:00Z"))
                        .of(1));
    }

    /** Nuuk goes from 23:00 to the next day. */
    @Test
    void testFormatOfATimeThatRoundsOverATransition() {
        FunctionCall day = FunctionCall.of(
                "date_format",
                List.of(new Column(1, TIMESTAMP_TZ_MICROS), Literal.of(VARCHAR, utf8Slice("%d"))),
                VARCHAR,
                TimeZoneKey.getTimeZoneKey("America/Nuuk"),
                Locale.US);
        Object noon = instant("2025-03-29T14:00:00Z");
        assertThat(RangeEvaluator.of(day).range(between(noon, instant("2025-03-30T00:59:59Z"))))
                .isEqualTo(ValueRange.of(VARCHAR, utf8Slice("29")));
        assertThat(RangeEvaluator.of(day)
                        .range(between(noon, instant("2025-03-30T00:59:59.9998Z")))
                        .high())
                .isNull();
    }

    private static Object instant(String text) {
        return NativeValues.timestamp(TIMESTAMP_TZ_MICROS, micros(text));
    }

    @Test
    void testNaNAndNegativeZero() {
        RangeEvaluator positive = RangeEvaluator.of(new InDomain(
                new Column(1, DOUBLE), Domain.create(ValueSet.ofRanges(Range.greaterThanOrEqual(DOUBLE, 0.0)), false)));
        assertThat(positive.test(between(-0.0, -0.0))).isEqualTo(Verdict.ALL);
        assertThat(positive.test(_ -> new ValueRange(1.0, 2.0, false, true, true)))
                .isEqualTo(Verdict.SOME);
    }

    @Test
    void testPrefixAgainstTruncatedBounds() {
        Like like = new Like(new Column(1, VARCHAR), "abc%");
        Ranges truncated = between(utf8Slice("ab"), utf8Slice("ac"));
        assertThat(RangeEvaluator.of(like).test(truncated)).isEqualTo(Verdict.SOME);
        assertThat(RangeEvaluator.of(Call.of(Call.Operator.NOT, like)).test(truncated))
                .isEqualTo(Verdict.SOME);
        assertThat(RangeEvaluator.of(like).test(between(utf8Slice("abc"), utf8Slice("abcz"))))
                .isEqualTo(Verdict.ALL);
        assertThat(RangeEvaluator.of(like).test(between(utf8Slice("abd"), utf8Slice("b"))))
                .isEqualTo(Verdict.NONE);
    }

    @Test
    void testRangesProveArithmeticSafe() {
        Column number = new Column(1, BIGINT);
        RangeEvaluator square = RangeEvaluator.of(FunctionCall.of("$multiply", BIGINT, number, number));
        assertThat(square.mayFail(between(-1000L, 1L << 31))).isFalse();
        assertThat(square.mayFail(between(-1000L, 1L << 32))).isTrue();
        RangeEvaluator remainder = RangeEvaluator.of(FunctionCall.of("$modulo", BIGINT, number, number));
        assertThat(remainder.mayFail(between(1L, 9L))).isFalse();
        assertThat(remainder.mayFail(between(-1L, 1L))).isTrue();
    }

    private static Ranges between(Object low, Object high) {
        return _ -> new ValueRange(low, high, false, true, false);
    }

    private static long micros(String instant) {
        return Instant.EPOCH.until(Instant.parse(instant), java.time.temporal.ChronoUnit.MICROS);
    }
}
