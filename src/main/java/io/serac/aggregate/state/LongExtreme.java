package io.serac.aggregate.state;

import static io.airlift.slice.SizeOf.sizeOf;

import io.serac.aggregate.group.Groups;
import io.serac.expression.value.NativeValues;
import io.serac.vector.LongVector;
import io.trino.spi.type.Type;
import java.util.Arrays;

/** The minimum or maximum of values in long vectors, kept as its {@link Ranking rank}. */
final class LongExtreme {
    private final Ranking ranking;
    private final boolean floating;
    private final NonNullGroups nonNull = new NonNullGroups();
    private long[] ranks = new long[0];

    LongExtreme(Type type, boolean maximum) {
        ranking = new Ranking(type, maximum);
        floating = NativeValues.isFloatingPoint(type);
    }

    void add(Groups groups, LongVector vector) {
        grow(groups.count());
        nonNull.add(groups, vector.valid());
        long[] values = vector.values();
        int[] ids = groups.ids();
        int rows = groups.rows();
        if (floating || vector.valid() != null) {
            for (int row = 0; row < rows; row++) {
                if (!vector.isNull(row)) {
                    offer(ids[row], ranking.rank(values[row]));
                }
            }
            return;
        }
        // An integer's rank is the integer or its complement, which these loops compute without a branch.
        long direction = ranking.rank(0);
        if (groups.count() == 1) {
            long best = Ranking.WORST;
            for (int row = 0; row < rows; row++) {
                best = Math.min(best, values[row] ^ direction);
            }
            offer(0, best);
        } else {
            for (int row = 0; row < rows; row++) {
                offer(ids[row], values[row] ^ direction);
            }
        }
    }

    /** Notes groups that a batch made without giving them a value here. */
    void skip(Groups groups) {
        nonNull.add(groups, new long[Math.ceilDiv(groups.rows(), Long.SIZE)]);
    }

    LongVector values(int groupCount) {
        grow(groupCount);
        long[] values = new long[groupCount];
        Arrays.setAll(values, group -> ranking.value(ranks[group]));
        return new LongVector(values, nonNull.validity(groupCount), groupCount);
    }

    long retainedBytes() {
        return sizeOf(ranks) + nonNull.retainedBytes();
    }

    private void offer(int group, long rank) {
        if (rank < ranks[group]) {
            ranks[group] = rank;
        }
    }

    private void grow(int groupCount) {
        int before = ranks.length;
        ranks = GroupArrays.atLeast(ranks, groupCount);
        Arrays.fill(ranks, before, ranks.length, Ranking.WORST);
    }
}
