package io.serac.vector;

/** Upper bounds on how far from zero longs lie. */
public final class Magnitudes {
    /** The bound that says nothing. It covers {@code Long.MIN_VALUE} too. */
    public static final long UNBOUNDED = Long.MAX_VALUE;

    private Magnitudes() {}

    public static long of(long value) {
        return value == Long.MIN_VALUE ? UNBOUNDED : Math.abs(value);
    }

    /** At most twice too large, which lets the loop use SIMD. The values under nulls count too. */
    public static long of(LongVector vector) {
        long[] values = vector.values();
        int size = vector.size();
        long bits = 0;
        for (int i = 0; i < size; i++) {
            bits |= values[i] ^ (values[i] << 1);
        }
        // The highest bit that is set lies just above the highest one that differs from a value's sign.
        return bits < 0 ? UNBOUNDED : Long.highestOneBit(bits);
    }
}
