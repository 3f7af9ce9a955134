package io.serac.cache;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.Arrays;
import java.util.OptionalLong;

/**
 * When entries that are not in the cache were last asked for. It has a fixed size, so a newer request may overwrite an
 * older one, and it rarely mistakes one key for another. Not thread-safe.
 */
final class RequestHistory {
    private static final int CACHE_BYTES_PER_SLOT = 2048;
    private static final int MIN_SLOTS = 1 << 12;
    private static final int MAX_SLOTS = 1 << 20;
    private static final int TIME_BITS = 44;
    private static final long TIME_MASK = (1L << TIME_BITS) - 1;

    /** Some bits of a key's hash above the time; zero if free. */
    private final long[] slots;

    RequestHistory(long cacheBytes) {
        slots = new long[Integer.highestOneBit(Math.clamp(cacheBytes / CACHE_BYTES_PER_SLOT, MIN_SLOTS, MAX_SLOTS))];
    }

    void record(int keyHash, long time) {
        long mixed = mix(keyHash);
        slots[slot(mixed)] = fingerprint(mixed) | (time & TIME_MASK);
    }

    OptionalLong timeSinceRequest(int keyHash, long now) {
        long mixed = mix(keyHash);
        long slot = slots[slot(mixed)];
        return (slot & ~TIME_MASK) == fingerprint(mixed)
                ? OptionalLong.of((now - slot) & TIME_MASK)
                : OptionalLong.empty();
    }

    void clear() {
        Arrays.fill(slots, 0);
    }

    private static long mix(int keyHash) {
        return HashCommon.murmurHash3((long) keyHash);
    }

    private int slot(long mixed) {
        return (int) mixed & (slots.length - 1);
    }

    private static long fingerprint(long mixed) {
        return (mixed | Long.MIN_VALUE) & ~TIME_MASK;
    }
}
