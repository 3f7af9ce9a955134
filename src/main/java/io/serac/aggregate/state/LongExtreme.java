package io.serac.aggregate.state;

import static io.airlift.slice.SizeOf.sizeOf;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;

import io.serac.aggregate.group.Groups;
import io.serac.vector.LongVector;
import io.trino.spi.type.Type;
import java.util.Arrays;

/**
 * The minimum or maximum of values in long vectors. Each value is mapped to a rank, a long of which the least wins, so
 * one loop serves both directions and every type. NaN loses to any number in both directions, as in the engine.
 */
final class LongExtreme {
    private static final long WORST = Long.MAX_VALUE;

    private final boolean real;
    private final boolean floating;
    // All ones for a maximum: the complement reverses the order.
    private final long direction;
    private final NonNullGroups nonNull = new NonNullGroups();
    private long[] ranks = new long[0];

    LongExtreme(Type type, boolean maximum) {
        real = type.equals(REAL);
        floating = real || type.equals(DOUBLE);
        direction = maximum ? -1 : 0;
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
                    offer(ids[row], rank(values[row]));
                }
            }
        } else if (groups.count() == 1) {
            long best = WORST;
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
        Arrays.setAll(values, group -> value(ranks[group]));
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
        Arrays.fill(ranks, before, ranks.length, WORST);
    }

    private long rank(long value) {
        if (!floating) {
            return value ^ direction;
        }
        double number = real ? Float.intBitsToFloat((int) value) : Double.longBitsToDouble(value);
        return Double.isNaN(number) ? WORST : flipNegative(Double.doubleToRawLongBits(number)) ^ direction;
    }

    private long value(long rank) {
        if (!floating) {
            return rank ^ direction;
        }
        double number = rank == WORST ? Double.NaN : Double.longBitsToDouble(flipNegative(rank ^ direction));
        return real ? Float.floatToRawIntBits((float) number) : Double.doubleToRawLongBits(number);
    }

    /** Makes a double's bits sort like the double. It is its own inverse. */
    private static long flipNegative(long bits) {
        return bits ^ ((bits >> 63) & Long.MAX_VALUE);
    }
}
