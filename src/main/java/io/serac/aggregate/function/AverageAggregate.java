package io.serac.aggregate.function;

import io.serac.aggregate.state.CountMeasure;
import io.serac.aggregate.state.ExactSum;
import io.serac.aggregate.state.FloatingSum;
import io.serac.aggregate.state.Measure;
import io.serac.aggregate.state.SumMeasure;
import io.serac.expression.value.NativeValues;
import io.serac.plan.AggregateCall;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.trino.spi.block.Block;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;

/** {@code avg(x)}, from the measures of {@code sum(x)} and {@code count(x)}. */
final class AverageAggregate implements AggregateDefinition {
    @Override
    public List<String> names() {
        return List.of("avg");
    }

    @Override
    public boolean accepts(List<Type> argumentTypes) {
        return argumentTypes.size() == 1 && SumMeasure.accepts(argumentTypes.getFirst());
    }

    @Override
    public List<Measure> measures(AggregateCall call) {
        return List.of(new SumMeasure(call.arguments().getFirst()), new CountMeasure(call.arguments()));
    }

    @Override
    public Block finish(AggregateCall call, List<List<Vector>> states) {
        Type type = call.type();
        List<Vector> sums = states.getFirst();
        long[] counts = ((LongVector) states.getLast().getFirst()).values();
        if (NativeValues.isFloatingPoint(call.argumentTypes().getFirst())) {
            return ResultBlocks.buildWhereNotNull(
                    type, sums, group -> NativeValues.fromDouble(type, FloatingSum.total(sums, group) / counts[group]));
        }
        return ResultBlocks.buildWhereNotNull(
                type, sums, group -> exactAverage(type, ExactSum.total(sums, group), counts[group]));
    }

    private static Object exactAverage(Type type, BigInteger total, long count) {
        if (type instanceof DecimalType decimal) {
            BigInteger average = new BigDecimal(total)
                    .divide(BigDecimal.valueOf(count), 0, RoundingMode.HALF_UP)
                    .toBigInteger();
            return decimal.isShort() ? average.longValueExact() : Int128.valueOf(average);
        }
        return total.doubleValue() / count;
    }
}
