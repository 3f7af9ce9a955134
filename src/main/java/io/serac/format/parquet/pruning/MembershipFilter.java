package io.serac.format.parquet.pruning;

import io.airlift.slice.SizeOf;
import io.airlift.slice.Slice;
import io.airlift.slice.XxHash64;
import it.unimi.dsi.fastutil.HashCommon;

/** A Bloom filter of one page's values, with about 2% false positives. A value's bits lie in one word, so it is quick to build. */
final class MembershipFilter {
    static final int BITS_PER_VALUE = 10;

    private final long[] words;

    MembershipFilter(int valueCount) {
        words = new long[Math.toIntExact((long) valueCount * BITS_PER_VALUE / Long.SIZE + 1)];
    }

    static long hash(long value) {
        return HashCommon.murmurHash3(value);
    }

    static long hash(Slice value) {
        return XxHash64.hash(value);
    }

    void add(long hash) {
        words[word(hash)] |= bits(hash);
    }

    boolean mayContainAny(long[] hashes) {
        for (long hash : hashes) {
            if ((bits(hash) & ~words[word(hash)]) == 0) {
                return true;
            }
        }
        return false;
    }

    private int word(long hash) {
        return (int) ((hash >>> Integer.SIZE) * words.length >>> Integer.SIZE);
    }

    private static long bits(long hash) {
        return 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12) | 1L << (hash >>> 18) | 1L << (hash >>> 24);
    }

    long retainedBytes() {
        return SizeOf.sizeOf(words);
    }
}
