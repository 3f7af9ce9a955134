package io.serac.expression.value;

import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;

/** The digits and limits of integer and decimal types. */
public final class Numbers {
    private Numbers() {}

    /** The largest value of an integer type. */
    public static long limit(Type type) {
        return (long) type.getRange().orElseThrow().getMax();
    }

    /** The digits after the point. */
    public static int scale(Type type) {
        return type instanceof DecimalType decimal ? decimal.getScale() : 0;
    }

    /** Whether ordinary values of the type, from 10 on, outgrow a long. The engine computes those faster. */
    public static boolean isUsuallyWide(Type type) {
        return scale(type) >= Decimals.MAX_SHORT_PRECISION
                && ((DecimalType) type).getPrecision() > Decimals.MAX_SHORT_PRECISION;
    }

    /** The digits before the point. */
    public static int wholeDigits(Type type) {
        return type instanceof DecimalType decimal
                ? decimal.getPrecision() - decimal.getScale()
                : Long.toString(limit(type)).length();
    }

    /** The unscaled value of a native integer or decimal. */
    public static Int128 widen(Object value) {
        return value instanceof Int128 wide ? wide : Int128.valueOf((long) value);
    }

    /**
     * The native value of an integer or decimal type.
     *
     * @throws ArithmeticException if the type cannot hold it
     */
    public static Object narrow(Type type, Int128 unscaled) {
        if (!(type instanceof DecimalType decimal)) {
            return narrow(unscaled.toLongExact(), limit(type));
        }
        if (Decimals.overflows(unscaled, decimal.getPrecision())) {
            throw new ArithmeticException("out of range");
        }
        return decimal.isShort() ? (Object) unscaled.toLongExact() : unscaled;
    }

    /** @throws ArithmeticException if the integer type with this {@link #limit} cannot hold the value */
    public static long narrow(long value, long limit) {
        if (value > limit || value < ~limit) {
            throw new ArithmeticException("out of range");
        }
        return value;
    }
}
