package io.serac.expression.kernel;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Suppliers;
import io.serac.expression.Expression;
import io.serac.expression.formula.EncodedKeys;
import io.serac.expression.formula.Program.Sink;
import io.serac.expression.formula.RunningTotals;
import io.serac.expression.value.NativeValues;
import io.serac.vector.Batch;
import io.serac.vector.Magnitudes;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sums and counts of several expressions, over all rows or by group. Compiled, it is one loop from the columns to the
 * totals. Doubles are added in the order of the rows on every path, so the result does not depend on which one ran.
 * For one thread.
 */
public final class Summation {
    /** A group's totals are its number of rows, and then each distinct argument's sum and number of nulls. */
    static final int ROWS = 0;

    private final Evaluators evaluators;
    private final List<Expression> distinct;
    private final int[] distinctIndex;
    private final int stride;
    private final RunningTotals totals = new RunningTotals();
    private final Map<Sink, ProgramRunner> runners = new EnumMap<>(Sink.class);
    private final List<VectorEvaluator> fallbacks = new ArrayList<>();

    Summation(Evaluators evaluators, List<Expression> arguments) {
        arguments.forEach(
                argument -> checkArgument(NativeValues.isNumber(argument.type()), "Cannot sum %s", argument.type()));
        this.evaluators = evaluators;
        distinct = arguments.stream().distinct().toList();
        distinctIndex = arguments.stream().mapToInt(distinct::indexOf).toArray();
        stride = stride(distinct.size());
    }

    static int stride(int arguments) {
        return 1 + 2 * arguments;
    }

    static int sumOf(int argument) {
        return 1 + 2 * argument;
    }

    static int nullsOf(int argument) {
        return 2 + 2 * argument;
    }

    /** The groups of a batch's rows. */
    public interface RowGroups {
        /** Each row's group, below {@link #count}. */
        int[] ids();

        int count();
    }

    /** Puts all rows in group 0. */
    public void add(Batch batch) {
        totals.ensureCapacity(stride);
        ProgramRunner runner = runner(Sink.SUM);
        int done = batch.size() == 0 || runner.load(batch) == null ? 0 : runner.run(batch.size());
        totals.add(ROWS, (long) done);
        addOneByOne(batch, null, done);
    }

    public void add(Batch batch, RowGroups groups) {
        ProgramRunner runner = runner(Sink.SUM_BY_GROUP);
        int[] ids = makeRoom(groups);
        runner.frame().groups(ids);
        int done = batch.size() == 0 || runner.load(batch) == null ? 0 : runner.run(batch.size());
        addOneByOne(batch, ids, done);
    }

    /**
     * Lets compiled code find each row's group by its keys, in the loop that sums.
     *
     * @param keys lead only to groups of earlier batches
     * @param grouping groups the batch's rows, and completes the keys' table; called at most once
     */
    public void add(Batch batch, EncodedKeys keys, Supplier<? extends RowGroups> grouping) {
        ProgramRunner runner = runner(Sink.SUM_BY_GROUP);
        Supplier<int[]> ids = Suppliers.memoize(() -> makeRoom(grouping.get()));
        runner.frame().keys(keys);
        int done =
                batch.size() == 0 || runner.load(batch, keys.ids().length) == null ? 0 : runner.run(batch.size(), ids);
        if (done < batch.size()) {
            addOneByOne(batch, ids.get(), done);
        }
    }

    private ProgramRunner runner(Sink sink) {
        ProgramRunner runner = runners.computeIfAbsent(sink, _ -> new ProgramRunner(evaluators, sink, distinct));
        runner.frame().sumInto(totals);
        return runner;
    }

    private int[] makeRoom(RowGroups groups) {
        totals.ensureCapacity(Math.multiplyExact(groups.count(), stride));
        return groups.ids();
    }

    private void addOneByOne(Batch batch, int @Nullable [] groups, int from) {
        if (from == batch.size()) {
            return;
        }
        totals.raiseBound(Magnitudes.UNBOUNDED);
        if (fallbacks.isEmpty()) {
            distinct.forEach(argument -> fallbacks.add(evaluators.evaluator(argument)));
        }
        for (int i = 0; i < distinct.size(); i++) {
            Vector values = fallbacks.get(i).evaluate(batch);
            Type type = distinct.get(i).type();
            boolean floatingPoint = NativeValues.isFloatingPoint(type);
            for (int row = from; row < batch.size(); row++) {
                int base = groups == null ? 0 : groups[row] * stride;
                Object value = Vectors.nativeValue(values, type, row);
                switch (value) {
                    case null -> totals.add(base + nullsOf(i), 1L);
                    case Int128 wide -> totals.add(base + sumOf(i), wide);
                    case Long narrow when !floatingPoint -> totals.add(base + sumOf(i), narrow.longValue());
                    default -> totals.add(base + sumOf(i), NativeValues.toDouble(value));
                }
            }
        }
        for (int row = from; row < batch.size(); row++) {
            totals.add((groups == null ? 0 : groups[row] * stride) + ROWS, 1L);
        }
    }

    public long rows(int group) {
        return totals.asLong(group * stride + ROWS);
    }

    /** The rows in which the argument was not null. */
    public long count(int group, int argument) {
        return rows(group) - totals.asLong(group * stride + nullsOf(distinctIndex[argument]));
    }

    /** The sum of an integer argument, or the unscaled sum of a decimal one. */
    public BigInteger exactSum(int group, int argument) {
        return totals.asInteger(group * stride + sumOf(distinctIndex[argument]));
    }

    /** The sum of a real or double argument. */
    public double doubleSum(int group, int argument) {
        return totals.asDouble(group * stride + sumOf(distinctIndex[argument]));
    }

    public long retainedBytes() {
        return totals.retainedBytes();
    }
}
