package io.serac.aggregate.summary;

import io.serac.aggregate.group.Grouper;
import io.serac.aggregate.group.Groups;
import io.serac.aggregate.state.Accumulator;
import io.serac.aggregate.state.FusedSums;
import io.serac.aggregate.state.Measure;
import io.serac.expression.kernel.Evaluators;
import io.serac.expression.kernel.Projection;
import io.serac.vector.Batch;
import io.serac.vector.Vector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Makes the summary of one unit's rows. */
public final class Summarizer {
    private final SummaryLayout layout;
    private final List<Projection> keys;
    private final Grouper grouper;
    private final FusedSums fused;
    private final Map<Measure, Input> inputs = new LinkedHashMap<>();
    private boolean empty = true;

    private record Input(List<Projection> arguments, Accumulator accumulator) {}

    public Summarizer(SummaryLayout layout, Evaluators evaluators) {
        this.layout = layout;
        keys = layout.keys().stream().map(evaluators::projection).toList();
        grouper = new Grouper(layout.keyTypes());
        fused = new FusedSums(layout.measures(), evaluators);
        for (Measure measure : layout.measures()) {
            if (!fused.covers(measure)) {
                List<Projection> arguments =
                        measure.arguments().stream().map(evaluators::projection).toList();
                inputs.put(measure, new Input(arguments, measure.newAccumulator()));
            }
        }
    }

    public int groupCount() {
        return empty ? 0 : grouper.size();
    }

    public void add(Batch batch) {
        if (batch.size() == 0) {
            return;
        }
        empty = false;
        Groups groups = grouper.group(evaluate(keys, batch), batch.size());
        fused.add(batch, groups);
        for (Input input : inputs.values()) {
            input.accumulator().add(groups, evaluate(input.arguments(), batch));
        }
    }

    public Summary summary() {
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

    public long retainedBytes() {
        long bytes = grouper.retainedBytes() + fused.retainedBytes();
        for (Input input : inputs.values()) {
            bytes += input.accumulator().retainedBytes();
        }
        return bytes;
    }

    private static List<Vector> evaluate(List<Projection> projections, Batch batch) {
        List<Vector> values = new ArrayList<>(projections.size());
        for (Projection projection : projections) {
            values.add(projection.evaluate(batch));
        }
        return values;
    }
}
