package io.serac.vector;

import static io.airlift.slice.SizeOf.sizeOf;

import org.jspecify.annotations.Nullable;

/** Values of any type that has a {@link LongEncoding}. The value under a null is arbitrary. */
public record LongVector(long[] values, long @Nullable [] valid, int size) implements Vector {
    /** {@code start}, {@code start + 1} and so on. */
    public static LongVector sequence(long start, int size) {
        long[] values = new long[size];
        for (int i = 0; i < size; i++) {
            values[i] = start + i;
        }
        return new LongVector(values, null, size);
    }

    @Override
    public boolean isNull(int position) {
        return !Validity.isValid(valid, position);
    }

    @Override
    public LongVector gather(int[] positions, int count) {
        return gather(positions, count, new long[count]);
    }

    /** The result's values are in {@code gathered}. */
    public LongVector gather(int[] positions, int count, long[] gathered) {
        for (int i = 0; i < count; i++) {
            gathered[i] = values[positions[i]];
        }
        return new LongVector(gathered, Validity.gather(valid, positions, count), count);
    }

    @Override
    public long retainedBytes() {
        return sizeOf(values) + sizeOf(valid);
    }
}
