package io.serac.aggregate.function;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DecimalType.createDecimalType;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.airlift.slice.Slices;
import io.serac.aggregate.group.Grouper;
import io.serac.aggregate.group.Groups;
import io.serac.aggregate.state.Accumulator;
import io.serac.aggregate.state.Measure;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.value.NativeValues;
import io.serac.plan.AggregateCall;
import io.serac.vector.ConstantVector;
import io.serac.vector.Dictionary;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every aggregate promises its callers: any regrouping gives the same result, within the memory that it names. */
class TestAggregateDefinitions {
    private static final Type WIDE = createDecimalType(38, 0);
    private static final Type SHORT = createDecimalType(18, 2);

    private static final List<AggregateCall> CALLS = List.of(
            call("count", BIGINT),
            call("count", BIGINT, VARCHAR),
            call("count_if", BIGINT, BOOLEAN),
            call("sum", WIDE, WIDE),
            call("sum", createDecimalType(38, 2), SHORT),
            call("sum", REAL, REAL),
            call("avg", DOUBLE, BIGINT),
            call("avg", SHORT, SHORT),
            call("min", VARCHAR, VARCHAR),
            call("max", WIDE, WIDE),
            call("bool_or", BOOLEAN, BOOLEAN),
            call("min_by", VARCHAR, VARCHAR, VARCHAR),
            call("max_by", WIDE, WIDE, WIDE),
            call("min_by", DOUBLE, DOUBLE, DOUBLE),
            call("stddev", DOUBLE, BIGINT),
            call("var_pop", DOUBLE, DOUBLE),
            call("covar_samp", DOUBLE, DOUBLE, DOUBLE),
            call("approx_distinct", BIGINT, VARCHAR),
            call("approx_distinct", BIGINT, WIDE));

    @Test
    void partialStatesMergeToTheResultOfAllRows() {
        for (AggregateCall call : CALLS) {
            for (int seed = 0; seed < 40; seed++) {
                Random random = new Random(seed);
                int groupCount = 1 + random.nextInt(seed % 2 == 0 ? 3 : 200);
                PartialState partial = new PartialState(call);
                Table whole = new Table(partial);
                PartialStateMerger last = new PartialStateMerger(partial);
                for (int node = 0; node < 2; node++) {
                    PartialStateMerger first = new PartialStateMerger(partial);
                    for (int file = 0; file < 2; file++) {
                        // Its groups are finer, so several of them go to each final one.
                        Table finer = new Table(partial);
                        for (int batch = 0; batch < 2; batch++) {
                            long[] keys = random.longs(1 + random.nextInt(80), 0, 3L * groupCount)
                                    .toArray();
                            List<Vector> arguments = arguments(random, call, keys.length);
                            finer.add(keys, arguments);
                            whole.add(Arrays.stream(keys).map(key -> key / 3).toArray(), arguments);
                        }
                        Block states = partial.encode(finer.states());
                        long[] keys = finer.keys();
                        for (int row = 0; row < keys.length; row++) {
                            first.add(
                                    (int) keys[row] / 3,
                                    states.getUnderlyingValueBlock(),
                                    states.getUnderlyingValuePosition(row));
                        }
                    }
                    BlockBuilder merged = partial.type().createBlockBuilder(null, groupCount);
                    IntStream.range(0, groupCount).forEach(group -> first.writeState(group, merged));
                    ValueBlock states = merged.buildValueBlock();
                    IntStream.range(0, groupCount).forEach(group -> last.add(group, states, group));
                }

                BlockBuilder actual = call.type().createBlockBuilder(null, groupCount);
                Arrays.stream(whole.keys()).forEach(key -> last.writeResult((int) key, actual));
                assertSame(
                        call,
                        seed,
                        actual.build(),
                        AggregateDefinitions.of(call).finish(call, whole.states()));
            }
        }
    }

    @Test
    void noBatchTakesMoreThanItsMeasureAllows() {
        List<AggregateCall> calls = new ArrayList<>(CALLS);
        calls.add(call("any_value", VARCHAR, VARCHAR));
        calls.add(call("approx_percentile", DOUBLE, DOUBLE, DOUBLE));
        for (AggregateCall call : calls) {
            for (Measure measure : AggregateDefinitions.measures(call)) {
                Random random = new Random(1);
                Accumulator adding = measure.newAccumulator();
                Accumulator merging = measure.newAccumulator();
                Grouper grouper = new Grouper(List.of(BIGINT));
                Grouper mergeGrouper = new Grouper(List.of(BIGINT));
                for (int batch = 1; batch < 30; batch++) {
                    long[] keys = random.longs(1 + random.nextInt(300), 0, batch * batch)
                            .toArray();
                    Groups groups = grouper.group(List.of(new LongVector(keys, null, keys.length)), keys.length);
                    List<Vector> arguments = arguments(random, call, keys.length);
                    long allowed = adding.retainedBytes() + measure.maxBytesToAdd(groups.count(), arguments);
                    adding.add(groups, arguments);
                    assertThat(adding.retainedBytes()).as("adding %s", measure).isBetween(1L, allowed);

                    List<Vector> state = adding.state(grouper.size());
                    allowed = merging.retainedBytes() + measure.maxBytesToAdd(grouper.size(), state);
                    merging.merge(mergeGrouper.group(grouper.keys(), grouper.size()), state);
                    assertThat(merging.retainedBytes())
                            .as("merging %s", measure)
                            .isBetween(1L, allowed);
                }
            }
        }
    }

    private static void assertSame(AggregateCall call, int seed, Block actual, Block expected) {
        String description = call.format(String::valueOf) + " of " + call.argumentTypes() + ", seed " + seed;
        for (int group = 0; group < expected.getPositionCount(); group++) {
            Object value = call.type().getObjectValue(actual, group);
            Object right = call.type().getObjectValue(expected, group);
            if (value instanceof Double number && right instanceof Double rightNumber) {
                assertThat(number).as(description).isCloseTo(rightNumber, within(1e-9 * (1 + Math.abs(rightNumber))));
            } else {
                assertThat(value).as(description).isEqualTo(right);
            }
        }
    }

    /** The same vector for each argument, so that ties of min_by have one result. */
    private static List<Vector> arguments(Random random, AggregateCall call, int rows) {
        if (call.arguments().isEmpty()) {
            return List.of();
        }
        Type type = call.argumentTypes().getFirst();
        int encoding = random.nextInt(4);
        int entries = encoding == 0 ? 1 : rows;
        int nullPercent = List.of(0, 0, 30, 100).get(random.nextInt(4));
        int bits = random.nextBoolean() ? 6 : 100;
        BlockBuilder builder = type.createBlockBuilder(null, entries);
        for (int entry = 0; entry < entries; entry++) {
            TypeUtils.writeNativeValue(
                    type, builder, random.nextInt(100) < nullPercent ? null : value(random, type, bits));
        }
        Vector values = Vectors.fromBlock(builder.buildValueBlock(), type);
        return nCopies(
                call.arguments().size(),
                switch (encoding) {
                    case 0 -> new ConstantVector(values, rows);
                    case 1 ->
                        new DictionaryVector(
                                new Dictionary(values),
                                random.ints(rows, 0, entries).toArray(),
                                rows);
                    default -> values;
                });
    }

    private static Object value(Random random, Type type, int bits) {
        if (type.equals(WIDE)) {
            // Few enough values that no sketch comes near the size at which its form depends on their order.
            return Int128.valueOf(BigInteger.valueOf(random.nextInt(80) - 40).shiftLeft(bits));
        }
        if (type.equals(VARCHAR)) {
            return Slices.utf8Slice("é".repeat(random.nextInt(bits)) + random.nextInt(2));
        }
        if (NativeValues.isFloatingPoint(type)) {
            return NativeValues.fromDouble(type, random.nextInt(-999, 999) / 8.0);
        }
        if (type.equals(BOOLEAN)) {
            return random.nextInt(9) == 0;
        }
        return type.equals(BIGINT) ? random.nextLong() : random.nextLong(999_999_999_999_999_999L);
    }

    private static AggregateCall call(String function, Type result, Type... argumentTypes) {
        List<Expression> arguments = Stream.of(argumentTypes)
                .<Expression>map(type -> new Column(1, type))
                .toList();
        return new AggregateCall(function, arguments, false, result);
    }

    private record Table(Grouper grouper, List<Accumulator> accumulators) {
        Table(PartialState partial) {
            this(
                    new Grouper(List.of(BIGINT)),
                    partial.measures().stream().map(Measure::newAccumulator).toList());
        }

        void add(long[] keys, List<Vector> arguments) {
            Groups groups = grouper.group(List.of(new LongVector(keys, null, keys.length)), keys.length);
            accumulators.forEach(accumulator -> accumulator.add(groups, arguments));
        }

        long[] keys() {
            return Arrays.copyOf(((LongVector) grouper.keys().getFirst()).values(), grouper.size());
        }

        List<List<Vector>> states() {
            return accumulators.stream()
                    .map(accumulator -> accumulator.state(grouper.size()))
                    .toList();
        }
    }
}
