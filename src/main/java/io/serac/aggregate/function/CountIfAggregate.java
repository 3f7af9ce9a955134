package io.serac.aggregate.function;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;

import io.serac.aggregate.group.Groups;
import io.serac.aggregate.state.Accumulator;
import io.serac.aggregate.state.CountAccumulator;
import io.serac.aggregate.state.CountingMeasure;
import io.serac.aggregate.state.ExpressionBounds;
import io.serac.aggregate.state.Measure;
import io.serac.expression.Expression;
import io.serac.plan.AggregateCall;
import io.serac.plan.PlannedRows;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;

/** {@code count_if(condition)}. */
final class CountIfAggregate implements AggregateDefinition {
    @Override
    public List<String> names() {
        return List.of("count_if");
    }

    @Override
    public boolean accepts(List<Type> argumentTypes) {
        return argumentTypes.equals(List.of(BOOLEAN));
    }

    @Override
    public List<Measure> measures(AggregateCall call) {
        return List.of(new CountIfMeasure(call.arguments().getFirst()));
    }

    @Override
    public Block finish(AggregateCall call, List<List<Vector>> states) {
        return Vectors.toBlock(states.getFirst().getFirst(), BIGINT);
    }

    private record CountIfMeasure(Expression condition) implements CountingMeasure {
        @Override
        public List<Expression> arguments() {
            return List.of(condition);
        }

        @Override
        public Function<PlannedRows, OptionalLong> newMetadataCounter() {
            ExpressionBounds bounds = new ExpressionBounds(condition);
            return rows -> switch (bounds.test(rows)) {
                case ALL -> OptionalLong.of(rows.recordCount());
                case NONE -> OptionalLong.of(0);
                case SOME -> OptionalLong.empty();
            };
        }

        @Override
        public Accumulator newAccumulator() {
            return new TrueCounts();
        }
    }

    private static final class TrueCounts extends CountAccumulator {
        @Override
        protected void count(long[] counts, Groups groups, List<Vector> arguments) {
            LongVector flags = (LongVector) Vectors.flatten(arguments.getFirst());
            long[] values = flags.values();
            int[] ids = groups.ids();
            for (int row = 0; row < groups.rows(); row++) {
                counts[ids[row]] += flags.isNull(row) ? 0 : values[row];
            }
        }
    }
}
