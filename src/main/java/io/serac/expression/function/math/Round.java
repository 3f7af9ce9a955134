package io.serac.expression.function.math;

import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;

import io.serac.expression.formula.Formula;
import io.serac.expression.formula.Primitive;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.NativeValues;
import io.serac.expression.value.Numbers;
import io.trino.spi.TrinoException;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Int128Math;
import io.trino.spi.type.Type;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code round}, half away from zero, to a constant number of digits. */
public final class Round implements ScalarFunction {
    @Override
    public Set<String> names() {
        return Set.of("round");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        Type type = call.type();
        Long digits = call.arity() == 1 ? Long.valueOf(0) : call.constantInteger(1);
        if (!NativeValues.isNumber(type)
                || Numbers.isUsuallyWide(call.argumentType(0))
                || digits == null
                || Math.abs(digits.doubleValue()) > NumberFormulas.MAX_SHIFT) {
            return null;
        }
        return NativeValues.isFloatingPoint(type)
                ? ofFloatingPoint(type, Double.doubleToLongBits(Math.pow(10, digits.doubleValue())))
                : ofExact(call.argumentType(0), type, digits.intValue());
    }

    private static Implementation ofFloatingPoint(Type type, long factor) {
        return Implementation.infallible(row -> {
                    long value = Double.doubleToRawLongBits(NativeValues.toDouble(row[0]));
                    return NativeValues.fromDouble(
                            type, Double.longBitsToDouble(Primitive.DOUBLE_ROUND.apply(value, factor)));
                })
                .increasing()
                .formula((arguments, _) -> NumberFormulas.fromDouble(
                        type,
                        NumberFormulas.toDouble(type, arguments.getFirst()).apply(Primitive.DOUBLE_ROUND, factor)))
                .build();
    }

    private static Implementation ofExact(Type source, Type type, int digits) {
        int dropped = Math.max(Numbers.scale(source) - digits, 0);
        int restored = dropped + Numbers.scale(type) - Numbers.scale(source);
        boolean canFail = dropped > 0 && Numbers.wholeDigits(type) <= Numbers.wholeDigits(source);
        Implementation.FormulaCode formula = (arguments, _) -> {
            Formula rounded = NumberFormulas.shift(arguments.getFirst(), -dropped, true);
            Formula result = NumberFormulas.shift(rounded, restored, true);
            return canFail ? NumberFormulas.narrow(type, result) : result;
        };
        return Implementation.fallibleIf(canFail, row -> {
                    try {
                        Int128 rounded = Int128Math.rescale(Numbers.widen(row[0]), -dropped);
                        return Numbers.narrow(type, Int128Math.rescale(rounded, restored));
                    } catch (ArithmeticException e) {
                        throw new TrinoException(
                                NUMERIC_VALUE_OUT_OF_RANGE,
                                "Rounding %s overflows %s".formatted(NativeValues.format(source, row[0]), type),
                                e);
                    }
                })
                .increasing()
                .formula(dropped > NumberFormulas.MAX_SHIFT ? null : formula)
                .build();
    }
}
