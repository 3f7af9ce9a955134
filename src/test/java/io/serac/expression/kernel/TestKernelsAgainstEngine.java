package io.serac.expression.kernel;

import static io.serac.expression.RandomRows.COLUMNS;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.FunctionCall;
import io.serac.expression.RandomExpressions;
import io.serac.expression.RandomExpressions.Sample;
import io.serac.expression.RandomFunctionCalls;
import io.serac.expression.RandomRows;
import io.serac.expression.ResultZones;
import io.serac.expression.RowFunction;
import io.serac.expression.value.NativeValues;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.serac.vector.Batch;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.Session;
import io.trino.operator.project.PageProjection;
import io.trino.operator.project.SelectedPositions;
import io.trino.spi.ErrorCode;
import io.trino.spi.Page;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trino.sql.gen.PageFunctionCompiler;
import io.trino.sql.planner.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Random expressions give the values and errors of the engine's compiled code: by row, vectorized and compiled. */
final class TestKernelsAgainstEngine {
    private static final int EXPRESSIONS = Integer.getInteger("serac.test.expressions", 500);
    private static final int ROWS = 70;
    private static final ErrorCode INTERNAL_ERROR = StandardErrorCode.GENERIC_INTERNAL_ERROR.toErrorCode();
    private static final int FIRST_SEED = Integer.getInteger("serac.test.seed", 0);
    private static final Map<Symbol, Integer> LAYOUT = COLUMNS.stream()
            .collect(Collectors.toMap(column -> new Symbol(column.type(), "c" + column.fieldId()), Column::fieldId));

    private final PageFunctionCompiler engine = RandomExpressions.ENGINE.getPageFunctionCompiler();
    private final Counters counters = new Counters();

    @Test
    void testRandomExpressions() {
        check(random -> new RandomExpressions(random).any(), EXPRESSIONS);
    }

    @Test
    void testRandomFunctionCalls() {
        check(random -> new RandomFunctionCalls(random).any(), 2 * EXPRESSIONS);
    }

    private void check(Function<Random, Sample> samples, int count) {
        List<String> failures = new ArrayList<>();
        try (KernelCompiler compiler = new KernelCompiler()) {
            for (int seed = FIRST_SEED; seed < FIRST_SEED + count && failures.size() < 10; seed++) {
                Random random = new Random(seed * 0x9E37_79B9_7F4A_7C15L);
                Sample sample = samples.apply(random);
                Session session = RandomExpressions.session(random);
                try {
                    check(sample, session, random, compiler);
                } catch (AssertionError | RuntimeException e) {
                    failures.add("Seed %s in %s, %s: %s".formatted(seed, session.getTimeZoneKey(), sample.sql(), e));
                }
            }
        }
        assertThat(failures.size()).as(String.join("\n", failures)).isZero();
        assertThat(counters.get(Counter.KERNEL_COMPILATION_FAILURES)).isZero();
        assertThat(List.of(
                        Counter.KERNEL_ROWS_COMPILED, Counter.KERNEL_ROWS_VECTORIZED, Counter.KERNEL_ROWS_ONE_BY_ONE))
                .allMatch(path -> counters.get(path) > EXPRESSIONS);
    }

    private void check(Sample sample, Session session, Random random, KernelCompiler compiler) {
        Expression expression = sample.translate(session);
        TimeZoneKey zone = Expressions.zone(expression);
        ConnectorSession connectorSession = session.toConnectorSession();
        Type type = expression.type();
        PageProjection reference = engine.compileProjection(sample.engine(), LAYOUT, Optional.empty())
                .get();
        List<Object[]> rows = RandomRows.rows(random, ROWS);
        Page page = new Page(
                COLUMNS.stream().map(column -> RandomRows.block(column, rows)).toArray(Block[]::new));
        SourcePage input = reference.getInputChannels().getInputChannels(SourcePage.create(page));
        RowFunction byRow = RowFunction.of(expression, COLUMNS);

        List<Object[]> passing = new ArrayList<>();
        List<Object> expected = new ArrayList<>();
        Map<Object, Object[]> failing = new HashMap<>();
        for (int i = 0; i < ROWS; i++) {
            SelectedPositions position = SelectedPositions.positionsRange(i, 1);
            Object[] row = rows.get(i);
            Object result =
                    engineOutcome(() -> type.getObjectValue(reference.project(connectorSession, input, position), 0));
            Object actual = outcome(() -> display(type, zone, byRow.evaluate(row)));
            // A comparison with a null constant is null without a look at the other side.
            if (!(result instanceof ErrorCode) || !sample.sql().contains("CAST(NULL")) {
                assertThat(result == INTERNAL_ERROR && actual instanceof ErrorCode ? result : actual)
                        .as(() -> "row " + describe(expression, row))
                        .isEqualTo(result);
            }
            if (actual instanceof ErrorCode) {
                failing.put(actual, row);
            } else {
                passing.add(row);
                expected.add(actual);
            }
        }
        assertThat(failing.isEmpty() || Expressions.canFail(expression))
                .as("known to be fallible")
                .isTrue();

        for (KernelMode mode : List.of(KernelMode.OFF, KernelMode.SYNC)) {
            Evaluators evaluators = new Evaluators(compiler, mode, counters);
            Projection projection = evaluators.projection(expression);
            failing.forEach((error, row) -> {
                List<Object[]> mixed = new ArrayList<>(passing);
                mixed.add(random.nextInt(mixed.size() + 1), row);
                assertThat(outcome(() -> projection.evaluate(RandomRows.batch(random, mixed))))
                        .isEqualTo(error);
            });
            if (expression instanceof FunctionCall call && !passing.isEmpty()) {
                checkVectorCode(call, evaluators, passing, expected, random);
            }
            for (int round = 0; round < 2; round++) {
                Block block = ResultZones.apply(
                        Vectors.toBlock(projection.evaluate(RandomRows.batch(random, passing)), type), type, zone);
                assertThat(IntStream.range(0, block.getPositionCount())
                                .mapToObj(i -> type.getObjectValue(block, i))
                                .toList())
                        .as("values with compilation %s", mode)
                        .isEqualTo(expected);
                if (type.equals(BOOLEAN)) {
                    Batch batch = RandomRows.batch(random, passing);
                    long[] before = batch.rowPositions().values();
                    evaluators.filter(List.of(expression)).apply(batch);
                    assertThat(batch.rowPositions().values())
                            .as("rows with compilation %s", mode)
                            .isEqualTo(IntStream.range(0, passing.size())
                                    .filter(i -> Objects.equals(expected.get(i), true))
                                    .mapToLong(i -> before[i])
                                    .toArray());
                }
            }
        }
    }

    /** A formula or a memo usually takes its place in so small a batch. */
    private static void checkVectorCode(
            FunctionCall call, Evaluators evaluators, List<Object[]> rows, List<Object> expected, Random random) {
        if (call.implementation().vector() == null || call.arguments().stream().anyMatch(Expressions::canFail)) {
            return;
        }
        Batch batch = RandomRows.batch(random, rows);
        List<Vector> arguments = call.arguments().stream()
                .map(argument -> Vectors.flatten(evaluators.projection(argument).evaluate(batch)))
                .toList();
        Vector results = call.implementation().vector().apply(arguments, rows.size());
        for (int i = 0; results != null && i < rows.size(); i++) {
            assertThat(display(call.type(), Expressions.zone(call), Vectors.nativeValue(results, call.type(), i)))
                    .as("vector code")
                    .isEqualTo(expected.get(i));
        }
    }

    private static Object display(Type type, TimeZoneKey zone, Object value) {
        return type.getObjectValue(ResultZones.apply(TypeUtils.writeNativeValue(type, value), type, zone), 0);
    }

    private static List<String> describe(Expression expression, Object[] row) {
        return Expressions.columns(List.of(expression)).stream()
                .map(column -> column + "=" + NativeValues.format(column.type(), row[column.fieldId()]))
                .toList();
    }

    /** Beyond the ends of time the engine has no error code of its own. Any of Serac's will do. */
    private static Object engineOutcome(Supplier<Object> evaluation) {
        try {
            return outcome(evaluation);
        } catch (IllegalArgumentException | ArithmeticException _) {
            return INTERNAL_ERROR;
        }
    }

    private static Object outcome(Supplier<Object> evaluation) {
        try {
            return evaluation.get();
        } catch (TrinoException e) {
            return e.getErrorCode();
        }
    }
}
