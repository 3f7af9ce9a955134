package io.serac.aggregate.summarizer;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.serac.aggregate.state.Measure;
import io.serac.aggregate.summary.Summary;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.cache.Retained;
import io.serac.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The groups of one unit under one {@link Grouping}, with whichever measures queries have asked for.
 *
 * @param inRowOrder false if any measure was rolled up from a finer summary, and so took in the rows in another order
 */
record CachedSummary(SummaryLayout layout, Summary summary, boolean inRowOrder) implements Retained {
    private static final Interner<SummaryLayout> LAYOUTS = Interners.newWeakInterner();
    // The measures of charts that nobody opens any more must not pile up beside those in use.
    private static final int MAX_OTHER_MEASURES = 32;

    /** The one object for equal layouts, which all units share and which is quick to compare. */
    static SummaryLayout intern(SummaryLayout layout) {
        return LAYOUTS.intern(layout);
    }

    List<Measure> missing(List<Measure> wanted) {
        return layout.measures().equals(wanted)
                ? List.of()
                : wanted.stream()
                        .filter(measure -> !layout.measures().contains(measure))
                        .toList();
    }

    /** @param wanted has the same keys in any order, and no measure that is {@link #missing} */
    Summary as(SummaryLayout wanted) {
        if (summary.size() == 0 || wanted.equals(layout)) {
            return summary;
        }
        return new Summary(
                summary.size(),
                wanted.keys().stream()
                        .map(key -> summary.keys().get(layout.keys().indexOf(key)))
                        .toList(),
                wanted.measures().stream().map(this::state).toList());
    }

    /**
     * These measures, and after them the other summary's.
     *
     * @param older has the same groups, and so has them in the same order
     */
    CachedSummary plus(CachedSummary older) {
        checkState(older.summary.size() == summary.size(), "Summaries of one grouping differ in their groups");
        List<Measure> others = missing(older.layout.measures());
        List<Measure> measures = new ArrayList<>(layout.measures());
        List<List<Vector>> states = new ArrayList<>(summary.states());
        for (Measure measure : others) {
            measures.add(measure);
            if (summary.size() > 0) {
                states.add(older.state(measure));
            }
        }
        return new CachedSummary(
                intern(layout.withMeasures(measures)),
                new Summary(summary.size(), summary.keys(), states),
                inRowOrder && older.inRowOrder);
    }

    /** The wanted measures, and a bounded number of the latest others. */
    CachedSummary trimmedTo(List<Measure> wanted) {
        if (layout.measures().size() <= wanted.size() + MAX_OTHER_MEASURES) {
            return this;
        }
        return only(Stream.concat(
                        wanted.stream(),
                        layout.measures().stream()
                                .filter(measure -> !wanted.contains(measure))
                                .limit(MAX_OTHER_MEASURES))
                .toList());
    }

    /** Those of the measures that this summary has. */
    CachedSummary only(List<Measure> measures) {
        SummaryLayout kept = intern(layout.withMeasures(
                measures.stream().filter(layout.measures()::contains).toList()));
        return new CachedSummary(kept, as(kept), inRowOrder);
    }

    @Override
    public long retainedBytes() {
        return summary.retainedBytes();
    }

    private List<Vector> state(Measure measure) {
        return summary.states().get(layout.measures().indexOf(measure));
    }
}
