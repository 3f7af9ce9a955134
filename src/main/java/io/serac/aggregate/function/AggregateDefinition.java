package io.serac.aggregate.function;

import io.serac.aggregate.state.Measure;
import io.serac.plan.AggregateCall;
import io.serac.vector.Vector;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import java.util.List;

/**
 * One of Trino's aggregate functions, as Serac computes it: with the same values, nulls and errors. Each is listed in
 * {@link AggregateDefinitions}.
 */
public interface AggregateDefinition {
    /** The names in SQL, in lower case. */
    List<String> names();

    /** Whether Serac computes the overload with these types, which are those after the engine's coercions. */
    boolean accepts(List<Type> argumentTypes);

    /** Whether a repeated row cannot change the result, so that {@code DISTINCT} means nothing. */
    default boolean ignoresDuplicates() {
        return false;
    }

    /** What is kept of each group. The measures bring the accumulators, the merges and what metadata can answer. */
    List<Measure> measures(AggregateCall call);

    /**
     * The result for each group.
     *
     * @param states the fully merged state of each of the call's {@link #measures}
     */
    Block finish(AggregateCall call, List<List<Vector>> states);

    /**
     * Whether the call's state is one vector that holds its result so far, and Trino's own function of the same name
     * merges those exactly. Otherwise Trino merges through Serac's accumulators: see {@link PartialState}.
     */
    default boolean mergesWithItself(AggregateCall call) {
        return false;
    }
}
