package io.serac.aggregate.planning;

import io.serac.aggregate.state.ExpressionBounds;
import io.serac.aggregate.state.ExtremeMeasure;
import io.serac.plan.PlannedRows;
import io.serac.type.ValueRange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells which files can hold a group's minimum or maximum. A file that surely has a matching value is a witness that the
 * minimum is at most its upper bound, so no other file with a lower bound from there on matters. Bounds are never taken
 * for values.
 */
final class ExtremeCandidates {
    private final ExtremeMeasure measure;
    private final ExpressionBounds argument;
    private final Map<List<@Nullable Object>, Witness> witnesses = new HashMap<>();

    private record Witness(PlannedRows file, Object worstCase) {}

    ExtremeCandidates(ExtremeMeasure measure) {
        this.measure = measure;
        argument = new ExpressionBounds(measure.argument());
    }

    ExtremeMeasure measure() {
        return measure;
    }

    ValueRange range(PlannedRows file) {
        return argument.range(file);
    }

    void observe(List<@Nullable Object> group, PlannedRows file) {
        if (file.hasDeletes() || !file.residual().isEmpty()) {
            return;
        }
        ValueRange range = argument.range(file);
        Object worstCase = measure.worstCase(range);
        if (worstCase == null || range.mayBeNaN()) {
            return;
        }
        Witness witness = witnesses.get(group);
        if ((witness == null || measure.beats(worstCase, witness.worstCase()))
                && argument.valueCount(file).orElse(0) > 0) {
            witnesses.put(group, new Witness(file, worstCase));
        }
    }

    /** Whether another of the observed files has a value at least as good as any in this one. */
    boolean isBeaten(List<@Nullable Object> group, PlannedRows file) {
        Witness witness = witnesses.get(group);
        if (witness == null || witness.file() == file) {
            return false;
        }
        ValueRange range = argument.range(file);
        Object bestCase = bestCase(range);
        return !range.mayBeNonNull() || (bestCase != null && !measure.beats(bestCase, witness.worstCase()));
    }

    /** A value that none of the file's beats, if one is known. */
    @Nullable
    Object bestCase(PlannedRows file) {
        return bestCase(argument.range(file));
    }

    private @Nullable Object bestCase(ValueRange range) {
        if (range.mayBeNaN()) {
            return null;
        }
        return measure.bestCase(range);
    }
}
