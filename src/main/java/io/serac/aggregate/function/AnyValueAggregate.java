package io.serac.aggregate.function;

import io.serac.aggregate.group.Groups;
import io.serac.aggregate.state.Accumulator;
import io.serac.aggregate.state.GroupValues;
import io.serac.aggregate.state.Measure;
import io.serac.expression.Expression;
import io.serac.expression.value.NativeValues;
import io.serac.plan.AggregateCall;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import java.util.List;

/** {@code any_value(x)}: the first value that is not null. */
final class AnyValueAggregate implements AggregateDefinition {
    @Override
    public List<String> names() {
        return List.of("any_value", "arbitrary");
    }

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
        return List.of(new AnyValueMeasure(call.arguments().getFirst()));
    }

    @Override
    public Block finish(AggregateCall call, List<List<Vector>> states) {
        return Vectors.toBlock(states.getFirst().getFirst(), call.type());
    }

    @Override
    public boolean mergesWithItself(AggregateCall call) {
        return true;
    }

    private record AnyValueMeasure(Expression argument) implements Measure {
        @Override
        public List<Expression> arguments() {
            return List.of(argument);
        }

        @Override
        public List<Type> stateTypes() {
            return List.of(argument.type());
        }

        @Override
        public Accumulator newAccumulator() {
            return new FirstValues(argument.type());
        }

        @Override
        public int bytesPerGroup() {
            return GroupValues.bytesPerGroup(argument.type());
        }

        @Override
        public long maxObjectBytes(int groupCount, List<Vector> values) {
            return GroupValues.maxObjectBytes(groupCount, values.getFirst());
        }
    }

    private static final class FirstValues implements Accumulator {
        private final GroupValues first;
        private int groupsWithValue;

        FirstValues(Type type) {
            first = new GroupValues(type);
        }

        @Override
        public void add(Groups groups, List<Vector> arguments) {
            first.grow(groups.count());
            Vector values = arguments.getFirst();
            int[] ids = groups.ids();
            for (int row = 0; row < groups.rows() && groupsWithValue < groups.count(); row++) {
                if (first.isNull(ids[row]) && !values.isNull(row)) {
                    first.set(ids[row], values, row);
                    groupsWithValue++;
                }
            }
        }

        @Override
        public void merge(Groups groups, List<Vector> state) {
            add(groups, state);
        }

        @Override
        public List<Vector> state(int groupCount) {
            return List.of(first.toVector(groupCount));
        }

        @Override
        public long retainedBytes() {
            return first.retainedBytes();
        }
    }
}
