package io.serac.aggregate.group;

import static io.airlift.slice.SizeOf.sizeOf;

import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.function.LongUnaryOperator;

/**
 * Numbers distinct longs from zero, in order of first appearance. It indexes an array directly while the keys lie close
 * together, and hashes otherwise.
 */
public final class LongIndex {
    private static final int MIN_DIRECT_SPAN = 256;
    private static final int MAX_DIRECT_SPAN = 1 << 21;
    // Clearing a direct table must stay cheap beside the lookups that it serves.
    private static final int DIRECT_SLOTS_PER_LOOKUP = 32;
    // A first batch of this many keys is taken to show the range of all.
    private static final int LARGE_BATCH = 1 << 16;
    private static final long DENSE_SLOTS_PER_KEY = 8;
    private static final int MAX_DENSE_SPAN = 1 << 28;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private long[] keys = new long[16];
    private int size;
    private int nullId = -1;
    private long lookups;

    // Each slot holds an id plus one, or zero when it is free.
    private int[] slots = new int[0];
    private boolean direct = true;
    private long base;
    private int hashShift;

    public int size() {
        return size;
    }

    /** The id of null, or -1 when it has none. */
    int nullId() {
        return nullId;
    }

    /** The keys by id; the array may be longer than {@link #size}. */
    public long[] keys() {
        return keys;
    }

    long retainedBytes() {
        return sizeOf(keys) + sizeOf(slots);
    }

    int idOfNull() {
        if (nullId < 0) {
            nullId = append(0);
        }
        return nullId;
    }

    int idOf(long key) {
        lookups++;
        return findOrAdd(key);
    }

    public void idsOf(long[] input, int count, int[] ids) {
        lookups += count;
        if (size == 0 && count >= LARGE_BATCH) {
            coverIfDense(input, count);
        }
        int position = 0;
        while (position < count) {
            position = direct ? probeDirect(input, position, count, ids) : probeHashed(input, position, count, ids);
            if (position < count) {
                ids[position] = findOrAdd(input[position]);
                position++;
            }
        }
    }

    /** The key's id, or {@link GroupIndex#NOT_FOUND}. It changes nothing, so threads may share a finished index. */
    int find(long key) {
        int slot = direct ? directSlot(key) : hashedSlot(key);
        return slot < 0 ? GroupIndex.NOT_FOUND : slots[slot] - 1;
    }

    void findAll(long[] input, int[] ids) {
        for (int position = 0; position < ids.length; position++) {
            ids[position] = find(input[position]);
        }
    }

    /** Replaces every key and keeps its id. The mapping must be one to one. */
    void rekey(LongUnaryOperator mapping) {
        for (int id = 0; id < size; id++) {
            keys[id] = mapping.applyAsLong(keys[id]);
        }
        if (size > 0) {
            rebuild();
        }
    }

    private void coverIfDense(long[] input, int count) {
        LongSummaryStatistics extremes = Arrays.stream(input, 0, count).summaryStatistics();
        long span = extremes.getMax() - extremes.getMin();
        if (span >= 0 && span < Math.min(count * DENSE_SLOTS_PER_KEY, MAX_DENSE_SPAN)) {
            base = extremes.getMin();
            slots = new int[(int) span + 1];
        }
    }

    // The two probe loops stop at the first key that they do not find at once, and so stay free of calls.
    private int probeDirect(long[] input, int from, int count, int[] ids) {
        int[] table = slots;
        long first = base;
        for (int position = from; position < count; position++) {
            long offset = input[position] - first;
            if (offset < 0 || offset >= table.length || table[(int) offset] == 0) {
                return position;
            }
            ids[position] = table[(int) offset] - 1;
        }
        return count;
    }

    private int probeHashed(long[] input, int from, int count, int[] ids) {
        for (int position = from; position < count; position++) {
            int id = slots[hashedSlot(input[position])] - 1;
            if (id < 0) {
                return position;
            }
            ids[position] = id;
        }
        return count;
    }

    private int findOrAdd(long key) {
        int slot = direct ? directSlot(key) : hashedSlot(key);
        if (slot >= 0 && slots[slot] != 0) {
            return slots[slot] - 1;
        }
        int id = append(key);
        if (slot < 0 || (!direct && size * 2 > slots.length)) {
            rebuild();
        } else {
            slots[slot] = id + 1;
        }
        return id;
    }

    private int directSlot(long key) {
        long offset = key - base;
        return offset >= 0 && offset < slots.length ? (int) offset : -1;
    }

    private int hashedSlot(long key) {
        int slot = (int) (((key ^ (key >>> 32)) * GOLDEN_RATIO) >>> hashShift);
        while (slots[slot] != 0 && keys[slots[slot] - 1] != key) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private int append(long key) {
        if (size == keys.length) {
            keys = Arrays.copyOf(keys, size * 2);
        }
        keys[size] = key;
        return size++;
    }

    private void rebuild() {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int id = 0; id < size; id++) {
            if (id != nullId) {
                min = Math.min(min, keys[id]);
                max = Math.max(max, keys[id]);
            }
        }
        long span = max - min;
        long limit = Math.clamp(lookups * DIRECT_SLOTS_PER_LOOKUP, MIN_DIRECT_SPAN, MAX_DIRECT_SPAN);
        direct = span >= 0 && span < limit / 2;
        if (direct) {
            // Room on both sides lets the span grow by half before the next rebuild. Offsets wrap around like the base.
            int margin = (int) span / 2 + 16;
            base = min - margin;
            slots = new int[(int) span + 2 * margin];
        } else {
            // Small tables are kept very sparse, because a collision costs a mispredicted branch on every row.
            slots = new int[Integer.highestOneBit(size) * (size < 1024 ? 32 : 4)];
            hashShift = Long.numberOfLeadingZeros(slots.length) + 1;
        }
        for (int id = 0; id < size; id++) {
            if (id != nullId) {
                slots[direct ? directSlot(keys[id]) : hashedSlot(keys[id])] = id + 1;
            }
        }
    }
}
