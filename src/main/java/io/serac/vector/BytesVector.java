package io.serac.vector;

import static io.airlift.slice.SizeOf.sizeOf;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import org.jspecify.annotations.Nullable;

/** Varchar or varbinary values that point into a shared buffer, usually a page. A null has length zero. */
public record BytesVector(byte[] data, int[] starts, int[] lengths, long @Nullable [] valid, int size)
        implements Vector {
    public Slice slice(int position) {
        return Slices.wrappedBuffer(data, starts[position], lengths[position]);
    }

    /** The sum of the values' lengths. It exceeds the buffer's size where values share their bytes. */
    public long totalLength() {
        long total = 0;
        for (int i = 0; i < size; i++) {
            total += lengths[i];
        }
        return total;
    }

    @Override
    public boolean isNull(int position) {
        return !Validity.isValid(valid, position);
    }

    @Override
    public BytesVector gather(int[] positions, int count) {
        int[] gatheredStarts = new int[count];
        int[] gatheredLengths = new int[count];
        for (int i = 0; i < count; i++) {
            gatheredStarts[i] = starts[positions[i]];
            gatheredLengths[i] = lengths[positions[i]];
        }
        return new BytesVector(data, gatheredStarts, gatheredLengths, Validity.gather(valid, positions, count), count);
    }

    @Override
    public long retainedBytes() {
        return sizeOf(data) + sizeOf(starts) + sizeOf(lengths) + sizeOf(valid);
    }
}
