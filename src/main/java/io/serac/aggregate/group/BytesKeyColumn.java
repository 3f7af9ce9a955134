package io.serac.aggregate.group;

import static io.airlift.slice.SizeOf.sizeOf;

import io.airlift.slice.XxHash64;
import io.serac.vector.BytesVector;
import io.serac.vector.Vector;
import java.util.Arrays;

/** String and binary keys, copied end to end into one buffer and found by open addressing. */
final class BytesKeyColumn extends KeyColumn {
    private byte[] data = new byte[128];
    private int[] offsets = new int[17];
    private int[] hashes = new int[16];
    // Each slot holds a code plus one, or zero when it is free.
    private int[] slots = new int[32];
    private int size;
    private int nullCode = -1;

    @Override
    int size() {
        return size;
    }

    @Override
    Vector values() {
        int[] lengths = new int[size];
        Arrays.setAll(lengths, code -> offsets[code + 1] - offsets[code]);
        return new BytesVector(
                Arrays.copyOf(data, offsets[size]),
                Arrays.copyOf(offsets, size),
                lengths,
                NullMasks.allBut(nullCode, size),
                size);
    }

    @Override
    long indexBytes() {
        return sizeOf(data) + sizeOf(offsets) + sizeOf(hashes) + sizeOf(slots);
    }

    @Override
    int codeOf(Vector flat, int position) {
        BytesVector bytes = (BytesVector) flat;
        if (bytes.isNull(position)) {
            if (nullCode < 0) {
                nullCode = append(data, 0, 0, 0);
            }
            return nullCode;
        }
        int hash = hash(bytes, position);
        int slot = slotOf(bytes, position, hash);
        if (slots[slot] != 0) {
            return slots[slot] - 1;
        }
        int start = bytes.starts()[position];
        int code = append(bytes.data(), start, start + bytes.lengths()[position], hash);
        slots[slot] = code + 1;
        if (size * 2 > slots.length) {
            rehash();
        }
        return code;
    }

    @Override
    int find(Vector flat, int position) {
        BytesVector bytes = (BytesVector) flat;
        return bytes.isNull(position)
                ? GroupIndex.NOT_FOUND
                : slots[slotOf(bytes, position, hash(bytes, position))] - 1;
    }

    private static int hash(BytesVector bytes, int position) {
        return (int) XxHash64.hash(bytes.slice(position));
    }

    /** The slot that holds the value, or the free one where it belongs. */
    private int slotOf(BytesVector bytes, int position, int hash) {
        int start = bytes.starts()[position];
        int end = start + bytes.lengths()[position];
        int slot = hash & (slots.length - 1);
        for (int code = slots[slot] - 1; code >= 0; code = slots[slot] - 1) {
            if (hashes[code] == hash
                    && Arrays.equals(data, offsets[code], offsets[code + 1], bytes.data(), start, end)) {
                break;
            }
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private int append(byte[] source, int start, int end, int hash) {
        if (size == hashes.length) {
            hashes = Arrays.copyOf(hashes, size * 2);
            offsets = Arrays.copyOf(offsets, size * 2 + 1);
        }
        int used = Math.addExact(offsets[size], end - start);
        if (used > data.length) {
            data = Arrays.copyOf(data, Math.max(used, data.length + data.length / 2));
        }
        System.arraycopy(source, start, data, offsets[size], end - start);
        offsets[size + 1] = used;
        hashes[size] = hash;
        return size++;
    }

    private void rehash() {
        slots = new int[slots.length * 2];
        for (int code = 0; code < size; code++) {
            if (code != nullCode) {
                int slot = hashes[code] & (slots.length - 1);
                while (slots[slot] != 0) {
                    slot = (slot + 1) & (slots.length - 1);
                }
                slots[slot] = code + 1;
            }
        }
    }
}
