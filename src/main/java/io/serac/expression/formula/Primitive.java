package io.serac.expression.formula;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import com.google.common.math.DoubleMath;
import io.trino.spi.type.Timestamps;
import java.math.RoundingMode;
import java.util.function.LongBinaryOperator;

/**
 * The operations of formulas. Truth is 0 or 1, and floating-point numbers are their bits. An operation whose result a
 * long cannot hold throws {@link ArithmeticException}. Unary operations ignore their second operand. Comparisons are
 * bit arithmetic, so that loops over them have no branch and the JIT turns them into SIMD.
 */
@SuppressWarnings("ImmutableEnumChecker") // The functions capture nothing.
public enum Primitive {
    ADD((a, b) -> a + b),
    SUBTRACT((a, b) -> a - b),
    MULTIPLY((a, b) -> a * b),
    ADD_EXACT(Math::addExact),
    SUBTRACT_EXACT(Math::subtractExact),
    MULTIPLY_EXACT(Math::multiplyExact),
    DIVIDE(Math::divideExact),
    REMAINDER((a, b) -> a % b),
    FLOOR_DIVIDE(Math::floorDiv),
    DIVIDE_HALF_UP(Primitive::divideHalfUp),
    /** The first operand, whose magnitude must not pass the second. */
    WITHIN(Primitive::within),
    MAX(Math::max),
    ABS_EXACT((a, _) -> Math.absExact(a)),
    AND((a, b) -> a & b),
    OR((a, b) -> a | b),
    XOR((a, b) -> a ^ b),
    EQUAL((a, b) -> (~(a ^ b) & ((a ^ b) - 1)) >>> 63),
    LESS((a, b) -> ((a - b) ^ ((a ^ b) & ((a - b) ^ a))) >>> 63),
    UNSIGNED_AT_MOST(Primitive::unsignedAtMost),
    DOUBLE_ADD((a, b) -> doubleToRawLongBits(longBitsToDouble(a) + longBitsToDouble(b))),
    DOUBLE_SUBTRACT((a, b) -> doubleToRawLongBits(longBitsToDouble(a) - longBitsToDouble(b))),
    DOUBLE_MULTIPLY((a, b) -> doubleToRawLongBits(longBitsToDouble(a) * longBitsToDouble(b))),
    DOUBLE_DIVIDE((a, b) -> doubleToRawLongBits(longBitsToDouble(a) / longBitsToDouble(b))),
    DOUBLE_REMAINDER((a, b) -> doubleToRawLongBits(longBitsToDouble(a) % longBitsToDouble(b))),
    DOUBLE_FLOOR((a, _) -> doubleToRawLongBits(Math.floor(longBitsToDouble(a)))),
    DOUBLE_CEILING((a, _) -> doubleToRawLongBits(Math.ceil(longBitsToDouble(a)))),
    /** Rounds to a multiple of one over the second operand. */
    DOUBLE_ROUND((a, b) -> doubleToRawLongBits(round(longBitsToDouble(a), longBitsToDouble(b)))),
    DOUBLE_TO_LONG((a, _) -> DoubleMath.roundToLong(longBitsToDouble(a), RoundingMode.HALF_UP)),
    /** A long that orders as the double does: both zeros are 0, and NaN lies beyond the infinities. */
    DOUBLE_ORDER((a, _) -> ((a & Long.MAX_VALUE) ^ (a >> 63)) - (a >> 63)),
    LONG_TO_DOUBLE((a, _) -> doubleToRawLongBits((double) a)),
    LONG_TO_REAL((a, _) -> Float.floatToRawIntBits((float) a)),
    REAL_TO_DOUBLE((a, _) -> doubleToRawLongBits(Float.intBitsToFloat((int) a))),
    DOUBLE_TO_REAL((a, _) -> Float.floatToRawIntBits((float) longBitsToDouble(a))),
    /** Rounds a time half up to a multiple of the second operand, wrapping at the ends as the engine does. */
    ROUND_TIME((a, b) -> Timestamps.roundDiv(a, b) * b),
    /** Days from microseconds. With the divisor fixed, the JIT multiplies instead. */
    EPOCH_DAY((a, _) -> Math.floorDiv(a, Gregorian.MICROS_PER_DAY)),
    EPOCH_MONTH((a, _) -> Gregorian.epochMonth(a)),
    FIRST_DAY_OF_MONTH((a, _) -> Gregorian.firstDay(a)),
    // The second operand of these is a zone's key.
    ZONE_OFFSET(TimeZones::offset),
    TO_INSTANT(TimeZones::toInstant),
    KEEP_LOCAL_TIME(TimeZones::keepLocalTime),
    LOCAL_DATE(TimeZones::localDate);

    private final LongBinaryOperator function;

    Primitive(LongBinaryOperator function) {
        this.function = function;
    }

    public LongBinaryOperator function() {
        return function;
    }

    public long apply(long left, long right) {
        return function.applyAsLong(left, right);
    }

    public static long unsignedAtMost(long left, long right) {
        return ((~left | right) & ((left ^ right) | ~(right - left))) >>> 63;
    }

    private static long divideHalfUp(long dividend, long divisor) {
        long quotient = Math.divideExact(dividend, divisor);
        long twiceRemainder = Math.abs(dividend - quotient * divisor) << 1;
        long awayFromZero = ((dividend ^ divisor) >> 63) | 1;
        return quotient + (awayFromZero & -unsignedAtMost(Math.abs(divisor), twiceRemainder));
    }

    private static double round(double value, double factor) {
        double scaled = Math.abs(value) * factor;
        if (!Double.isFinite(scaled)) {
            return value;
        }
        // From 2^52 on, every double is whole.
        double magnitude = (scaled < 0x1p52 ? (double) Math.round(scaled) : scaled) / factor;
        return value < 0 ? -magnitude : magnitude;
    }

    private static long within(long value, long limit) {
        if (value > limit || value < -limit) {
            throw new ArithmeticException("out of range");
        }
        return value;
    }
}
