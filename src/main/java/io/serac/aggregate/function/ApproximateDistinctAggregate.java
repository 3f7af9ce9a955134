package io.serac.aggregate.function;

import static io.trino.spi.function.InvocationConvention.InvocationArgumentConvention.VALUE_BLOCK_POSITION_NOT_NULL;
import static io.trino.spi.function.InvocationConvention.InvocationReturnConvention.FAIL_ON_NULL;
import static io.trino.spi.function.InvocationConvention.simpleConvention;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

import com.google.common.base.Throwables;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.airlift.slice.XxHash64;
import io.airlift.stats.cardinality.HyperLogLog;
import io.serac.aggregate.group.Groups;
import io.serac.aggregate.state.Accumulator;
import io.serac.aggregate.state.GroupSketches;
import io.serac.aggregate.state.Measure;
import io.serac.expression.Expression;
import io.serac.expression.value.NativeValues;
import io.serac.plan.AggregateCall;
import io.serac.vector.BytesVector;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.Block;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import java.lang.invoke.MethodHandle;
import java.util.List;

/** {@code approx_distinct(x)}, with the engine's hash and sketch, and so with its estimate. */
final class ApproximateDistinctAggregate implements AggregateDefinition {
    // What the engine takes for its default standard error of 2.3%.
    private static final int BUCKETS = 2048;
    private static final TypeOperators OPERATORS = new TypeOperators();

    // A sketch lists four bytes for each value, until half a byte for each bucket is less.
    private static final GroupSketches.Kind<HyperLogLog> SKETCH = new GroupSketches.Kind<>(
            () -> HyperLogLog.newInstance(BUCKETS),
            HyperLogLog::serialize,
            HyperLogLog::newInstance,
            HyperLogLog::mergeWith,
            /* emptyBytes= */ 192,
            /* bytesPerValue= */ 4,
            /* bytesPerSerializedByte= */ 1,
            /* maxBytes= */ 1536);

    @Override
    public List<String> names() {
        return List.of("approx_distinct");
    }

    @Override
    public boolean accepts(List<Type> argumentTypes) {
        return argumentTypes.size() == 1 && NativeValues.isOrdered(argumentTypes.getFirst());
    }

    @Override
    public boolean ignoresDuplicates() {
        return true;
    }

    @Override
    public List<Measure> measures(AggregateCall call) {
        return List.of(new HyperLogLogMeasure(call.arguments().getFirst()));
    }

    @Override
    public Block finish(AggregateCall call, List<List<Vector>> states) {
        BytesVector sketches = (BytesVector) states.getFirst().getFirst();
        return ResultBlocks.build(
                BIGINT,
                sketches.size(),
                group -> sketches.isNull(group)
                        ? 0L
                        : HyperLogLog.newInstance(sketches.slice(group)).cardinality());
    }

    private record HyperLogLogMeasure(Expression argument) implements Measure {
        @Override
        public List<Expression> arguments() {
            return List.of(argument);
        }

        @Override
        public List<Type> stateTypes() {
            return List.of(VARBINARY);
        }

        @Override
        public Accumulator newAccumulator() {
            return new HyperLogLogs(argument.type());
        }

        @Override
        public int bytesPerGroup() {
            return GroupSketches.BYTES_PER_GROUP;
        }

        @Override
        public long maxObjectBytes(int groupCount, List<Vector> values) {
            return SKETCH.maxObjectBytes(groupCount, values.getFirst());
        }
    }

    private static final class HyperLogLogs implements Accumulator {
        private final Type type;
        private final MethodHandle hash;
        private final GroupSketches<HyperLogLog> sketches = new GroupSketches<>(SKETCH);

        HyperLogLogs(Type type) {
            this.type = type;
            hash = OPERATORS.getXxHash64Operator(type, simpleConvention(FAIL_ON_NULL, VALUE_BLOCK_POSITION_NOT_NULL));
        }

        @Override
        public void add(Groups groups, List<Vector> arguments) {
            sketches.expect(groups);
            Vector values = arguments.getFirst();
            int[] ids = groups.ids();
            if (values instanceof DictionaryVector encoded
                    && encoded.dictionary().size() <= encoded.size()) {
                long[] hashes = hashes(encoded.dictionary().values());
                for (int row = 0; row < groups.rows(); row++) {
                    if (!encoded.isNull(row)) {
                        sketches.get(ids[row]).addHash(hashes[encoded.ids()[row]]);
                    }
                }
                return;
            }
            Vector flat = Vectors.flatten(values);
            long[] hashes = hashes(flat);
            for (int row = 0; row < groups.rows(); row++) {
                if (!flat.isNull(row)) {
                    sketches.get(ids[row]).addHash(hashes[row]);
                }
            }
        }

        @Override
        public void merge(Groups groups, List<Vector> state) {
            sketches.merge(groups, state.getFirst());
        }

        @Override
        public List<Vector> state(int groupCount) {
            return List.of(sketches.serialize(groupCount));
        }

        @Override
        public long retainedBytes() {
            return sketches.retainedBytes();
        }

        /** The hash of a null is arbitrary. */
        private long[] hashes(Vector values) {
            long[] hashes = new long[values.size()];
            // For bigints and strings this is what the operator does, without a call through a handle for each row.
            if (type.equals(BIGINT) && values instanceof LongVector longs) {
                for (int row = 0; row < hashes.length; row++) {
                    hashes[row] = XxHash64.hash(longs.values()[row]);
                }
            } else if (values instanceof BytesVector bytes) {
                Slice data = Slices.wrappedBuffer(bytes.data());
                for (int row = 0; row < hashes.length; row++) {
                    hashes[row] =
                            bytes.isNull(row) ? 0 : XxHash64.hash(data, bytes.starts()[row], bytes.lengths()[row]);
                }
            } else {
                hashWithOperator(Vectors.toBlock(values, type), hashes);
            }
            return hashes;
        }

        private void hashWithOperator(Block block, long[] hashes) {
            ValueBlock values = block.getUnderlyingValueBlock();
            try {
                for (int row = 0; row < hashes.length; row++) {
                    int position = block.getUnderlyingValuePosition(row);
                    hashes[row] = values.isNull(position) ? 0 : (long) hash.invokeExact(values, position);
                }
            } catch (Throwable e) {
                Throwables.throwIfUnchecked(e);
                throw new IllegalStateException(e);
            }
        }
    }
}
