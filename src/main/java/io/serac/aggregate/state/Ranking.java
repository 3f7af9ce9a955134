package io.serac.aggregate.state;

import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;

import io.trino.spi.type.Type;

/**
 * Maps the long form of a value to a rank, a long of which the least wins, so that one loop serves both directions and
 * every type. NaN loses to any number in both directions, as in the engine.
 */
public final class Ranking {
    static final long WORST = Long.MAX_VALUE;

    private final boolean real;
    private final boolean floating;
    // All ones for a maximum: the complement reverses the order.
    private final long direction;

    public Ranking(Type type, boolean maximum) {
        real = type.equals(REAL);
        floating = real || type.equals(DOUBLE);
        direction = maximum ? -1 : 0;
    }

    public long rank(long value) {
        if (!floating) {
            return value ^ direction;
        }
        double number = real ? Float.intBitsToFloat((int) value) : Double.longBitsToDouble(value);
        return Double.isNaN(number) ? WORST : flipNegative(Double.doubleToRawLongBits(number)) ^ direction;
    }

    long value(long rank) {
        if (!floating) {
            return rank ^ direction;
        }
        double number = rank == WORST ? Double.NaN : Double.longBitsToDouble(flipNegative(rank ^ direction));
        return real ? Float.floatToRawIntBits((float) number) : Double.doubleToRawLongBits(number);
    }

    /** Makes a double's bits sort like the double. It is its own inverse. */
    private static long flipNegative(long bits) {
        return bits ^ ((bits >> 63) & Long.MAX_VALUE);
    }
}
