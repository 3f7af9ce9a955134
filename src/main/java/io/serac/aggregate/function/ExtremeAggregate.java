package io.serac.aggregate.function;

import io.serac.aggregate.state.ExtremeMeasure;
import io.serac.aggregate.state.Measure;
import io.serac.expression.value.NativeValues;
import io.serac.plan.AggregateCall;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import java.util.List;

/** {@code min(x)} and {@code max(x)}. Over booleans they are also {@code bool_and} and {@code bool_or}. */
record ExtremeAggregate(List<String> names, boolean maximum) implements AggregateDefinition {
    @Override
    public boolean accepts(List<Type> argumentTypes) {
        return argumentTypes.size() == 1 && NativeValues.isOrdered(argumentTypes.getFirst());
    }

    @Override
    public boolean ignoresDuplicates() {
        return true;
    }

    @Override
    public List<Measure> measures(AggregateCall call) {
        return List.of(new ExtremeMeasure(call.arguments().getFirst(), maximum));
    }

    @Override
    public Block finish(AggregateCall call, List<List<Vector>> states) {
        return Vectors.toBlock(states.getFirst().getFirst(), call.type());
    }

    @Override
    public boolean mergesWithItself(AggregateCall call) {
        return true;
    }
}
