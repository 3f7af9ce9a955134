package io.serac.expression.function.math;

import io.serac.expression.formula.Formula;
import io.serac.expression.formula.Primitive;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.NativeValues;
import io.serac.expression.value.Numbers;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Int128Math;
import io.trino.spi.type.Type;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** {@code floor} and {@code ceiling}. */
public final class FloorAndCeiling implements ScalarFunction {
    @Override
    public Set<String> names() {
        return Set.of("floor", "ceil", "ceiling");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        Type type = call.type();
        if (!NativeValues.isNumber(type) || Numbers.isUsuallyWide(call.argumentType(0))) {
            return null;
        }
        boolean down = call.name().equals("floor");
        if (NativeValues.isFloatingPoint(type)) {
            DoubleUnaryOperator function = down ? Math::floor : Math::ceil;
            Primitive primitive = down ? Primitive.DOUBLE_FLOOR : Primitive.DOUBLE_CEILING;
            return Implementation.infallible(
                            row -> NativeValues.fromDouble(type, function.applyAsDouble(NativeValues.toDouble(row[0]))))
                    .increasing()
                    .formula((arguments, _) -> NumberFormulas.fromDouble(
                            type,
                            NumberFormulas.toDouble(type, arguments.getFirst()).apply(primitive)))
                    .build();
        }
        int scale = Numbers.scale(call.argumentType(0));
        return Implementation.infallible(row -> Numbers.narrow(type, whole(Numbers.widen(row[0]), scale, down)))
                .increasing()
                .formula((arguments, _) -> formula(arguments.getFirst(), Decimals.longTenToNth(scale), down))
                .build();
    }

    private static Int128 whole(Int128 value, int scale, boolean down) {
        Int128 truncated = Int128Math.rescaleTruncate(value, -scale);
        if (value.isNegative() != down || Int128Math.rescale(truncated, scale).equals(value)) {
            return truncated;
        }
        return Int128Math.subtract(truncated, Int128.valueOf(down ? 1 : -1));
    }

    private static Formula formula(Formula value, long unit, boolean down) {
        return (down || unit == 1 ? value : value.apply(Primitive.ADD_EXACT, unit - 1)).floorDivide(unit);
    }
}
