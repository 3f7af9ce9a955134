package io.serac.aggregate.summary;

import io.serac.aggregate.group.Grouper;
import io.serac.aggregate.group.Groups;
import io.serac.aggregate.state.Accumulator;
import io.serac.aggregate.state.FusedSums;
import io.serac.aggregate.state.Measure;
import io.serac.expression.formula.EncodedKeys;
import io.serac.expression.kernel.Evaluators;
import io.serac.expression.kernel.Projection;
import io.serac.vector.Batch;
import io.serac.vector.Vector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/** Aggregates batches of rows into a summary, whose groups are in the order of their first rows. */
public final class SummaryBuilder {
    private final SummaryLayout layout;
    private final LongConsumer reserve;
    private final List<Projection> keys;
    private final Grouper grouper;
    private final FusedSums fused;
    private final Map<Measure, Input> inputs = new LinkedHashMap<>();
    private final boolean allFused;
    private boolean empty = true;

    private record Input(Measure measure, List<Projection> arguments, Accumulator accumulator) {}

    /** @param reserve is told the bytes that a batch may take beyond {@link #reservedBytes}, before it takes them */
    public SummaryBuilder(SummaryLayout layout, Evaluators evaluators, LongConsumer reserve) {
        this.layout = layout;
        this.reserve = reserve;
        keys = layout.keys().stream().map(evaluators::projection).toList();
        grouper = new Grouper(layout.keyTypes());
        fused = new FusedSums(layout.measures(), evaluators);
        for (Measure measure : layout.measures()) {
            if (!fused.covers(measure)) {
                List<Projection> arguments =
                        measure.arguments().stream().map(evaluators::projection).toList();
                inputs.put(measure, new Input(measure, arguments, measure.newAccumulator()));
            }
        }
        allFused = inputs.isEmpty() && !layout.measures().isEmpty();
    }

    public int groupCount() {
        return empty ? 0 : grouper.size();
    }

    public void add(Batch batch) {
        if (batch.size() == 0) {
            return;
        }
        empty = false;
        List<Vector> keyValues = evaluate(keys, batch);
        long bytes = Grouper.maxBytesToAdd(keyValues, batch.size());
        reserve.accept(bytes);
        // One group is summed faster without any look-up.
        EncodedKeys encoded = allFused && grouper.size() != 1 ? grouper.encode(keyValues) : null;
        if (encoded != null) {
            fused.add(batch, encoded, () -> grouper.group(keyValues, batch.size()));
            return;
        }
        Groups groups = grouper.group(keyValues, batch.size());
        fused.add(batch, groups);
        for (Input input : inputs.values()) {
            List<Vector> arguments = evaluate(input.arguments(), batch);
            bytes += input.measure().maxBytesToAdd(Math.min(groups.count(), groups.rows()), arguments);
            reserve.accept(bytes);
            input.accumulator().add(groups, arguments);
        }
    }

    public Summary build() {
        if (empty) {
            return Summary.EMPTY;
        }
        int size = grouper.size();
        List<List<Vector>> states = new ArrayList<>();
        for (Measure measure : layout.measures()) {
            Input input = inputs.get(measure);
            states.add(
                    input == null
                            ? fused.state(measure, size)
                            : input.accumulator().state(size));
        }
        return new Summary(size, grouper.keys(), states);
    }

    /** The bytes held, and room to grow. */
    public long reservedBytes() {
        long bytes = grouper.retainedBytes() + fused.retainedBytes();
        for (Input input : inputs.values()) {
            bytes += input.accumulator().retainedBytes();
        }
        return GroupTable.GROWTH_FACTOR * bytes;
    }

    private static List<Vector> evaluate(List<Projection> projections, Batch batch) {
        List<Vector> values = new ArrayList<>(projections.size());
        for (Projection projection : projections) {
            values.add(projection.evaluate(batch));
        }
        return values;
    }
}
