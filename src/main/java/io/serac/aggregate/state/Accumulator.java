package io.serac.aggregate.state;

import io.serac.aggregate.group.Groups;
import io.serac.vector.Vector;
import java.util.List;

/**
 * One running {@link Measure} per group. For one thread at a time. It keeps no reference to the vectors that it is
 * given, and every new group has a row in the batch that creates it.
 */
public interface Accumulator {
    /** Takes in a batch of rows, as one vector for each of the measure's arguments. */
    void add(Groups groups, List<Vector> arguments);

    /**
     * Takes in another accumulator's {@link #state}, each of whose groups is one row of {@code groups}. Several of them
     * may go to one group here, which rolls a finer summary up to a coarser one.
     */
    void merge(Groups groups, List<Vector> state);

    /** A copy of the state, as flat vectors with one entry per group. Groups that had no row are empty. */
    List<Vector> state(int groupCount);

    /** The bytes held, or a little more. It takes constant time. */
    long retainedBytes();
}
