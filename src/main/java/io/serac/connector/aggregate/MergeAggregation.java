package io.serac.connector.aggregate;

import static java.util.Objects.requireNonNull;

import io.serac.aggregate.function.PartialState;
import io.serac.aggregate.function.PartialStateMerger;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.function.AccumulatorStateFactory;
import io.trino.spi.function.AccumulatorStateSerializer;
import io.trino.spi.function.AggregationImplementation;
import io.trino.spi.function.GroupedAccumulatorState;
import io.trino.spi.type.Type;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/** Adapts a {@link PartialStateMerger} to Trino's form of an aggregation. Its intermediate type is that of its input. */
final class MergeAggregation {
    private static final MethodHandle INPUT = method("input", MergeState.class, ValueBlock.class, int.class);
    private static final MethodHandle COMBINE = method("combine", MergeState.class, MergeState.class);
    private static final MethodHandle OUTPUT = method("output", MergeState.class, BlockBuilder.class);

    private MergeAggregation() {}

    static AggregationImplementation implementation(PartialState partial) {
        MergeStates states = new MergeStates(partial);
        return AggregationImplementation.builder()
                .inputFunction(INPUT)
                .combineFunction(COMBINE)
                .outputFunction(OUTPUT)
                .accumulatorStateDescriptor(MergeState.class, states, states)
                .build();
    }

    static void input(MergeState state, ValueBlock block, int position) {
        state.merger.add(state.group, block, position);
    }

    /** The engine only ever combines a state with one that it has just deserialized. */
    static void combine(MergeState state, MergeState deserialized) {
        input(state, requireNonNull(deserialized.source, "the state was not deserialized"), deserialized.position);
    }

    static void output(MergeState state, BlockBuilder output) {
        state.merger.writeResult(state.group, output);
    }

    private static MethodHandle method(String name, Class<?>... parameters) {
        try {
            return MethodHandles.lookup()
                    .findStatic(MergeAggregation.class, name, MethodType.methodType(void.class, parameters));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("MergeAggregation lacks " + name, e);
        }
    }

    /** The state of all groups, or of group zero alone. One that was deserialized only points to its row. */
    static final class MergeState implements GroupedAccumulatorState {
        private final PartialStateMerger merger;
        private int group;
        private @Nullable ValueBlock source;
        private int position;

        private MergeState(PartialState partial) {
            merger = new PartialStateMerger(partial);
        }

        @Override
        public void setGroupId(int groupId) {
            group = groupId;
        }

        @Override
        public void ensureCapacity(int size) {
            // The merger grows as groups get rows.
        }

        @Override
        public long getEstimatedSize() {
            return merger.retainedBytes();
        }
    }

    private record MergeStates(PartialState partial)
            implements AccumulatorStateFactory<MergeState>, AccumulatorStateSerializer<MergeState> {
        @Override
        public MergeState createSingleState() {
            return new MergeState(partial);
        }

        @Override
        public MergeState createGroupedState() {
            return new MergeState(partial);
        }

        @Override
        public Type getSerializedType() {
            return partial.type();
        }

        @Override
        public void serialize(MergeState state, BlockBuilder output) {
            state.merger.writeState(state.group, output);
        }

        @Override
        public void deserialize(Block block, int position, MergeState state) {
            state.source = block.getUnderlyingValueBlock();
            state.position = block.getUnderlyingValuePosition(position);
        }
    }
}
