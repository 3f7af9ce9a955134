package io.serac.aggregate.function;

import static io.trino.spi.type.BigintType.BIGINT;

import io.serac.aggregate.state.CountMeasure;
import io.serac.aggregate.state.Measure;
import io.serac.plan.AggregateCall;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import java.util.List;

/** {@code count(*)} and {@code count(x)}. */
final class CountAggregate implements AggregateDefinition {
    @Override
    public List<String> names() {
        return List.of("count");
    }

    @Override
    public boolean accepts(List<Type> argumentTypes) {
        return argumentTypes.size() <= 1;
    }

    @Override
    public List<Measure> measures(AggregateCall call) {
        return List.of(new CountMeasure(call.arguments()));
    }

    @Override
    public Block finish(AggregateCall call, List<List<Vector>> states) {
        return Vectors.toBlock(states.getFirst().getFirst(), BIGINT);
    }
}
