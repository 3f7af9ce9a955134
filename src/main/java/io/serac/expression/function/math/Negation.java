package io.serac.expression.function.math;

import static io.serac.expression.formula.Formula.Constant.ZERO;
import static io.trino.spi.type.RealType.REAL;

import io.serac.expression.formula.Formula;
import io.serac.expression.formula.Primitive;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.RangeMapping;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.NativeValues;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Type;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The unary minus. */
public final class Negation implements ScalarFunction {
    @Override
    public Set<String> names() {
        return Set.of("$negate");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        Type type = call.type();
        if (!NativeValues.isNumber(type)) {
            return null;
        }
        Implementation.RowCode row = rowCode(type);
        return Implementation.fallibleIf(NativeValues.isInteger(type), row)
                .range(RangeMapping.monotonic(row, _ -> true))
                .formula((arguments, _) -> formula(type, arguments.getFirst()))
                .syntax(arguments -> "-(" + arguments.getFirst() + ")")
                .build();
    }

    static Implementation.RowCode rowCode(Type type) {
        if (NativeValues.isFloatingPoint(type)) {
            return row -> NativeValues.fromDouble(type, -NativeValues.toDouble(row[0]));
        }
        Implementation.RowCode subtract = Arithmetic.SUBTRACT.rowCode(type, type, type);
        Object zero = NativeValues.fromLong(type, 0);
        return row -> subtract.apply(new Object[] {zero, row[0]});
    }

    private static Formula formula(Type type, Formula value) {
        if (NativeValues.isFloatingPoint(type)) {
            return value.apply(Primitive.XOR, type.equals(REAL) ? Integer.MIN_VALUE : Long.MIN_VALUE);
        }
        Formula result = ZERO.apply(Primitive.SUBTRACT_EXACT, value);
        return type instanceof DecimalType ? result : NumberFormulas.narrow(type, result);
    }
}
