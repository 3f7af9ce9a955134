package io.serac.aggregate.function;

import static io.airlift.slice.SizeOf.sizeOf;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;

import io.serac.aggregate.group.Groups;
import io.serac.aggregate.state.Accumulator;
import io.serac.aggregate.state.DoubleVectors;
import io.serac.aggregate.state.GroupArrays;
import io.serac.aggregate.state.Measure;
import io.serac.expression.Expression;
import io.serac.plan.AggregateCall;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The variance or standard deviation of a sample or a population. All four share one measure. */
record VarianceAggregate(List<String> names, boolean sample, boolean squareRoot) implements AggregateDefinition {
    static Stream<AggregateDefinition> family() {
        return Stream.of(
                new VarianceAggregate(List.of("variance", "var_samp"), true, false),
                new VarianceAggregate(List.of("var_pop"), false, false),
                new VarianceAggregate(List.of("stddev", "stddev_samp"), true, true),
                new VarianceAggregate(List.of("stddev_pop"), false, true));
    }

    @Override
    public boolean accepts(List<Type> argumentTypes) {
        return argumentTypes.equals(List.of(DOUBLE)) || argumentTypes.equals(List.of(BIGINT));
    }

    @Override
    public List<Measure> measures(AggregateCall call) {
        return List.of(new VarianceMeasure(call.arguments().getFirst()));
    }

    @Override
    public Block finish(AggregateCall call, List<List<Vector>> states) {
        LongVector counts = (LongVector) states.getFirst().getFirst();
        Vector squares = states.getFirst().getLast();
        return ResultBlocks.build(DOUBLE, counts.size(), group -> {
            long divisor = counts.values()[group] - (sample ? 1 : 0);
            if (divisor <= 0) {
                return null;
            }
            double variance = DoubleVectors.get(squares, group) / divisor;
            return squareRoot ? Math.sqrt(variance) : variance;
        });
    }

    /** The count, the mean, and the sum of the squared distances from the mean. */
    private record VarianceMeasure(Expression argument) implements Measure {
        @Override
        public List<Expression> arguments() {
            return List.of(argument);
        }

        @Override
        public List<Type> stateTypes() {
            return List.of(BIGINT, DOUBLE, DOUBLE);
        }

        @Override
        public Accumulator newAccumulator() {
            return new Moments(argument.type());
        }

        @Override
        public int bytesPerGroup() {
            return 3 * Long.BYTES;
        }
    }

    /** Welford's update and Chan's merge, as in the engine. Unlike a sum of squares, they keep their precision. */
    private static final class Moments implements Accumulator {
        private final Type type;
        private long[] counts = new long[0];
        private double[] means = new double[0];
        private double[] squares = new double[0];

        Moments(Type type) {
            this.type = type;
        }

        @Override
        public void add(Groups groups, List<Vector> arguments) {
            grow(groups.count());
            LongVector vector = (LongVector) Vectors.flatten(arguments.getFirst());
            double[] values = DoubleVectors.toDoubles(vector, type);
            int[] ids = groups.ids();
            for (int row = 0; row < values.length; row++) {
                if (!vector.isNull(row)) {
                    int group = ids[row];
                    double delta = values[row] - means[group];
                    means[group] += delta / ++counts[group];
                    squares[group] += delta * (values[row] - means[group]);
                }
            }
        }

        @Override
        public void merge(Groups groups, List<Vector> state) {
            grow(groups.count());
            long[] otherCounts = ((LongVector) state.getFirst()).values();
            for (int row = 0; row < groups.rows(); row++) {
                if (otherCounts[row] > 0) {
                    int group = groups.ids()[row];
                    double share = (double) otherCounts[row] / (counts[group] + otherCounts[row]);
                    double delta = DoubleVectors.get(state.get(1), row) - means[group];
                    squares[group] += DoubleVectors.get(state.get(2), row) + delta * delta * share * counts[group];
                    means[group] += delta * share;
                    counts[group] += otherCounts[row];
                }
            }
        }

        @Override
        public List<Vector> state(int groupCount) {
            return List.of(
                    new LongVector(Arrays.copyOf(counts, groupCount), null, groupCount),
                    DoubleVectors.copyOf(means, groupCount),
                    DoubleVectors.copyOf(squares, groupCount));
        }

        @Override
        public long retainedBytes() {
            return sizeOf(counts) + sizeOf(means) + sizeOf(squares);
        }

        private void grow(int groupCount) {
            counts = GroupArrays.atLeast(counts, groupCount);
            means = GroupArrays.atLeast(means, groupCount);
            squares = GroupArrays.atLeast(squares, groupCount);
        }
    }
}
