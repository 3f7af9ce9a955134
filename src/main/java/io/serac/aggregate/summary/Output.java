package io.serac.aggregate.summary;

import io.serac.aggregate.function.AggregateDefinitions;
import io.serac.aggregate.group.Grouper;
import io.serac.aggregate.group.Groups;
import io.serac.aggregate.state.Accumulator;
import io.serac.aggregate.state.Measure;
import io.serac.plan.AggregateCall;
import io.serac.plan.Aggregation;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import java.util.List;
import java.util.stream.Stream;

/** Turns fully merged summaries into the aggregation's rows. */
public final class Output {
    private final Aggregation aggregation;
    private final SummaryLayout layout;
    private final List<Measure> distinctMeasures;
    // The aggregation's own keys, and the plain measures followed by the distinct ones.
    private final SummaryLayout rolledUp;

    public Output(Aggregation aggregation) {
        this.aggregation = aggregation;
        layout = SummaryLayout.of(aggregation);
        distinctMeasures = SummaryLayout.measures(aggregation, true);
        rolledUp = new SummaryLayout(
                aggregation.keys(),
                Stream.concat(layout.measures().stream(), distinctMeasures.stream())
                        .toList());
    }

    /** The layout of what {@link #rollUp} returns. */
    public SummaryLayout rolledUpLayout() {
        return rolledUp;
    }

    /** Removes the key that stands for the argument of DISTINCT calls, by feeding each of its values to them once. */
    public Summary rollUp(Summary merged) {
        if (distinctMeasures.isEmpty()) {
            return merged;
        }
        Grouper grouper = new Grouper(rolledUp.keyTypes());
        List<Accumulator> accumulators =
                rolledUp.measures().stream().map(Measure::newAccumulator).toList();
        if (merged.size() > 0) {
            Groups groups =
                    grouper.group(merged.keys().subList(0, rolledUp.keys().size()), merged.size());
            for (int measure = 0; measure < accumulators.size(); measure++) {
                if (measure < layout.measures().size()) {
                    accumulators.get(measure).merge(groups, merged.states().get(measure));
                } else {
                    int key = layout.keys()
                            .indexOf(
                                    rolledUp.measures().get(measure).arguments().getFirst());
                    accumulators.get(measure).add(groups, List.of(merged.keys().get(key)));
                }
            }
        }
        return Summary.of(grouper, accumulators);
    }

    /** @param columns indexes among the keys followed by the calls */
    public Page page(Summary rolledUpSummary, List<Integer> columns) {
        return new Page(
                rolledUpSummary.size(),
                columns.stream().map(column -> block(rolledUpSummary, column)).toArray(Block[]::new));
    }

    private Block block(Summary summary, int column) {
        int keyCount = aggregation.keys().size();
        if (column < keyCount) {
            return Vectors.toBlock(
                    summary.keys().get(column), aggregation.keys().get(column).type());
        }
        AggregateCall call = aggregation.calls().get(column - keyCount);
        List<Measure> measures = rolledUp.measures();
        List<List<Vector>> states = AggregateDefinitions.measures(call).stream()
                .map(measure -> call.distinct() ? measures.lastIndexOf(measure) : measures.indexOf(measure))
                .map(summary.states()::get)
                .toList();
        return AggregateDefinitions.of(call).finish(call, states);
    }
}
