package io.serac.aggregate.state;

import java.util.Arrays;

/** Grows arrays that have one element per group, by doubling. */
public final class GroupArrays {
    // Enough for the headers and padding of all arrays of one accumulator.
    private static final long HEADER_BYTES = 256;

    private GroupArrays() {}

    public static long[] atLeast(long[] array, int size) {
        return array.length >= size ? array : Arrays.copyOf(array, capacity(array.length, size));
    }

    public static int[] atLeast(int[] array, int size) {
        return array.length >= size ? array : Arrays.copyOf(array, capacity(array.length, size));
    }

    public static double[] atLeast(double[] array, int size) {
        return array.length >= size ? array : Arrays.copyOf(array, capacity(array.length, size));
    }

    public static boolean[] atLeast(boolean[] array, int size) {
        return array.length >= size ? array : Arrays.copyOf(array, capacity(array.length, size));
    }

    /** The length to which an array grows that is too short. */
    static int capacity(int length, int size) {
        return Math.max(size, length * 2);
    }

    static long maxBytes(int groupCount, int bytesPerGroup) {
        return HEADER_BYTES + 2L * groupCount * bytesPerGroup;
    }
}
