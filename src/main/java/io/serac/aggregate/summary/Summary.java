package io.serac.aggregate.summary;

import io.serac.aggregate.group.Grouper;
import io.serac.aggregate.state.Accumulator;
import io.serac.cache.Retained;
import io.serac.vector.DictionaryVector;
import io.serac.vector.Selection;
import io.serac.vector.Vector;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An immutable partial aggregate: one row per group, in columns.
 *
 * @param states for each measure of the layout, the vectors of its state
 */
public record Summary(int size, List<Vector> keys, List<List<Vector>> states) implements Retained {
    /** The summary of no rows, in any layout. */
    public static final Summary EMPTY = new Summary(0, List.of(), List.of());

    private static final int BYTES_PER_COLUMN = 64;

    public Summary {
        keys = List.copyOf(keys);
        states = List.copyOf(states);
    }

    static Summary of(Grouper grouper, List<Accumulator> accumulators) {
        int size = grouper.size();
        return new Summary(
                size,
                grouper.keys(),
                accumulators.stream()
                        .map(accumulator -> accumulator.state(size))
                        .toList());
    }

    public Summary select(Selection groups) {
        return groups.size() == size ? this : gather(groups.positions(), groups.size());
    }

    /** The groups from {@code start} on, at most {@code count} of them. */
    public Summary slice(int start, int count) {
        int length = Math.min(count, size - start);
        return select(new Selection(IntStream.range(start, start + length).toArray(), length));
    }

    @Override
    public long retainedBytes() {
        long bytes = BYTES_PER_COLUMN + retainedBytes(keys);
        for (List<Vector> state : states) {
            bytes += retainedBytes(state);
        }
        return bytes;
    }

    Summary gather(int[] groups, int count) {
        return new Summary(
                count,
                gather(keys, groups, count),
                states.stream().map(state -> gather(state, groups, count)).toList());
    }

    private static List<Vector> gather(List<Vector> vectors, int[] groups, int count) {
        return vectors.stream().map(vector -> vector.gather(groups, count)).toList();
    }

    private static long retainedBytes(List<Vector> vectors) {
        long bytes = 0;
        for (Vector vector : vectors) {
            bytes += BYTES_PER_COLUMN + vector.retainedBytes();
            if (vector instanceof DictionaryVector encoded) {
                bytes += BYTES_PER_COLUMN + encoded.dictionary().retainedBytes();
            }
        }
        return bytes;
    }
}
