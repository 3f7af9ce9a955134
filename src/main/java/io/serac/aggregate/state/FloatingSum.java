package io.serac.aggregate.state;

import static io.airlift.slice.SizeOf.sizeOf;
import static io.trino.spi.type.RealType.REAL;

import io.serac.aggregate.group.Groups;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.type.Type;
import java.util.Arrays;
import java.util.List;

/** Sums doubles or reals in row order, in a double that starts at positive zero, as the engine does. */
public final class FloatingSum implements Accumulator {
    private final boolean real;
    private final NonNullGroups nonNull = new NonNullGroups();
    private double[] sums = new double[0];

    FloatingSum(Type type) {
        real = type.equals(REAL);
    }

    /** The sum of a group that is not null. */
    public static double total(List<Vector> state, int group) {
        return Double.longBitsToDouble(((LongVector) state.getFirst()).values()[group]);
    }

    @Override
    public void add(Groups groups, List<Vector> arguments) {
        add(groups, (LongVector) Vectors.flatten(arguments.getFirst()), real);
    }

    @Override
    public void merge(Groups groups, List<Vector> state) {
        add(groups, (LongVector) state.getFirst(), false);
    }

    @Override
    public List<Vector> state(int groupCount) {
        long[] bits = new long[groupCount];
        Arrays.setAll(bits, group -> group < sums.length ? Double.doubleToRawLongBits(sums[group]) : 0);
        return List.of(new LongVector(bits, nonNull.validity(groupCount), groupCount));
    }

    @Override
    public long retainedBytes() {
        return sizeOf(sums) + nonNull.retainedBytes();
    }

    private void add(Groups groups, LongVector vector, boolean realBits) {
        sums = GroupArrays.atLeast(sums, groups.count());
        nonNull.add(groups, vector.valid());
        long[] values = vector.values();
        if (groups.count() == 1 && vector.valid() == null) {
            double sum = sums[0];
            for (int row = 0; row < groups.rows(); row++) {
                sum += decode(values[row], realBits);
            }
            sums[0] = sum;
            return;
        }
        int[] ids = groups.ids();
        for (int row = 0; row < groups.rows(); row++) {
            if (!vector.isNull(row)) {
                sums[ids[row]] += decode(values[row], realBits);
            }
        }
    }

    private static double decode(long bits, boolean realBits) {
        return realBits ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }
}
