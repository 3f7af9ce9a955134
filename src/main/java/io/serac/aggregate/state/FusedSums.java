package io.serac.aggregate.state;

import static java.util.Objects.requireNonNull;

import io.serac.aggregate.group.Groups;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.formula.EncodedKeys;
import io.serac.expression.kernel.Evaluators;
import io.serac.expression.kernel.Summation;
import io.serac.vector.Batch;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Hands the sums, and the counts that go with them, to one kernel that computes and adds in a single loop. That pays
 * when an argument is computed; sums of plain columns alone have nothing to fuse, and stay with their accumulators.
 */
public final class FusedSums {
    private final List<Expression> arguments;
    private final @Nullable Summation summation;

    public FusedSums(List<Measure> measures, Evaluators evaluators) {
        arguments = measures.stream()
                .filter(SumMeasure.class::isInstance)
                .flatMap(measure -> measure.arguments().stream())
                .toList();
        summation = arguments.stream().allMatch(Column.class::isInstance) ? null : evaluators.summation(arguments);
    }

    public boolean covers(Measure measure) {
        return summation != null
                && (measure instanceof SumMeasure || measure instanceof CountMeasure)
                && arguments.containsAll(measure.arguments());
    }

    public void add(Batch batch, Groups groups) {
        if (summation == null) {
            return;
        }
        if (groups.count() == 1) {
            summation.add(batch);
        } else {
            summation.add(batch, groups);
        }
    }

    /** Finds the groups in the same loop too. Only if this {@link #covers} a measure. */
    public void add(Batch batch, EncodedKeys keys, Supplier<Groups> grouping) {
        requireNonNull(summation).add(batch, keys, grouping);
    }

    /** The state of a measure that this {@link #covers}, as its accumulator would give it. */
    public List<Vector> state(Measure measure, int groupCount) {
        Summation sums = requireNonNull(summation);
        int argument = measure.arguments().isEmpty()
                ? -1
                : arguments.indexOf(measure.arguments().getFirst());
        long[] counts = new long[groupCount];
        Arrays.setAll(counts, group -> argument < 0 ? sums.rows(group) : sums.count(group, argument));
        if (!(measure instanceof SumMeasure sum)) {
            return List.of(new LongVector(counts, null, groupCount));
        }
        long[] valid = nonZero(counts);
        if (sum.isFloatingPoint()) {
            long[] bits = new long[groupCount];
            Arrays.setAll(bits, group -> Double.doubleToRawLongBits(sums.doubleSum(group, argument)));
            return List.of(new LongVector(bits, valid, groupCount));
        }
        BigInteger[] totals = new BigInteger[groupCount];
        Arrays.setAll(totals, group -> sums.exactSum(group, argument));
        return ExactSum.stateOf(totals, valid);
    }

    public long retainedBytes() {
        return summation == null ? 0 : summation.retainedBytes();
    }

    private static long @Nullable [] nonZero(long[] counts) {
        if (Arrays.stream(counts).allMatch(count -> count > 0)) {
            return null;
        }
        long[] valid = new long[Math.ceilDiv(counts.length, Long.SIZE)];
        for (int group = 0; group < counts.length; group++) {
            valid[group >>> 6] |= (counts[group] > 0 ? 1L : 0L) << group;
        }
        return valid;
    }
}
