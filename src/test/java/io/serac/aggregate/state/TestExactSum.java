package io.serac.aggregate.state;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DecimalType.createDecimalType;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.aggregate.group.Grouper;
import io.serac.aggregate.group.Groups;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TestExactSum {
    private static final Type DECIMAL = createDecimalType(38, 0);

    @Test
    void carriesThroughEveryDigitAndMerge() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            int groupCount = 1 + random.nextInt(4);
            Map<Long, BigInteger> expected = new HashMap<>();
            Grouper grouper = new Grouper(List.of(BIGINT));
            ExactSum merged = new ExactSum();
            for (int part = 0; part < 3; part++) {
                Grouper partGrouper = new Grouper(List.of(BIGINT));
                ExactSum sum = new ExactSum();
                for (int batch = 0; batch < 3; batch++) {
                    long[] keys =
                            random.longs(1 + random.nextInt(60), 0, groupCount).toArray();
                    Groups groups = partGrouper.group(List.of(new LongVector(keys, null, keys.length)), keys.length);
                    sum.add(groups, List.of(randomValues(random, keys, expected)));
                }
                merged.merge(grouper.group(partGrouper.keys(), partGrouper.size()), sum.state(partGrouper.size()));
            }

            List<Vector> state = merged.state(grouper.size());
            long[] keys = ((LongVector) grouper.keys().getFirst()).values();
            for (int group = 0; group < grouper.size(); group++) {
                BigInteger total = state.getFirst().isNull(group) ? null : ExactSum.total(state, group);
                assertThat(total).as("seed %s", seed).isEqualTo(expected.get(keys[group]));
            }
        }
    }

    @Test
    void stateHoldsAnyTotal() {
        Random random = new Random(1);
        for (int bits = 0; bits < 180; bits++) {
            BigInteger total = new BigInteger(bits, random);
            List<Vector> state = ExactSum.stateOf(new BigInteger[] {total, total.negate()}, null);
            assertThat(ExactSum.total(state, 0)).isEqualTo(total);
            assertThat(ExactSum.total(state, 1)).isEqualTo(total.negate());
        }
    }

    private static Vector randomValues(Random random, long[] keys, Map<Long, BigInteger> totals) {
        int bits = List.of(10, 63, 63, 126).get(random.nextInt(4));
        int negativePercent = 50 * random.nextInt(3);
        int nullPercent = List.of(0, 0, 30, 100).get(random.nextInt(4));
        BlockBuilder builder = DECIMAL.createBlockBuilder(null, keys.length);
        for (long key : keys) {
            if (random.nextInt(100) < nullPercent) {
                builder.appendNull();
            } else {
                BigInteger magnitude = new BigInteger(bits, random);
                BigInteger value = random.nextInt(100) < negativePercent ? magnitude.negate() : magnitude;
                TypeUtils.writeNativeValue(DECIMAL, builder, Int128.valueOf(value));
                totals.merge(key, value, BigInteger::add);
            }
        }
        return Vectors.fromBlock(builder.buildValueBlock(), DECIMAL);
    }
}
