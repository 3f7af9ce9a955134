package io.serac.aggregate.summary;

import static com.google.common.base.Preconditions.checkState;

import io.serac.aggregate.function.AggregateDefinitions;
import io.serac.aggregate.function.PartialState;
import io.serac.aggregate.group.Grouper;
import io.serac.aggregate.group.Groups;
import io.serac.aggregate.state.Accumulator;
import io.serac.aggregate.state.Measure;
import io.serac.expression.Expression;
import io.serac.plan.AggregateCall;
import io.serac.plan.Aggregation;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The summaries that an aggregation needs, and the way from them to its rows. The argument of a DISTINCT call is one
 * more key, which is rolled up at the end. Each such argument has a part of its own, since the combinations of several
 * would hardly be fewer than the rows. The first part also holds the measures of the other calls.
 */
public final class AggregationLayout {
    private final Aggregation aggregation;
    private final List<SummaryLayout> parts = new ArrayList<>();
    // For each part: the aggregation's own keys, and the part's measures followed by those of its DISTINCT calls.
    private final List<SummaryLayout> rolledUpParts = new ArrayList<>();

    public AggregationLayout(Aggregation aggregation) {
        this.aggregation = aggregation;
        List<List<Expression>> keyLists = aggregation.calls().stream()
                .filter(AggregateCall::distinct)
                .map(this::keysOfDistinct)
                .distinct()
                .toList();
        for (List<Expression> keys : keyLists.isEmpty() ? List.of(aggregation.keys()) : keyLists) {
            List<Measure> plain = measures(call -> !call.distinct() && parts.isEmpty());
            List<Measure> distinct =
                    measures(call -> call.distinct() && keysOfDistinct(call).equals(keys));
            parts.add(new SummaryLayout(keys, plain));
            rolledUpParts.add(new SummaryLayout(
                    aggregation.keys(),
                    Stream.concat(plain.stream(), distinct.stream()).toList()));
        }
    }

    /** The aggregation's own keys, with which the keys of every part begin. */
    public List<Expression> keys() {
        return aggregation.keys();
    }

    /** At least one, and exactly one unless DISTINCT calls have different arguments. */
    public List<SummaryLayout> parts() {
        return List.copyOf(parts);
    }

    public boolean hasDistinctCalls() {
        return aggregation.calls().stream().anyMatch(AggregateCall::distinct);
    }

    /** The layout of what {@link #rollUp} returns. */
    public SummaryLayout rolledUp(int part) {
        return rolledUpParts.get(part);
    }

    /** Removes the key that stands for the argument of DISTINCT calls, by feeding each of its values to them once. */
    public Summary rollUp(int part, Summary merged) {
        if (merged.size() == 0) {
            return Summary.EMPTY;
        }
        SummaryLayout layout = parts.get(part);
        List<Measure> measures = rolledUp(part).measures();
        Grouper grouper = new Grouper(rolledUp(part).keyTypes());
        Groups groups = grouper.group(merged.keys().subList(0, keys().size()), merged.size());
        List<Accumulator> accumulators =
                measures.stream().map(Measure::newAccumulator).toList();
        for (int measure = 0; measure < measures.size(); measure++) {
            if (measure < layout.measures().size()) {
                accumulators.get(measure).merge(groups, merged.states().get(measure));
            } else {
                int key =
                        layout.keys().indexOf(measures.get(measure).arguments().getFirst());
                accumulators.get(measure).add(groups, List.of(merged.keys().get(key)));
            }
        }
        return Summary.of(grouper, accumulators);
    }

    /** Puts the measures of all rolled-up parts side by side. The parts have the same groups, in any order. */
    public Summary join(List<Summary> rolledUp) {
        Summary first = rolledUp.getFirst();
        if (rolledUp.size() == 1 || first.size() == 0) {
            return first;
        }
        List<List<Vector>> states = new ArrayList<>(first.states());
        for (Summary other : rolledUp.subList(1, rolledUp.size())) {
            Grouper grouper = new Grouper(rolledUp(0).keyTypes());
            grouper.group(other.keys(), other.size());
            int[] positions = grouper.group(first.keys(), first.size()).ids();
            checkState(grouper.size() == first.size() && other.size() == first.size(), "Parts differ in their groups");
            states.addAll(other.gather(positions, first.size()).states());
        }
        return new Summary(first.size(), first.keys(), states);
    }

    /**
     * @param groups what {@link #join} returns, or without DISTINCT calls the fully merged summary of the one part
     * @param columns indexes among the keys followed by the calls
     */
    public Page page(Summary groups, List<Integer> columns) {
        return new Page(
                groups.size(),
                columns.stream().map(column -> block(groups, column)).toArray(Block[]::new));
    }

    private Block block(Summary groups, int column) {
        if (column < keys().size()) {
            return Vectors.toBlock(groups.keys().get(column), keys().get(column).type());
        }
        AggregateCall call = aggregation.calls().get(column - keys().size());
        List<List<Vector>> states = AggregateDefinitions.measures(call).stream()
                .map(measure -> groups.states().get(position(call, measure)))
                .toList();
        return aggregation.isPartial()
                ? new PartialState(call).encode(states)
                : AggregateDefinitions.of(call).finish(call, states);
    }

    private int position(AggregateCall call, Measure measure) {
        if (!call.distinct()) {
            return parts.getFirst().measures().indexOf(measure);
        }
        int offset = 0;
        int part = 0;
        while (!parts.get(part).keys().equals(keysOfDistinct(call))) {
            offset += rolledUp(part++).measures().size();
        }
        return offset + rolledUp(part).measures().lastIndexOf(measure);
    }

    private List<Expression> keysOfDistinct(AggregateCall call) {
        return keys().containsAll(call.arguments())
                ? keys()
                : Stream.concat(keys().stream(), call.arguments().stream()).toList();
    }

    private List<Measure> measures(Predicate<AggregateCall> calls) {
        return aggregation.calls().stream()
                .filter(calls)
                .flatMap(call -> AggregateDefinitions.measures(call).stream())
                .distinct()
                .toList();
    }
}
