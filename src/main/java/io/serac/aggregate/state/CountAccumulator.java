package io.serac.aggregate.state;

import static io.airlift.slice.SizeOf.sizeOf;

import io.serac.aggregate.group.Groups;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import java.util.Arrays;
import java.util.List;

/** The accumulator of a {@link CountingMeasure}, but for the choice of the rows that count. */
public abstract class CountAccumulator implements Accumulator {
    private long[] counts = new long[0];

    /** Adds the batch's rows to the counts of their groups. */
    protected abstract void count(long[] counts, Groups groups, List<Vector> arguments);

    @Override
    public final void add(Groups groups, List<Vector> arguments) {
        counts = GroupArrays.atLeast(counts, groups.count());
        count(counts, groups, arguments);
    }

    @Override
    public final void merge(Groups groups, List<Vector> state) {
        counts = GroupArrays.atLeast(counts, groups.count());
        long[] parts = ((LongVector) Vectors.flatten(state.getFirst())).values();
        int[] ids = groups.ids();
        for (int row = 0; row < groups.rows(); row++) {
            counts[ids[row]] += parts[row];
        }
    }

    @Override
    public final List<Vector> state(int groupCount) {
        return List.of(new LongVector(Arrays.copyOf(counts, groupCount), null, groupCount));
    }

    @Override
    public final long retainedBytes() {
        return sizeOf(counts);
    }
}
