package io.serac.expression.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Truth values as bytes of 0 or 1, padded with zeros to whole blocks of 64. */
final class ByteFlags {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    /** Multiplying by this gathers the low bits of eight bytes in the top byte. */
    private static final long GATHER = 0x0102_0408_1020_4080L;
    /** Beyond this many hits in a block, visiting every row is cheaper than finding each hit. */
    private static final int SPARSE = 24;

    private ByteFlags() {}

    static byte[] allocate(int size) {
        return new byte[Math.ceilDiv(size, Long.SIZE) * Long.SIZE];
    }

    /** Writes the positions of the flags that are set, and returns their number. */
    static int select(byte[] flags, int size, int[] positions) {
        int count = 0;
        for (int start = 0; start < size; start += Long.SIZE) {
            long hits = 0;
            for (int offset = 0; offset < Long.SIZE; offset += Long.BYTES) {
                hits |= (((long) WORDS.get(flags, start + offset) * GATHER) >>> 56) << offset;
            }
            if (Long.bitCount(hits) > SPARSE) {
                return selectDense(flags, start, size, positions, count);
            }
            for (; hits != 0; hits &= hits - 1) {
                positions[count++] = start + Long.numberOfTrailingZeros(hits);
            }
        }
        return count;
    }

    private static int selectDense(byte[] flags, int from, int to, int[] positions, int selected) {
        int count = selected;
        for (int i = from; i < to; i++) {
            positions[count] = i;
            count += flags[i];
        }
        return count;
    }
}
