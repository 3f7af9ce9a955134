package io.serac.expression.kernel;

import static io.serac.expression.RandomRows.COLUMNS;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.expression.Expression;
import io.serac.expression.RandomExpressions;
import io.serac.expression.RandomRows;
import io.serac.expression.RowFunction;
import io.serac.expression.value.NativeValues;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.trino.spi.TrinoException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class TestSummation {
    private static final int GROUPS = 3;

    @Test
    void testRandomSumsEqualThoseOfRows() {
        Counters counters = new Counters();
        try (KernelCompiler compiler = new KernelCompiler()) {
            for (int seed = 0; seed < 200; seed++) {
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
                    List<List<Object[]>> groups = add(summation, batches, seed % 2 == 0, random);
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

    private static List<List<Object[]>> add(
            Summation summation, List<List<Object[]>> batches, boolean global, Random random) {
        List<List<Object[]>> groups =
                Stream.<List<Object[]>>generate(ArrayList::new).limit(GROUPS).toList();
        for (List<Object[]> rows : batches) {
            int[] ids = random.ints(rows.size(), 0, global ? 1 : GROUPS).toArray();
            summation.add(RandomRows.batch(random, rows), global ? null : ids, global ? 1 : GROUPS);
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
