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
import io.serac.expression.value.NativeValues;
import io.serac.plan.AggregateCall;
import io.serac.vector.LongVector;
import io.serac.vector.Validity;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;

/** The covariance, correlation or linear regression of {@code (y, x)}. All of them share one measure. */
record CovarianceAggregate(String name, Function<PairMoments, OptionalDouble> result) implements AggregateDefinition {
    static Stream<AggregateDefinition> family() {
        return Stream.of(
                new CovarianceAggregate("covar_pop", pairs -> pairs.covariance(pairs.count())),
                new CovarianceAggregate("covar_samp", pairs -> pairs.covariance(pairs.count() - 1)),
                new CovarianceAggregate(
                        "corr",
                        pairs ->
                                ifFinite(pairs.products() / Math.sqrt(pairs.squaresX()) / Math.sqrt(pairs.squaresY()))),
                new CovarianceAggregate("regr_slope", pairs -> ifFinite(pairs.slope())),
                new CovarianceAggregate(
                        "regr_intercept", pairs -> ifFinite(pairs.meanY() - pairs.slope() * pairs.meanX())));
    }

    @Override
    public List<String> names() {
        return List.of(name);
    }

    @Override
    public boolean accepts(List<Type> argumentTypes) {
        return argumentTypes.size() == 2 && argumentTypes.stream().allMatch(NativeValues::isFloatingPoint);
    }

    @Override
    public List<Measure> measures(AggregateCall call) {
        return List.of(new CovarianceMeasure(
                call.arguments().getFirst(), call.arguments().getLast()));
    }

    @Override
    public Block finish(AggregateCall call, List<List<Vector>> states) {
        List<Vector> state = states.getFirst();
        return ResultBlocks.build(call.type(), state.getFirst().size(), group -> {
            OptionalDouble value = result.apply(PairMoments.of(state, group));
            return value.isPresent() ? NativeValues.fromDouble(call.type(), value.getAsDouble()) : null;
        });
    }

    private static OptionalDouble ifFinite(double value) {
        return Double.isFinite(value) ? OptionalDouble.of(value) : OptionalDouble.empty();
    }

    /** One group's state. The squares and products are sums over the pairs' distances from the means. */
    record PairMoments(long count, double meanX, double meanY, double squaresX, double squaresY, double products) {
        static PairMoments of(List<Vector> state, int group) {
            return new PairMoments(
                    ((LongVector) state.getFirst()).values()[group],
                    DoubleVectors.get(state.get(1), group),
                    DoubleVectors.get(state.get(2), group),
                    DoubleVectors.get(state.get(3), group),
                    DoubleVectors.get(state.get(4), group),
                    DoubleVectors.get(state.get(5), group));
        }

        OptionalDouble covariance(long divisor) {
            return divisor > 0 ? OptionalDouble.of(products / divisor) : OptionalDouble.empty();
        }

        double slope() {
            return products / squaresX;
        }
    }

    private record CovarianceMeasure(Expression y, Expression x) implements Measure {
        @Override
        public List<Expression> arguments() {
            return List.of(y, x);
        }

        @Override
        public List<Type> stateTypes() {
            return List.of(BIGINT, DOUBLE, DOUBLE, DOUBLE, DOUBLE, DOUBLE);
        }

        @Override
        public Accumulator newAccumulator() {
            return new PairAccumulator(this);
        }

        @Override
        public int bytesPerGroup() {
            return 6 * Long.BYTES;
        }
    }

    /** Welford's update and Chan's merge for two variables. A pair with a null is ignored. */
    private static final class PairAccumulator implements Accumulator {
        private final CovarianceMeasure measure;
        private long[] counts = new long[0];
        private double[] meansX = new double[0];
        private double[] meansY = new double[0];
        private double[] squaresX = new double[0];
        private double[] squaresY = new double[0];
        private double[] products = new double[0];

        PairAccumulator(CovarianceMeasure measure) {
            this.measure = measure;
        }

        @Override
        public void add(Groups groups, List<Vector> arguments) {
            grow(groups.count());
            LongVector vectorY = (LongVector) Vectors.flatten(arguments.getFirst());
            LongVector vectorX = (LongVector) Vectors.flatten(arguments.getLast());
            double[] ys = DoubleVectors.toDoubles(vectorY, measure.y().type());
            double[] xs = DoubleVectors.toDoubles(vectorX, measure.x().type());
            long[] valid = Validity.and(vectorY.valid(), vectorX.valid(), groups.rows());
            int[] ids = groups.ids();
            for (int row = 0; row < groups.rows(); row++) {
                if (Validity.isValid(valid, row)) {
                    int group = ids[row];
                    long count = ++counts[group];
                    double deltaX = xs[row] - meansX[group];
                    double deltaY = ys[row] - meansY[group];
                    meansX[group] += deltaX / count;
                    meansY[group] += deltaY / count;
                    squaresX[group] += deltaX * (xs[row] - meansX[group]);
                    squaresY[group] += deltaY * (ys[row] - meansY[group]);
                    products[group] += deltaX * (ys[row] - meansY[group]);
                }
            }
        }

        @Override
        public void merge(Groups groups, List<Vector> state) {
            grow(groups.count());
            for (int row = 0; row < groups.rows(); row++) {
                PairMoments other = PairMoments.of(state, row);
                if (other.count() > 0) {
                    int group = groups.ids()[row];
                    double share = (double) other.count() / (counts[group] + other.count());
                    double weight = share * counts[group];
                    double deltaX = other.meanX() - meansX[group];
                    double deltaY = other.meanY() - meansY[group];
                    squaresX[group] += other.squaresX() + deltaX * deltaX * weight;
                    squaresY[group] += other.squaresY() + deltaY * deltaY * weight;
                    products[group] += other.products() + deltaX * deltaY * weight;
                    meansX[group] += deltaX * share;
                    meansY[group] += deltaY * share;
                    counts[group] += other.count();
                }
            }
        }

        @Override
        public List<Vector> state(int groupCount) {
            return List.of(
                    new LongVector(Arrays.copyOf(counts, groupCount), null, groupCount),
                    DoubleVectors.copyOf(meansX, groupCount),
                    DoubleVectors.copyOf(meansY, groupCount),
                    DoubleVectors.copyOf(squaresX, groupCount),
                    DoubleVectors.copyOf(squaresY, groupCount),
                    DoubleVectors.copyOf(products, groupCount));
        }

        @Override
        public long retainedBytes() {
            return 6 * sizeOf(counts);
        }

        private void grow(int groupCount) {
            counts = GroupArrays.atLeast(counts, groupCount);
            meansX = GroupArrays.atLeast(meansX, groupCount);
            meansY = GroupArrays.atLeast(meansY, groupCount);
            squaresX = GroupArrays.atLeast(squaresX, groupCount);
            squaresY = GroupArrays.atLeast(squaresY, groupCount);
            products = GroupArrays.atLeast(products, groupCount);
        }
    }
}
