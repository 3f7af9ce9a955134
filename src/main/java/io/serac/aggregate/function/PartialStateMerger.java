package io.serac.aggregate.function;

import static io.airlift.slice.SizeOf.sizeOf;

import io.serac.aggregate.group.Groups;
import io.serac.aggregate.state.Accumulator;
import io.serac.aggregate.state.GroupArrays;
import io.serac.aggregate.state.Measure;
import io.serac.vector.Vector;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ValueBlock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges a call's {@link PartialState} column for Trino, which gives it one row at a time and numbers the groups. Rows are
 * gathered into batches for the call's own accumulators. For one thread at a time.
 */
public final class PartialStateMerger {
    private static final int MAX_BATCH_ROWS = 1024;

    private final PartialState partial;
    private final List<Accumulator> accumulators;

    // Accumulators know only the groups that had a row. For each of Trino's, one more than its number there, or zero.
    private int[] numbers = new int[0];
    private int groupCount;

    private @Nullable ValueBlock batchSource;
    private int[] batchPositions = new int[0];
    private int[] batchGroups = new int[0];
    private int batchRows;

    // Each has one entry per group and then an empty one, and is dropped when a row is added.
    private @Nullable Block mergedStates;
    private @Nullable Block results;

    public PartialStateMerger(PartialState partial) {
        this.partial = partial;
        accumulators = partial.measures().stream().map(Measure::newAccumulator).toList();
    }

    public void add(int group, ValueBlock states, int position) {
        if (states.isNull(position)) {
            return;
        }
        if (!states.equals(batchSource) || batchRows == MAX_BATCH_ROWS) {
            flush();
            batchSource = states;
            mergedStates = null;
            results = null;
        }
        if (group >= numbers.length) {
            numbers = GroupArrays.atLeast(numbers, group + 1);
        }
        if (numbers[group] == 0) {
            numbers[group] = ++groupCount;
        }
        if (batchRows == batchPositions.length) {
            batchPositions = GroupArrays.atLeast(batchPositions, batchRows + 1);
            batchGroups = GroupArrays.atLeast(batchGroups, batchRows + 1);
        }
        batchPositions[batchRows] = position;
        batchGroups[batchRows] = numbers[group] - 1;
        batchRows++;
    }

    /** Writes the group's merged state, in the form that {@link #add} takes. */
    public void writeState(int group, BlockBuilder output) {
        if (mergedStates == null) {
            mergedStates = partial.encode(states());
        }
        write(mergedStates, group, output);
    }

    public void writeResult(int group, BlockBuilder output) {
        if (results == null) {
            results = AggregateDefinitions.of(partial.call()).finish(partial.call(), states());
        }
        write(results, group, output);
    }

    /** Includes the copy of the states that writing them will take. */
    public long retainedBytes() {
        flush();
        long bytes = sizeOf(numbers) + sizeOf(batchPositions) + sizeOf(batchGroups);
        for (Accumulator accumulator : accumulators) {
            bytes += 2 * accumulator.retainedBytes();
        }
        return bytes;
    }

    private void write(Block values, int group, BlockBuilder output) {
        int position = group < numbers.length && numbers[group] > 0 ? numbers[group] - 1 : groupCount;
        output.append(values.getUnderlyingValueBlock(), values.getUnderlyingValuePosition(position));
    }

    private List<List<Vector>> states() {
        flush();
        return accumulators.stream()
                .map(accumulator -> accumulator.state(groupCount + 1))
                .toList();
    }

    private void flush() {
        if (batchSource == null) {
            return;
        }
        List<List<Vector>> states = partial.decode(batchSource.copyPositions(batchPositions, 0, batchRows));
        Groups groups = new Groups(batchGroups, batchRows, groupCount);
        for (int measure = 0; measure < accumulators.size(); measure++) {
            accumulators.get(measure).merge(groups, states.get(measure));
        }
        batchSource = null;
        batchRows = 0;
    }
}
