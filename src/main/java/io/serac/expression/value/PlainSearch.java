package io.serac.expression.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Finds bytes that are not empty, in linear time. It tries eight places at a time for the first and the last byte, and
 * compares the rest only where both fit. Text that is full of near matches goes to Knuth-Morris-Pratt instead.
 */
final class PlainSearch implements TextSearch {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EVERY_BYTE = 0x0101_0101_0101_0101L;
    /** What a comparison that fails costs, in bytes that Knuth-Morris-Pratt would get through meanwhile. */
    private static final int MISS_COST = 4;

    private static final int FREE_MISSES = 8;

    private final byte[] text;
    /** For each prefix of the text, the length of the longest shorter prefix that it ends with. */
    private final int[] borders;

    PlainSearch(byte[] text) {
        this.text = text;
        borders = new int[text.length + 1];
        for (int i = 1; i < text.length; i++) {
            borders[i + 1] = advance(borders[i], text[i]);
        }
    }

    @Override
    public int endOfFirst(byte[] data, int start, int end) {
        int span = text.length - 1;
        long first = (text[0] & 0xFFL) * EVERY_BYTE;
        long last = (text[span] & 0xFFL) * EVERY_BYTE;
        long missCost = MISS_COST + (long) text.length / Long.BYTES;
        long wasted = -FREE_MISSES * missCost;
        int position = start;
        while (position < end - span && position <= data.length - span - Long.BYTES && wasted < position - start) {
            long difference =
                    ((long) WORDS.get(data, position) ^ first) | ((long) WORDS.get(data, position + span) ^ last);
            for (long hits = (difference - EVERY_BYTE) & ~difference & (EVERY_BYTE << 7); hits != 0; hits &= hits - 1) {
                int at = position + (Long.numberOfTrailingZeros(hits) >>> 3);
                if (at < end - span && Arrays.equals(data, at, at + text.length, text, 0, text.length)) {
                    return at + text.length;
                }
                wasted += missCost;
            }
            position += Long.BYTES;
        }
        return position < end - span ? searchByBorders(data, position, end) : -1;
    }

    private int searchByBorders(byte[] data, int start, int end) {
        int matched = 0;
        for (int position = start; position < end; position++) {
            matched = advance(matched, data[position]);
            if (matched == text.length) {
                return position + 1;
            }
        }
        return -1;
    }

    private int advance(int matched, byte next) {
        int length = matched;
        while (text[length] != next) {
            if (length == 0) {
                return 0;
            }
            length = borders[length];
        }
        return length + 1;
    }
}
