package io.serac.expression.function.math;

import static io.trino.spi.StandardErrorCode.INVALID_CAST_ARGUMENT;
import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;

import com.google.common.math.DoubleMath;
import io.serac.expression.formula.Formula;
import io.serac.expression.formula.Primitive;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.NativeValues;
import io.serac.expression.value.Numbers;
import io.trino.spi.TrinoException;
import io.trino.spi.type.DecimalConversions;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Int128Math;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.math.RoundingMode;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Casts between numbers, other than from floating point to decimal. */
public final class NumberCast implements ScalarFunction {
    /** Up to this the engine converts a decimal by one division, and beyond it through its digits. */
    private static final long MAX_EXACT_DOUBLE = 1L << 53;

    @Override
    public Set<String> names() {
        return Set.of("$cast");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        Type source = call.argumentType(0);
        Type target = call.type();
        if (!NativeValues.isNumber(source)
                || !NativeValues.isNumber(target)
                || (NativeValues.isFloatingPoint(source) && target instanceof DecimalType)) {
            return null;
        }
        boolean hasFormula = Math.max(Numbers.scale(source), Numbers.scale(target)) <= NumberFormulas.MAX_SHIFT
                && !(target.equals(REAL) && source.getJavaType() == Int128.class);
        UnaryOperator<Object> function = function(source, target);
        return Implementation.fallibleIf(canFail(source, target), row -> function.apply(row[0]))
                .increasing()
                .formula(hasFormula ? (arguments, _) -> formula(source, target, arguments.getFirst()) : null)
                .build();
    }

    private static boolean canFail(Type source, Type target) {
        if (NativeValues.isFloatingPoint(target) || NativeValues.isFloatingPoint(source)) {
            return !NativeValues.isFloatingPoint(target);
        }
        if (NativeValues.isInteger(source) && NativeValues.isInteger(target)) {
            return Numbers.limit(source) > Numbers.limit(target);
        }
        // Rounding can carry into one more digit, and an integer type holds only some values of its last digit.
        int carry = Numbers.scale(source) > Numbers.scale(target) ? 1 : 0;
        int room = Numbers.wholeDigits(target) - (NativeValues.isInteger(target) ? 1 : 0);
        return Numbers.wholeDigits(source) + carry > room;
    }

    private static UnaryOperator<Object> function(Type source, Type target) {
        if (!NativeValues.isFloatingPoint(target)) {
            return value -> toExact(source, value, target);
        }
        if (NativeValues.isFloatingPoint(source)) {
            return value -> NativeValues.fromDouble(target, NativeValues.toDouble(value));
        }
        return target.equals(DOUBLE) ? value -> toDouble(source, value) : value -> toReal(source, value);
    }

    private static double toDouble(Type source, Object value) {
        if (value instanceof Int128 wide) {
            return DecimalConversions.longDecimalToDouble(wide, Numbers.scale(source));
        }
        return source instanceof DecimalType decimal
                ? DecimalConversions.shortDecimalToDouble((long) value, Decimals.longTenToNth(decimal.getScale()))
                : (double) (long) value;
    }

    private static long toReal(Type source, Object value) {
        if (value instanceof Int128 wide) {
            return DecimalConversions.longDecimalToReal(wide, Numbers.scale(source));
        }
        return source instanceof DecimalType decimal
                ? DecimalConversions.shortDecimalToReal((long) value, Decimals.longTenToNth(decimal.getScale()))
                : Primitive.LONG_TO_REAL.apply((long) value, 0);
    }

    private static Object toExact(Type source, Object value, Type target) {
        try {
            Int128 unscaled = NativeValues.isFloatingPoint(source)
                    ? Int128.valueOf(DoubleMath.roundToLong(NativeValues.toDouble(value), RoundingMode.HALF_UP))
                    : Int128Math.rescale(Numbers.widen(value), Numbers.scale(target) - Numbers.scale(source));
            return Numbers.narrow(target, unscaled);
        } catch (ArithmeticException e) {
            throw new TrinoException(
                    TypeUtils.isFloatingPointNaN(source, value) ? INVALID_CAST_ARGUMENT : NUMERIC_VALUE_OUT_OF_RANGE,
                    "Cannot cast %s '%s' to %s".formatted(source, NativeValues.format(source, value), target),
                    e);
        }
    }

    private static Formula formula(Type source, Type target, Formula value) {
        if (NativeValues.isFloatingPoint(source)) {
            Formula number = NumberFormulas.toDouble(source, value);
            return NativeValues.isFloatingPoint(target)
                    ? NumberFormulas.fromDouble(target, number)
                    : NumberFormulas.narrow(target, number.apply(Primitive.DOUBLE_TO_LONG));
        }
        if (NativeValues.isFloatingPoint(target)) {
            return toFloatingPoint(source, target, value);
        }
        boolean canFail = canFail(source, target);
        boolean checked = canFail || target.getJavaType() == Int128.class;
        Formula result = NumberFormulas.shift(value, Numbers.scale(target) - Numbers.scale(source), checked);
        return canFail ? NumberFormulas.narrow(target, result) : result;
    }

    private static Formula toFloatingPoint(Type source, Type target, Formula value) {
        if (!(source instanceof DecimalType decimal)) {
            return value.apply(target.equals(REAL) ? Primitive.LONG_TO_REAL : Primitive.LONG_TO_DOUBLE);
        }
        Formula exact = target.equals(DOUBLE) && decimal.getPrecision() > 15
                ? value.apply(Primitive.WITHIN, MAX_EXACT_DOUBLE)
                : value;
        long divisor = Double.doubleToLongBits((double) Decimals.longTenToNth(decimal.getScale()));
        return NumberFormulas.fromDouble(
                target, exact.apply(Primitive.LONG_TO_DOUBLE).apply(Primitive.DOUBLE_DIVIDE, divisor));
    }
}
