package io.serac.aggregate.group;

import static io.airlift.slice.SizeOf.sizeOf;

/** Numbers distinct pairs of small ids, by packing each pair as tightly as the right-hand ids allow. */
final class PairIndex {
    private final LongIndex index = new LongIndex();
    private long[] packed = new long[0];
    private int rightBits;

    int size() {
        return index.size();
    }

    /** Replaces the id of each pair by its left id, and gives its right id. */
    void split(int[] ids, int[] right) {
        long[] pairs = index.keys();
        long mask = (1L << rightBits) - 1;
        for (int position = 0; position < ids.length; position++) {
            long pair = pairs[ids[position]];
            ids[position] = (int) (pair >>> rightBits);
            right[position] = (int) (pair & mask);
        }
    }

    long retainedBytes() {
        return index.retainedBytes() + sizeOf(packed);
    }

    /** Replaces each left id by the id of its pair. Every right id is below {@code rightLimit}. */
    void combine(int[] left, int[] right, int rightLimit, int count) {
        widen(Integer.SIZE - Integer.numberOfLeadingZeros(rightLimit - 1));
        if (packed.length < count) {
            packed = new long[count];
        }
        long[] pairs = packed;
        int shift = rightBits;
        for (int position = 0; position < count; position++) {
            pairs[position] = ((long) left[position] << shift) | right[position];
        }
        index.idsOf(pairs, count, left);
    }

    /** Replaces each left id by the id of its pair. A pair is not found if either id was not. */
    void find(int[] left, int[] right) {
        for (int position = 0; position < left.length; position++) {
            left[position] = (left[position] | right[position]) < 0
                    ? GroupIndex.NOT_FOUND
                    : index.find(((long) left[position] << rightBits) | right[position]);
        }
    }

    private void widen(int bits) {
        if (bits > rightBits) {
            int oldBits = rightBits;
            index.rekey(key -> ((key >>> oldBits) << bits) | (key & ((1L << oldBits) - 1)));
            rightBits = bits;
        }
    }
}
