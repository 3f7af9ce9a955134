package io.serac.aggregate.summary;

import io.serac.aggregate.group.Grouper;
import io.serac.aggregate.group.Groups;
import io.serac.aggregate.state.Accumulator;
import io.serac.aggregate.state.Measure;
import java.util.List;

/** Merges summaries of one layout into one. */
public final class GroupTable {
    /** How many times its size a table of groups can take while its arrays double, or while it is copied out. */
    public static final int GROWTH_FACTOR = 3;

    private final SummaryLayout layout;
    private final Grouper grouper;
    private final List<Accumulator> accumulators;

    public GroupTable(SummaryLayout layout) {
        this.layout = layout;
        grouper = new Grouper(layout.keyTypes());
        accumulators = layout.measures().stream().map(Measure::newAccumulator).toList();
    }

    public int size() {
        return grouper.size();
    }

    public void merge(Summary summary) {
        if (summary.size() == 0) {
            return;
        }
        Groups groups = grouper.group(summary.keys(), summary.size());
        for (int measure = 0; measure < accumulators.size(); measure++) {
            accumulators.get(measure).merge(groups, summary.states().get(measure));
        }
    }

    /** The most bytes beyond {@link #reservedBytes} that merging the summary takes, if all its groups are new. */
    public long maxBytesToMerge(Summary summary) {
        if (summary.size() == 0) {
            return 0;
        }
        long bytes = Grouper.maxBytesToAdd(summary.keys(), summary.size());
        for (int measure = 0; measure < accumulators.size(); measure++) {
            bytes += layout.measures()
                    .get(measure)
                    .maxBytesToAdd(summary.size(), summary.states().get(measure));
        }
        return bytes;
    }

    public Summary summary() {
        return Summary.of(grouper, accumulators);
    }

    /** The bytes held, and room to grow. */
    public long reservedBytes() {
        long bytes = grouper.retainedBytes();
        for (Accumulator accumulator : accumulators) {
            bytes += accumulator.retainedBytes();
        }
        return GROWTH_FACTOR * bytes;
    }
}
