package io.serac.expression.function.time;

import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;

import io.serac.expression.formula.Primitive;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.RangeMapping;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.NativeValues;
import io.serac.expression.value.Numbers;
import io.trino.spi.TrinoException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A constant interval times an integer, with which charts round a time down to 5 minutes or 6 hours. */
public final class IntervalProduct implements ScalarFunction {
    @Override
    public Set<String> names() {
        return Set.of("$multiply");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        int interval = call.isInteger(0) ? 1 : 0;
        if (!NativeValues.isInterval(call.type())
                || !call.isInteger(1 - interval)
                || !(call.constant(interval) instanceof Long length)) {
            return null;
        }
        long limit = NativeValues.countsMonths(call.type()) ? Integer.MAX_VALUE : Long.MAX_VALUE;
        Implementation.RowCode row = values -> {
            try {
                return Numbers.narrow(Math.multiplyExact((long) values[0], (long) values[1]), limit);
            } catch (ArithmeticException e) {
                throw new TrinoException(
                        NUMERIC_VALUE_OUT_OF_RANGE,
                        "%s multiplication overflow: %s * %s".formatted(call.type(), values[0], values[1]),
                        e);
            }
        };
        return Implementation.fallibleIf(true, row)
                .range(RangeMapping.monotonic(row, _ -> length < 0))
                .formula((arguments, _) -> arguments
                        .getFirst()
                        .apply(Primitive.MULTIPLY_EXACT, arguments.getLast())
                        .apply(Primitive.WITHIN, limit))
                .syntax(operands -> "(" + String.join(" * ", operands) + ")")
                .build();
    }
}
