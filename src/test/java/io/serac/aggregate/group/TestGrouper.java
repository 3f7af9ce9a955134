package io.serac.aggregate.group;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DecimalType.createDecimalType;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.vector.ConstantVector;
import io.serac.vector.Dictionary;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TestGrouper {
    /** A type, and how to make its n-th value. */
    private record Key(Type type, IntFunction<Object> value) {}

    private static final List<Key> KEYS = List.of(
            new Key(BIGINT, n -> (long) n),
            new Key(BIGINT, n -> -7L * n),
            new Key(BIGINT, n -> n * 86_400_000_000L),
            new Key(BIGINT, n -> n % 2 == 0 ? Long.MAX_VALUE - n : Long.MIN_VALUE + n / 2),
            new Key(BIGINT, n -> Long.MAX_VALUE - n),
            new Key(DOUBLE, n -> n / 4.0),
            new Key(VARCHAR, n -> utf8Slice("x".repeat(n % 3) + (n == 0 ? "" : n))),
            new Key(createDecimalType(38, 0), n -> Int128.valueOf(n % 50 == 49 ? n : 0, n)));

    @Test
    void numbersGroupsInOrderOfFirstAppearance() {
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            List<Key> keys = Stream.generate(() -> KEYS.get(random.nextInt(KEYS.size())))
                    .limit(1 + random.nextInt(3))
                    .toList();
            Grouper grouper = new Grouper(keys.stream().map(Key::type).toList());
            Map<List<Object>, Integer> expected = new LinkedHashMap<>();
            List<Vector> lasting = keys.stream()
                    .map(key -> randomVector(random, key, 1 + random.nextInt(8)))
                    .toList();
            for (int batch = 0; batch < 12; batch++) {
                int rows = 1 + random.nextInt(400);
                List<Vector> vectors = random.nextBoolean()
                        ? keys.stream()
                                .map(key -> randomVector(random, key, rows))
                                .toList()
                        : lasting.stream()
                                .map(key -> withSameEntries(random, key, rows))
                                .toList();
                int[] ids = Arrays.copyOf(grouper.group(vectors, rows).ids(), rows);
                int[] expectedIds = IntStream.range(0, rows)
                        .map(row -> expected.computeIfAbsent(row(keys, vectors, row), _ -> expected.size()))
                        .toArray();
                assertThat(ids).as("seed %s", seed).isEqualTo(expectedIds);
            }
            List<Vector> groups = grouper.keys();
            assertThat(IntStream.range(0, grouper.size())
                            .mapToObj(group -> row(keys, groups, group))
                            .toList())
                    .as("seed %s", seed)
                    .isEqualTo(List.copyOf(expected.keySet()));
        }
    }

    @Test
    void aLargeFirstBatchIsNumberedLikeAnyOther() {
        int rows = 100_000;
        for (long first : new long[] {Long.MIN_VALUE, -rows, Long.MAX_VALUE - 4L * rows}) {
            for (long step : new long[] {1, 3, Long.MAX_VALUE / rows * 2}) {
                Random random = new Random(first ^ step);
                Grouper grouper = new Grouper(List.of(BIGINT));
                Map<Long, Integer> expected = new LinkedHashMap<>();
                // The second batch reaches beyond the range of the first.
                for (int distinct : new int[] {rows, 2 * rows}) {
                    long[] values = random.longs(rows, 0, distinct)
                            .map(n -> first + n * step)
                            .toArray();
                    int[] ids = grouper.group(List.of(new LongVector(values, null, rows)), rows)
                            .ids();
                    assertThat(Arrays.copyOf(ids, rows))
                            .as("from %s by %s", first, step)
                            .isEqualTo(Arrays.stream(values)
                                    .mapToInt(value -> expected.computeIfAbsent(value, _ -> expected.size()))
                                    .toArray());
                }
            }
        }
    }

    @Test
    void zerosAreOneGroupAndSoAreNaNs() {
        Grouper grouper = new Grouper(List.of(DOUBLE));
        double otherNaN = Double.longBitsToDouble(0xFFF8_0000_0000_0001L);
        Vector values = vector(DOUBLE, List.of(-0.0, Double.NaN, 0.0, otherNaN));

        assertThat(grouper.group(List.of(values), 4).ids()).startsWith(0, 1, 0, 1);
        assertThat(Vectors.nativeValue(grouper.keys().getFirst(), DOUBLE, 0)).isEqualTo(-0.0);
    }

    private static List<Object> row(List<Key> keys, List<Vector> vectors, int position) {
        List<Object> row = new ArrayList<>();
        for (int key = 0; key < keys.size(); key++) {
            row.add(Vectors.nativeValue(vectors.get(key), keys.get(key).type(), position));
        }
        return row;
    }

    private static Vector withSameEntries(Random random, Vector earlier, int rows) {
        return earlier instanceof ConstantVector constant
                ? constant.withSize(rows)
                : earlier.gather(random.ints(rows, 0, earlier.size()).toArray(), rows);
    }

    private static Vector randomVector(Random random, Key key, int rows) {
        int distinct = 1 << random.nextInt(12);
        boolean nulls = random.nextInt(3) == 0;
        Vector flat = vector(
                key.type(),
                Stream.generate(() -> nulls && random.nextInt(5) == 0
                                ? null
                                : key.value().apply(random.nextInt(distinct)))
                        .limit(rows)
                        .toList());
        return switch (random.nextInt(4)) {
            case 0 -> Vectors.constant(key.type(), Vectors.nativeValue(flat, key.type(), 0), rows);
            case 1, 2 ->
                new DictionaryVector(
                        new Dictionary(flat), random.ints(rows, 0, rows).toArray(), rows);
            default -> flat;
        };
    }

    private static Vector vector(Type type, List<Object> values) {
        BlockBuilder builder = type.createBlockBuilder(null, values.size());
        values.forEach(value -> TypeUtils.writeNativeValue(type, builder, value));
        return Vectors.fromBlock(builder.buildValueBlock(), type);
    }
}
