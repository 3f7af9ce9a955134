package io.serac.expression.kernel;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DecimalType.createDecimalType;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MICROS;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MILLIS;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.expression.Call;
import io.serac.expression.Call.Operator;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.FunctionCall;
import io.serac.expression.InDomain;
import io.serac.expression.Literal;
import io.serac.expression.RandomRows;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.serac.vector.Batch;
import io.serac.vector.BytesVector;
import io.serac.vector.Dictionary;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LazyBatch;
import io.serac.vector.LongVector;
import io.serac.vector.Selection;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128Math;
import io.trino.spi.type.Timestamps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class TestFilter {
    private static final int ROWS = 1000;
    private static final Column FIRST = new Column(1, BIGINT);
    private static final Column SECOND = new Column(2, BIGINT);
    private static final Expression QUOTIENT_IS_SMALL =
            below(FunctionCall.of("$divide", BIGINT, Literal.of(BIGINT, 100L), FIRST), 50);

    private final Counters counters = new Counters();
    private final Evaluators evaluators = new Evaluators(new KernelCompiler(), KernelMode.OFF, counters);

    @Test
    void testSelectiveConjunctMovesFirstAndSparesDecoding() {
        Filter filter = evaluators.filter(List.of(below(FIRST, 900), below(SECOND, 10)));
        Map<Integer, Integer> decoded = new HashMap<>();
        for (int i = 0; i < 2; i++) {
            Batch batch = new LazyBatch(0, Selection.all(ROWS)) {
                @Override
                protected Vector decode(int fieldId, Selection rows) {
                    decoded.put(fieldId, rows.size());
                    return LongVector.sequence(0, ROWS).select(rows);
                }
            };
            filter.apply(batch);
            assertThat(batch.size()).isEqualTo(10);
            assertThat(decoded).isEqualTo(i == 0 ? Map.of(1, ROWS, 2, 900) : Map.of(1, 10, 2, ROWS));
        }
    }

    @Test
    void testFallibleTermSeesOnlyRowsThatTheOthersLeaveOpen() {
        Expression isZero = below(SECOND, 1);
        Expression notZero = Call.of(Operator.NOT, isZero);
        assertThat(passing(QUOTIENT_IS_SMALL, notZero)).isEqualTo(ROWS - 3);
        assertThat(passing(Call.of(Operator.OR, isZero, QUOTIENT_IS_SMALL))).isEqualTo(ROWS - 2);
        assertThat(counters.get(Counter.KERNEL_ROWS_ONE_BY_ONE)).isZero();
        assertThat(passing(Call.of(Operator.OR, QUOTIENT_IS_SMALL, isZero))).isEqualTo(ROWS - 2);
        assertThatThrownBy(() -> passing(QUOTIENT_IS_SMALL))
                .isInstanceOf(TrinoException.class)
                .hasMessage("Division by zero");
    }

    @Test
    void testFormulasThatDropFewRowsShareALoop() {
        Expression sum = FunctionCall.of("$add", BIGINT, FIRST, SECOND);
        Filter filter = evaluators.filter(List.of(below(sum, 1900), below(sum, 1800)));
        for (int i = 0; i < 2; i++) {
            Batch batch = RandomRows.batch(ROWS, _ -> LongVector.sequence(0, ROWS));
            filter.apply(batch);
            assertThat(batch.size()).isEqualTo(900);
        }
        // The first batch measures the terms apart.
        assertThat(counters.get(Counter.KERNEL_ROWS_VECTORIZED)).isEqualTo(ROWS + 950 + ROWS);
    }

    @Test
    void testSharedLoopRaisesNoErrorInARowThatIsUnknownToAnEarlierTerm() {
        Expression nullAtZero = Call.of(Operator.NULLIF, FIRST, Literal.of(BIGINT, 0L));
        Filter filter = evaluators.filter(List.of(
                Call.of(Operator.LESS_OR_EQUAL, nullAtZero, SECOND),
                below(FunctionCall.of("$divide", BIGINT, FIRST, SECOND), 2)));
        for (int i = 0; i < 2; i++) {
            Batch batch = RandomRows.batch(ROWS, _ -> LongVector.sequence(0, ROWS));
            filter.apply(batch);
            assertThat(batch.size()).isEqualTo(ROWS - 1);
        }
    }

    @Test
    void testDictionaryIsEvaluatedOnce() {
        Dictionary dictionary = new Dictionary(LongVector.sequence(1, 4));
        Filter filter = evaluators.filter(List.of(QUOTIENT_IS_SMALL));
        for (int i = 0; i < 3; i++) {
            Batch batch = RandomRows.batch(
                    ROWS,
                    _ -> new DictionaryVector(
                            dictionary,
                            IntStream.range(0, ROWS).map(row -> row % 4).toArray(),
                            ROWS));
            filter.apply(batch);
            assertThat(batch.size()).isEqualTo(ROWS / 2);
        }
        assertThat(counters.get(Counter.KERNEL_ROWS_VECTORIZED)).isEqualTo(4);
    }

    @Test
    void testFunctionOfTwoDictionariesIsADictionary() {
        Dictionary digits = new Dictionary(LongVector.sequence(0, 10));
        Projection projection = evaluators.projection(FunctionCall.of(
                "concat",
                VARCHAR,
                FunctionCall.of("$cast", VARCHAR, FIRST),
                FunctionCall.of("$cast", VARCHAR, SECOND)));
        Set<Dictionary> results = new HashSet<>();
        for (int i = 0; i < 3; i++) {
            DictionaryVector text = (DictionaryVector) projection.evaluate(RandomRows.batch(
                    ROWS,
                    fieldId -> new DictionaryVector(
                            digits,
                            IntStream.range(0, ROWS)
                                    .map(row -> (fieldId == 1 ? row / 10 : row) % 10)
                                    .toArray(),
                            ROWS)));
            assertThat(Vectors.nativeValue(text, VARCHAR, 742)).isEqualTo(utf8Slice("42"));
            results.add(text.dictionary());
        }
        assertThat(results).singleElement().extracting(Dictionary::size).isEqualTo(100);
    }

    @Test
    void testValuesThatStopRepeatingAreNoLongerMemoized() {
        Column amount = new Column(1, createDecimalType(18, 3));
        Projection projection = evaluators.projection(FunctionCall.of("$cast", VARCHAR, amount));
        List<Class<?>> kinds = new ArrayList<>();
        for (long first = -4000; first < 4000; first += ROWS) {
            LongVector values = LongVector.sequence(first, ROWS);
            Vector text = projection.evaluate(RandomRows.batch(ROWS, _ -> values));
            for (int row = 0; row < ROWS; row++) {
                assertThat(Vectors.nativeValue(text, VARCHAR, row))
                        .isEqualTo(utf8Slice(Decimals.toString(first + row, 3)));
            }
            kinds.add(text.getClass());
        }
        assertThat(kinds).startsWith(DictionaryVector.class).endsWith(BytesVector.class);
    }

    @Test
    void testCaseRaisesNoErrorInABranchThatIsNotTaken() {
        Expression quotient = FunctionCall.of("$divide", BIGINT, Literal.of(BIGINT, 100L), FIRST);
        Expression number = Call.of(Operator.CASE, below(FIRST, 1), Literal.of(BIGINT, -1L), quotient);
        Expression text = Call.of(
                Operator.CASE, below(FIRST, 1), Literal.of(VARCHAR, null), FunctionCall.of("$cast", VARCHAR, quotient));
        Batch batch = RandomRows.batch(ROWS, _ -> LongVector.sequence(0, ROWS));
        assertThat(((LongVector) evaluators.projection(number).evaluate(batch)).values())
                .startsWith(-1, 100, 50);
        Vector texts = evaluators.projection(text).evaluate(batch);
        assertThat(texts.isNull(0)).isTrue();
        assertThat(Vectors.nativeValue(texts, VARCHAR, 2)).isEqualTo(utf8Slice("50"));
        assertThat(counters.get(Counter.KERNEL_ROWS_ONE_BY_ONE)).isZero();
    }

    /** Some writers store infinity as these. */
    @Test
    void testRoundingTheLastAndFirstTimestamps() {
        long[] ends = {Long.MAX_VALUE, -Long.MAX_VALUE};
        Vector rounded = evaluators
                .projection(FunctionCall.of("$cast", TIMESTAMP_MILLIS, new Column(1, TIMESTAMP_MICROS)))
                .evaluate(RandomRows.batch(2, _ -> new LongVector(ends, null, 2)));
        assertThat(((LongVector) rounded).values())
                .containsExactly(Timestamps.round(ends[0], 3), Timestamps.round(ends[1], 3));
    }

    @Test
    void testLongDecimalsStayInLongsWhileTheyFit() {
        Column price = new Column(1, createDecimalType(12, 2));
        Expression square = FunctionCall.of("$multiply", createDecimalType(24, 4), price, price);
        Projection cube = evaluators.projection(FunctionCall.of("$multiply", createDecimalType(36, 6), square, price));
        assertThat(cube.evaluate(RandomRows.batch(ROWS, _ -> LongVector.sequence(0, ROWS))))
                .isInstanceOf(LongVector.class);
        assertThat(counters.get(Counter.KERNEL_ROWS_ONE_BY_ONE)).isZero();
        Vector wide = cube.evaluate(RandomRows.batch(1, _ -> LongVector.sequence(10_000_000_000L, 1)));
        assertThat(Vectors.nativeValue(wide, createDecimalType(36, 6), 0)).isEqualTo(Int128Math.powerOfTen(30));
    }

    private int passing(Expression... conjuncts) {
        Batch batch = RandomRows.batch(ROWS, _ -> LongVector.sequence(0, ROWS));
        evaluators.filter(List.of(conjuncts)).apply(batch);
        return batch.size();
    }

    private static Expression below(Expression value, long bound) {
        return new InDomain(value, Domain.create(ValueSet.ofRanges(Range.lessThan(BIGINT, bound)), false));
    }
}
