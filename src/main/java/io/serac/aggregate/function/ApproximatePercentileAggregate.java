package io.serac.aggregate.function;

import static io.airlift.slice.SizeOf.sizeOf;
import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

import io.airlift.stats.TDigest;
import io.serac.aggregate.group.Groups;
import io.serac.aggregate.state.Accumulator;
import io.serac.aggregate.state.DoubleVectors;
import io.serac.aggregate.state.GroupArrays;
import io.serac.aggregate.state.GroupSketches;
import io.serac.aggregate.state.GroupValues;
import io.serac.aggregate.state.Measure;
import io.serac.expression.Expression;
import io.serac.expression.value.NativeValues;
import io.serac.plan.AggregateCall;
import io.serac.vector.BytesVector;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import java.util.List;

/** {@code approx_percentile(x, percentile)}, with the engine's t-digest. As there, it depends on the order of the rows. */
final class ApproximatePercentileAggregate implements AggregateDefinition {
    // A digest holds up to 1,260 centroids, each in five arrays that grow by doubling, and serialized in 16 bytes.
    private static final GroupSketches.Kind<TDigest> SKETCH = new GroupSketches.Kind<>(
            TDigest::new,
            TDigest::serialize,
            TDigest::deserialize,
            TDigest::mergeWith,
            /* emptyBytes= */ 256,
            /* bytesPerValue= */ 72,
            /* bytesPerSerializedByte= */ 5,
            /* maxBytes= */ 48 << 10);

    @Override
    public List<String> names() {
        return List.of("approx_percentile");
    }

    @Override
    public boolean accepts(List<Type> argumentTypes) {
        return argumentTypes.size() == 2
                && List.of(BIGINT, REAL, DOUBLE).contains(argumentTypes.getFirst())
                && argumentTypes.getLast().equals(DOUBLE);
    }

    @Override
    public List<Measure> measures(AggregateCall call) {
        return List.of(
                new DigestMeasure(call.arguments().getFirst(), call.arguments().getLast()));
    }

    @Override
    public Block finish(AggregateCall call, List<List<Vector>> states) {
        Type type = call.type();
        BytesVector digests = (BytesVector) states.getFirst().get(0);
        Vector percentiles = states.getFirst().get(1);
        Vector rejected = states.getFirst().get(2);
        return ResultBlocks.build(type, digests.size(), group -> {
            Object invalid = Vectors.nativeValue(rejected, type, group);
            if (invalid != null) {
                throw new TrinoException(
                        INVALID_FUNCTION_ARGUMENT,
                        type.equals(BIGINT)
                                ? "no exact double representation for long: " + invalid
                                : "value must be finite; was " + NativeValues.toDouble(invalid));
            }
            if (digests.isNull(group)) {
                return null;
            }
            double percentile = DoubleVectors.get(percentiles, group);
            if (!(percentile >= 0 && percentile <= 1)) {
                throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "Percentile must be between 0 and 1");
            }
            double value = TDigest.deserialize(digests.slice(group)).valueAt(percentile);
            return type.equals(BIGINT) ? (Object) Math.round(value) : NativeValues.fromDouble(type, value);
        });
    }

    /**
     * The digest, the last percentile, and a value that the digest cannot hold. That value fails the call only when its
     * group is finished, because a shared summary may hold groups that the query filters out.
     */
    private record DigestMeasure(Expression value, Expression percentile) implements Measure {
        @Override
        public List<Expression> arguments() {
            return List.of(value, percentile);
        }

        @Override
        public List<Type> stateTypes() {
            return List.of(VARBINARY, DOUBLE, value.type());
        }

        @Override
        public Accumulator newAccumulator() {
            return new Digests(value.type());
        }

        @Override
        public int bytesPerGroup() {
            return GroupSketches.BYTES_PER_GROUP + Double.BYTES + GroupValues.bytesPerGroup(value.type());
        }

        @Override
        public long maxObjectBytes(int groupCount, List<Vector> values) {
            return SKETCH.maxObjectBytes(groupCount, values.getFirst());
        }
    }

    private static final class Digests implements Accumulator {
        private final Type type;
        private final GroupSketches<TDigest> digests = new GroupSketches<>(SKETCH);
        private final GroupValues rejected;
        private double[] percentiles = new double[0];

        Digests(Type type) {
            this.type = type;
            rejected = new GroupValues(type);
        }

        @Override
        public void add(Groups groups, List<Vector> arguments) {
            grow(groups.count());
            digests.expect(groups);
            LongVector vector = (LongVector) Vectors.flatten(arguments.getFirst());
            LongVector wanted = (LongVector) Vectors.flatten(arguments.getLast());
            double[] values = DoubleVectors.toDoubles(vector, type);
            boolean integers = type.equals(BIGINT);
            int[] ids = groups.ids();
            for (int row = 0; row < groups.rows(); row++) {
                if (vector.isNull(row) || wanted.isNull(row)) {
                    continue;
                }
                if (integers ? (long) values[row] == vector.values()[row] : Double.isFinite(values[row])) {
                    digests.get(ids[row]).add(values[row]);
                    percentiles[ids[row]] = DoubleVectors.get(wanted, row);
                } else {
                    rejected.set(ids[row], vector, row);
                }
            }
        }

        @Override
        public void merge(Groups groups, List<Vector> state) {
            grow(groups.count());
            digests.merge(groups, state.get(0));
            for (int row = 0; row < groups.rows(); row++) {
                if (!state.get(0).isNull(row)) {
                    percentiles[groups.ids()[row]] = DoubleVectors.get(state.get(1), row);
                }
                if (!state.get(2).isNull(row)) {
                    rejected.set(groups.ids()[row], state.get(2), row);
                }
            }
        }

        @Override
        public List<Vector> state(int groupCount) {
            return List.of(
                    digests.serialize(groupCount),
                    DoubleVectors.copyOf(percentiles, groupCount),
                    rejected.toVector(groupCount));
        }

        @Override
        public long retainedBytes() {
            return digests.retainedBytes() + sizeOf(percentiles) + rejected.retainedBytes();
        }

        private void grow(int groupCount) {
            percentiles = GroupArrays.atLeast(percentiles, groupCount);
            rejected.grow(groupCount);
        }
    }
}
