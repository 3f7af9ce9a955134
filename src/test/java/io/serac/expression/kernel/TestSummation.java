package io.serac.expression.kernel;

import static io.serac.expression.RandomRows.COLUMNS;
import static io.trino.spi.type.BigintType.BIGINT;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.aggregate.group.Groups;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.RandomExpressions;
import io.serac.expression.RandomRows;
import io.serac.expression.RowFunction;
import io.serac.expression.formula.EncodedKeys;
import io.serac.expression.value.NativeValues;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.serac.vector.Batch;
import io.serac.vector.LongVector;
import io.trino.spi.TrinoException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class TestSummation {
    private static final int GROUPS = 3;

    private enum Grouping {
        NONE,
        BY_IDS,
        BY_KEYS
    }

    @Test
    void testRandomSumsEqualThoseOfRows() {
        Counters counters = new Counters();
        try (KernelCompiler compiler = new KernelCompiler()) {
            for (int seed = 0; seed < 300; seed++) {
                Random random = new Random(seed * 0x9E37_79B9_7F4A_7C15L);
                RandomExpressions expressions = new RandomExpressions(random);
                List<Expression> arguments = Stream.generate(
                                () -> expressions.number(random.nextInt(3)).translate(RandomExpressions.SESSION))
                        .limit(random.nextInt(4))
                        .toList();
                List<RowFunction> functions = arguments.stream()
                        .map(argument -> RowFunction.of(argument, COLUMNS))
                        .toList();
                List<List<Object[]>> batches = Stream.generate(() -> RandomRows.rows(random, 40).stream()
                                .filter(row -> succeeds(functions, row))
                                .toList())
                        .limit(3)
                        .toList();
                for (KernelMode mode : List.of(KernelMode.OFF, KernelMode.SYNC)) {
                    Summation summation = new Evaluators(compiler, mode, counters).summation(arguments);
                    List<List<Object[]>> groups = add(summation, batches, Grouping.values()[seed % 3], random);
                    for (int group = 0; group < GROUPS; group++) {
                        assertThat(summation.rows(group))
                                .isEqualTo(groups.get(group).size());
                        for (int i = 0; i < arguments.size(); i++) {
                            List<Object> values = groups.get(group).stream()
                                    .map(functions.get(i)::evaluate)
                                    .filter(Objects::nonNull)
                                    .toList();
                            boolean doubles = NativeValues.isFloatingPoint(
                                    arguments.get(i).type());
                            assertThat(List.<Object>of(
                                            summation.count(group, i),
                                            doubles ? summation.doubleSum(group, i) : summation.exactSum(group, i)))
                                    .as("seed %s, %s, %s", seed, mode, arguments.get(i))
                                    .isEqualTo(List.of((long) values.size(), sum(values, doubles)));
                        }
                    }
                }
            }
        }
        assertThat(counters.get(Counter.KERNEL_COMPILATION_FAILURES)).isZero();
        assertThat(counters.get(Counter.KERNEL_ROWS_COMPILED)).isPositive();
    }

    @Test
    void testSumsOutgrowALongAfterBatchesThatCouldNotOverflow() {
        Column column = new Column(1, BIGINT);
        long value = 1L << 55;
        Batch batch = RandomRows.batch(4, _ -> new LongVector(new long[] {value, value, value, value}, null, 4));
        try (KernelCompiler compiler = new KernelCompiler()) {
            for (KernelMode mode : List.of(KernelMode.OFF, KernelMode.SYNC)) {
                Summation summation = new Evaluators(compiler, mode, new Counters()).summation(List.of(column));
                for (int i = 0; i < 500; i++) {
                    summation.add(batch);
                    summation.add(batch, new Groups(new int[] {0, 1, 1, 0}, 4, 2));
                }
                assertThat(summation.exactSum(0, 0))
                        .isEqualTo(BigInteger.valueOf(3000).shiftLeft(55));
                assertThat(summation.exactSum(1, 0))
                        .isEqualTo(BigInteger.valueOf(1000).shiftLeft(55));
            }
        }
    }

    @Test
    void testCompiledLoopGroupsRowsWhoseKeysItKnows() {
        Batch batch = RandomRows.batch(4, _ -> LongVector.sequence(1, 4));
        EncodedKeys keys = new EncodedKeys(new int[][] {{0, 1, 0, 1}}, new int[] {1}, new int[2]);
        AtomicInteger groupings = new AtomicInteger();
        try (KernelCompiler compiler = new KernelCompiler()) {
            Summation summation =
                    new Evaluators(compiler, KernelMode.SYNC, new Counters()).summation(List.of(new Column(1, BIGINT)));
            for (int i = 0; i < 5; i++) {
                summation.add(batch, keys, () -> {
                    groupings.incrementAndGet();
                    Arrays.setAll(keys.groups(), combination -> combination + 1);
                    return new Groups(keys.ids()[0], 4, 2);
                });
            }
            assertThat(groupings).hasValue(1);
            assertThat(List.of(summation.exactSum(0, 0), summation.exactSum(1, 0)))
                    .containsExactly(BigInteger.valueOf(20), BigInteger.valueOf(30));
        }
    }

    private static List<List<Object[]>> add(
            Summation summation, List<List<Object[]>> batches, Grouping grouping, Random random) {
        List<List<Object[]>> groups =
                Stream.<List<Object[]>>generate(ArrayList::new).limit(GROUPS).toList();
        // The second key, of ten entries, does not tell groups apart. So most batches bring a new combination.
        int[] known = new int[10 * GROUPS];
        for (List<Object[]> rows : batches) {
            int[] ids = random.ints(rows.size(), 0, grouping == Grouping.NONE ? 1 : GROUPS)
                    .toArray();
            int[] second = random.ints(rows.size(), 0, 10).toArray();
            Batch batch = RandomRows.batch(random, rows);
            Groups numbered = new Groups(ids, ids.length, GROUPS);
            switch (grouping) {
                case NONE -> summation.add(batch);
                case BY_IDS -> summation.add(batch, numbered);
                case BY_KEYS ->
                    summation.add(
                            batch, new EncodedKeys(new int[][] {ids, second}, new int[] {1, GROUPS}, known), () -> {
                                IntStream.range(0, ids.length)
                                        .forEach(i -> known[ids[i] + GROUPS * second[i]] = ids[i] + 1);
                                return numbered;
                            });
            }
            for (int i = 0; i < ids.length; i++) {
                groups.get(ids[i]).add(rows.get(i));
            }
        }
        return groups;
    }

    private static Object sum(List<Object> values, boolean doubles) {
        if (doubles) {
            return values.stream().map(NativeValues::toDouble).reduce(0.0, Double::sum);
        }
        return values.stream().map(value -> new BigInteger(value.toString())).reduce(BigInteger.ZERO, BigInteger::add);
    }

    private static boolean succeeds(List<RowFunction> functions, Object[] row) {
        try {
            functions.forEach(function -> function.evaluate(row));
            return true;
        } catch (TrinoException _) {
            return false;
        }
    }
}
