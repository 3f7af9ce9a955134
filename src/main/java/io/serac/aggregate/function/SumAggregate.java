package io.serac.aggregate.function;

import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
import static io.trino.spi.type.DoubleType.DOUBLE;

import io.serac.aggregate.state.ExactSum;
import io.serac.aggregate.state.FloatingSum;
import io.serac.aggregate.state.Measure;
import io.serac.aggregate.state.SumMeasure;
import io.serac.expression.value.NativeValues;
import io.serac.plan.AggregateCall;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;
import java.math.BigInteger;
import java.util.List;

/** {@code sum(x)}. An exact sum fails only if its result is out of range, whatever the order of the rows. */
final class SumAggregate implements AggregateDefinition {
    @Override
    public List<String> names() {
        return List.of("sum");
    }

    @Override
    public boolean accepts(List<Type> argumentTypes) {
        return argumentTypes.size() == 1 && SumMeasure.accepts(argumentTypes.getFirst());
    }

    @Override
    public List<Measure> measures(AggregateCall call) {
        return List.of(new SumMeasure(call.arguments().getFirst()));
    }

    @Override
    public Block finish(AggregateCall call, List<List<Vector>> states) {
        Type type = call.type();
        List<Vector> sums = states.getFirst();
        if (NativeValues.isFloatingPoint(type)) {
            return ResultBlocks.buildWhereNotNull(
                    type, sums, group -> NativeValues.fromDouble(type, FloatingSum.total(sums, group)));
        }
        if (sums.size() == 1) {
            return Vectors.toBlock(sums.getFirst(), type);
        }
        return ResultBlocks.buildWhereNotNull(type, sums, group -> checked(type, ExactSum.total(sums, group)));
    }

    @Override
    public boolean mergesWithItself(AggregateCall call) {
        return call.type().equals(DOUBLE);
    }

    private static Object checked(Type type, BigInteger total) {
        if (type instanceof DecimalType) {
            if (total.abs().compareTo(Decimals.MAX_UNSCALED_DECIMAL.toBigInteger()) > 0) {
                throw new TrinoException(NUMERIC_VALUE_OUT_OF_RANGE, "Decimal overflow");
            }
            return Int128.valueOf(total);
        }
        if (total.bitLength() >= Long.SIZE) {
            throw new TrinoException(NUMERIC_VALUE_OUT_OF_RANGE, "bigint addition overflow: the sum is " + total);
        }
        return total.longValue();
    }
}
