package io.serac.aggregate.planning;

import static io.trino.spi.type.TypeUtils.isFloatingPointNaN;
import static io.trino.spi.type.TypeUtils.readNativeValue;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.serac.aggregate.state.CountingMeasure;
import io.serac.aggregate.state.ExtremeMeasure;
import io.serac.aggregate.state.Measure;
import io.serac.aggregate.summary.Summary;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.manifest.DataFileEntry;
import io.serac.metrics.Counter;
import io.serac.plan.ScanUnit;
import io.serac.scan.TableScanner;
import io.serac.vector.LongVector;
import io.serac.vector.Selection;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A {@link SummaryPlan} as numbered units: those to read, then those to count. Thread-safe. */
public final class PlannedUnits {
    /** A unit with its entry, path and residual. */
    private static final long BYTES_PER_UNIT = 400;

    private final SummaryLayout layout;
    private final SummaryPlan plan;
    private final Summary known;
    // For global extremes, the best value of each measure that any thread has found.
    @GuardedBy("this")
    private final @Nullable Object[] best;

    /** @param counter says how the unit was answered */
    public record Answer(Summary summary, Counter counter) {}

    public PlannedUnits(SummaryLayout layout, SummaryPlan plan) {
        this.layout = layout;
        this.plan = plan;
        known = plan.known().isEmpty() ? Summary.EMPTY : decodeKnown(layout, plan);
        best = new Object[plan.bounds().size()];
        learn(knownGroups());
    }

    public int size() {
        return plan.unitCount();
    }

    public long retainedBytes() {
        return BYTES_PER_UNIT * size();
    }

    public ScanUnit get(int unit) {
        return plan.unit(unit);
    }

    /** The unit's summary, if its key ranges, its deletes or the extremes found so far are enough to know it. */
    public Optional<Answer> answerWithoutReading(int unit, TableScanner scanner) {
        if (scanner.joins().excludes(get(unit))) {
            return Optional.of(new Answer(Summary.EMPTY, Counter.FILES_SKIPPED_BY_RUNTIME_FILTER));
        }
        if (isCounted(unit)) {
            DataFileEntry file = get(unit).file();
            long liveRows = file.recordCount() - scanner.deletedRows(file).cardinality();
            return Optional.of(new Answer(withLiveRows(unit, liveRows), Counter.FILES_ANSWERED_FROM_DELETES));
        }
        return !plan.bounds().isEmpty() && isBeaten(unit)
                ? Optional.of(new Answer(Summary.EMPTY, Counter.FILES_SKIPPED_BY_EXTREMES))
                : Optional.empty();
    }

    private boolean isCounted(int unit) {
        return unit >= plan.read().size();
    }

    /** What the coordinator answered in full. */
    public Summary knownGroups() {
        return known.select(Selection.all(known.size() - plan.counted().size()));
    }

    /** The summary of a counted file. */
    private Summary withLiveRows(int unit, long liveRows) {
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

    /** Notes extremes that were found, so that units which cannot beat them are skipped. */
    public void learn(Summary summary) {
        for (int index = 0; index < plan.bounds().size(); index++) {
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
    private synchronized boolean isBeaten(int unit) {
        for (int index = 0; index < best.length; index++) {
            ExtremeMeasure measure = extreme(index);
            Object bound = readNativeValue(measure.type(), plan.bounds().get(index), unit);
            Object found = best[index];
            if (bound == null || found == null || measure.beats(bound, found)) {
                return false;
            }
        }
        return true;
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

    private static Summary decodeKnown(SummaryLayout layout, SummaryPlan plan) {
        List<Vector> keys = new ArrayList<>();
        for (int key = 0; key < layout.keys().size(); key++) {
            keys.add(Vectors.fromBlock(
                    plan.known().get(key), layout.keys().get(key).type()));
        }
        List<List<Vector>> states = new ArrayList<>();
        for (Measure measure : layout.measures()) {
            Vector state = Vectors.fromBlock(
                    plan.known().get(keys.size() + states.size()),
                    measure.stateTypes().getFirst());
            states.add(List.of(Vectors.flatten(state)));
        }
        return new Summary(plan.known().getFirst().getPositionCount(), keys, states);
    }
}
