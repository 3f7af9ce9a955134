package io.serac.expression.function.math;

import static io.trino.spi.type.RealType.REAL;

import io.serac.expression.formula.Formula;
import io.serac.expression.formula.Primitive;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.RangeMapping;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.NativeValues;
import io.serac.expression.value.Numbers;
import io.serac.type.ValueRange;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Type;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code abs}. */
public final class AbsoluteValue implements ScalarFunction {
    @Override
    public Set<String> names() {
        return Set.of("abs");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        Type type = call.type();
        if (!NativeValues.isNumber(type) || Numbers.isUsuallyWide(type)) {
            return null;
        }
        Comparator<Object> order = NativeValues.order(type);
        Object zero = NativeValues.fromLong(type, 0);
        Implementation.RowCode negate = Negation.rowCode(type);
        Implementation.RowCode row = NativeValues.isFloatingPoint(type)
                ? values -> NativeValues.fromDouble(type, Math.abs(NativeValues.toDouble(values[0])))
                : values -> order.compare(values[0], zero) < 0 ? negate.apply(values) : values[0];
        RangeMapping ends = RangeMapping.monotonic(row, _ -> false);
        return Implementation.fallibleIf(NativeValues.isInteger(type), row)
                .range(arguments -> {
                    ValueRange range = ends.apply(arguments);
                    Object high = range.low() == null || range.high() == null
                            ? null
                            : Collections.max(List.of(range.low(), range.high()), order);
                    return new ValueRange(zero, high, false, true, range.mayBeNaN());
                })
                .formula((arguments, _) -> formula(type, arguments.getFirst()))
                .build();
    }

    private static Formula formula(Type type, Formula value) {
        if (NativeValues.isFloatingPoint(type)) {
            return value.apply(Primitive.AND, type.equals(REAL) ? Integer.MAX_VALUE : Long.MAX_VALUE);
        }
        Formula result = value.apply(Primitive.ABS_EXACT);
        return type instanceof DecimalType ? result : NumberFormulas.narrow(type, result);
    }
}
