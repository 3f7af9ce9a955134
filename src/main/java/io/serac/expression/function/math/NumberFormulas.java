package io.serac.expression.function.math;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.RealType.REAL;

import io.serac.expression.formula.Formula;
import io.serac.expression.formula.Primitive;
import io.serac.expression.value.Numbers;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Type;

/** Parts that the formulas of number functions share. A long decimal stays in its long form for as long as it fits. */
public final class NumberFormulas {
    /** The largest power of ten that a long holds. */
    static final int MAX_SHIFT = Decimals.MAX_SHORT_PRECISION;

    private NumberFormulas() {}

    public static Formula toDouble(Type floatingPoint, Formula value) {
        return floatingPoint.equals(REAL) ? value.apply(Primitive.REAL_TO_DOUBLE) : value;
    }

    /** Whether a double, given by its {@link Primitive#DOUBLE_ORDER}, is other than NaN. */
    public static Formula isNumber(Formula order) {
        long infinity = Double.doubleToLongBits(Double.POSITIVE_INFINITY);
        return order.plus(infinity).apply(Primitive.UNSIGNED_AT_MOST, 2 * infinity);
    }

    static Formula fromDouble(Type floatingPoint, Formula value) {
        return floatingPoint.equals(REAL) ? value.apply(Primitive.DOUBLE_TO_REAL) : value;
    }

    /** Multiplies by a power of ten, rounding half up if that is below one. */
    static Formula shift(Formula value, int digits, boolean checked) {
        if (digits < 0) {
            return value.apply(Primitive.DIVIDE_HALF_UP, Decimals.longTenToNth(-digits));
        }
        return digits == 0
                ? value
                : value.apply(checked ? Primitive.MULTIPLY_EXACT : Primitive.MULTIPLY, Decimals.longTenToNth(digits));
    }

    /** Throws unless the integer or decimal type holds the value. */
    static Formula narrow(Type type, Formula value) {
        if (type instanceof DecimalType decimal) {
            return decimal.isShort()
                    ? value.apply(Primitive.WITHIN, Decimals.longTenToNth(decimal.getPrecision()) - 1)
                    : value;
        }
        return type.equals(BIGINT) ? value : value.apply(Primitive.WITHIN, Numbers.limit(type));
    }
}
