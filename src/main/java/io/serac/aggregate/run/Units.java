package io.serac.aggregate.run;

import static io.trino.spi.type.TypeUtils.isFloatingPointNaN;
import static io.trino.spi.type.TypeUtils.readNativeValue;

import io.serac.aggregate.state.CountingMeasure;
import io.serac.aggregate.state.ExtremeMeasure;
import io.serac.aggregate.state.Measure;
import io.serac.aggregate.summary.Summary;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.aggregate.work.Work;
import io.serac.plan.ScanUnit;
import io.serac.vector.LongVector;
import io.serac.vector.Selection;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An owner's {@link Work} as numbered units: those to read, then those to count. Thread-safe. */
final class Units {
    /** A unit with its entry, path and residual. */
    private static final long BYTES_PER_UNIT = 400;

    private final SummaryLayout layout;
    private final Work work;
    private final Summary known;
    // For global extremes, the best value of each measure that any thread has found.
    private final @Nullable Object[] best;

    Units(SummaryLayout layout, Work work) {
        this.layout = layout;
        this.work = work;
        known = work.known().isEmpty() ? Summary.EMPTY : decodeKnown(layout, work);
        best = new Object[work.bounds().size()];
        learn(folded());
    }

    int size() {
        return work.unitCount();
    }

    long retainedBytes() {
        return BYTES_PER_UNIT * size();
    }

    ScanUnit get(int unit) {
        return isCounted(unit)
                ? work.counted().get(unit - work.read().size())
                : work.read().get(unit);
    }

    boolean isCounted(int unit) {
        return unit >= work.read().size();
    }

    /** What the coordinator answered in full. */
    Summary folded() {
        return known.select(Selection.all(known.size() - work.counted().size()));
    }

    /** The summary of a counted file. */
    Summary withLiveRows(int unit, long liveRows) {
        if (liveRows == 0) {
            return Summary.EMPTY;
        }
        Summary sample = known.select(new Selection(new int[] {known.size() - size() + unit}, 1));
        List<List<Vector>> states = new ArrayList<>(sample.states());
        for (int measure = 0; measure < states.size(); measure++) {
            if (layout.measures().get(measure) instanceof CountingMeasure) {
                long perRow = ((LongVector) states.get(measure).getFirst()).values()[0];
                states.set(measure, List.of(new LongVector(new long[] {perRow * liveRows}, null, 1)));
            }
        }
        return new Summary(1, sample.keys(), states);
    }

    /** Notes extremes that were found, for {@link #isBeaten}. */
    void learn(Summary summary) {
        for (int index = 0; index < best.length; index++) {
            ExtremeMeasure measure = extreme(index);
            for (int row = 0; row < summary.size(); row++) {
                Object value = Vectors.nativeValue(summary.states().get(index).getFirst(), measure.type(), row);
                if (value != null && !isFloatingPointNaN(measure.type(), value)) {
                    offer(index, value);
                }
            }
        }
    }

    /** Whether every extreme already has a value that the unit's bounds cannot beat. */
    synchronized boolean isBeaten(int unit) {
        for (int index = 0; index < best.length; index++) {
            ExtremeMeasure measure = extreme(index);
            Object bound = readNativeValue(measure.type(), work.bounds().get(index), unit);
            Object found = best[index];
            if (bound == null || found == null || measure.beats(bound, found)) {
                return false;
            }
        }
        return best.length > 0;
    }

    private synchronized void offer(int index, Object value) {
        Object found = best[index];
        if (found == null || extreme(index).beats(value, found)) {
            best[index] = value;
        }
    }

    private ExtremeMeasure extreme(int index) {
        return (ExtremeMeasure) layout.measures().get(index);
    }

    private static Summary decodeKnown(SummaryLayout layout, Work work) {
        List<Vector> keys = new ArrayList<>();
        for (int key = 0; key < layout.keys().size(); key++) {
            keys.add(Vectors.fromBlock(
                    work.known().get(key), layout.keys().get(key).type()));
        }
        List<List<Vector>> states = new ArrayList<>();
        for (Measure measure : layout.measures()) {
            Vector state = Vectors.fromBlock(
                    work.known().get(keys.size() + states.size()),
                    measure.stateTypes().getFirst());
            states.add(List.of(Vectors.flatten(state)));
        }
        return new Summary(work.known().getFirst().getPositionCount(), keys, states);
    }
}
