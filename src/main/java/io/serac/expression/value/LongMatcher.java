package io.serac.expression.value;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Picks the longs that lie in a set of intervals, by the structure that suits the set. */
@FunctionalInterface
interface LongMatcher {
    /** A bitmap this long fits the processor's second cache, and is quick to fill. */
    long SMALL_BITMAP_BITS = 1 << 20;

    long MAX_BITMAP_BITS = 1 << 28;
    long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;

    int select(long[] keys, int size, int[] positions);

    /** The intervals are closed, ascending and apart. */
    static LongMatcher of(long[] lows, long[] highs) {
        int count = lows.length;
        if (count == 0 || lows[0] != Long.MIN_VALUE || highs[count - 1] != Long.MAX_VALUE) {
            return of(lows, highs, 0);
        }
        // NOT IN: the gaps are the small set.
        long[] gapLows =
                IntStream.range(1, count).mapToLong(i -> highs[i - 1] + 1).toArray();
        long[] gapHighs = IntStream.range(1, count).mapToLong(i -> lows[i] - 1).toArray();
        return of(gapLows, gapHighs, 1);
    }

    private static LongMatcher of(long[] lows, long[] highs, int negate) {
        if (lows.length == 0) {
            return search(lows, highs, negate);
        }
        long span = highs[highs.length - 1] - lows[0];
        if (lows.length == 1) {
            // The test needs a span below 2^63. If this one is not, that of the rest is, counted around the ends.
            return span >= 0 ? interval(lows[0], span, negate) : interval(highs[0] + 1, -span - 2, negate ^ 1);
        }
        if (span >= 0 && span < Math.clamp(256L * lows.length, SMALL_BITMAP_BITS, MAX_BITMAP_BITS)) {
            return bitmap(lows, highs, (int) span, negate);
        }
        long[] points = points(lows, highs);
        return points.length > 0 ? hash(points, negate) : search(lows, highs, negate);
    }

    /** Two passes, because the JIT turns the first into SIMD, and the second skips quickly over rows that fail. */
    private static LongMatcher interval(long low, long span, int negate) {
        return (keys, size, positions) -> {
            byte[] flags = ByteFlags.allocate(size);
            flagInterval(keys, size, low, span, negate ^ 1, flags);
            return ByteFlags.select(flags, size, positions);
        };
    }

    private static void flagInterval(long[] keys, int size, long low, long span, long inside, byte[] flags) {
        for (int i = 0; i < size; i++) {
            long offset = keys[i] - low;
            flags[i] = (byte) (((offset | (span - offset)) >>> 63) ^ inside);
        }
    }

    private static LongMatcher bitmap(long[] lows, long[] highs, int span, int negate) {
        long low = lows[0];
        BitSet bits = new BitSet(span + 1);
        for (int i = 0; i < lows.length; i++) {
            bits.set((int) (lows[i] - low), (int) (highs[i] - low) + 1);
        }
        long[] words = bits.toLongArray();
        return (keys, size, positions) -> {
            int count = 0;
            for (int i = 0; i < size; i++) {
                long offset = keys[i] - low;
                int inside = (int) ~((offset | (span - offset)) >> 63);
                int bit = (int) offset & inside;
                positions[count] = i;
                count += ((int) (words[bit >>> 6] >>> bit) & inside & 1) ^ negate;
            }
            return count;
        };
    }

    /** Every value of the intervals, or none if they are many more than the intervals. */
    private static long[] points(long[] lows, long[] highs) {
        long room = 4L * lows.length;
        for (int i = 0; i < lows.length; i++) {
            long span = highs[i] - lows[i];
            if (span < 0 || span >= room) {
                return new long[0];
            }
            room -= span + 1;
        }
        return IntStream.range(0, lows.length)
                .boxed()
                .flatMapToLong(i -> LongStream.rangeClosed(lows[i], highs[i]))
                .toArray();
    }

    /** Open addressing, at most a quarter full. The first point marks free slots, and so is tested apart. */
    private static LongMatcher hash(long[] points, int negate) {
        long free = points[0];
        long[] table = new long[Integer.highestOneBit(points.length) << 3];
        int mask = table.length - 1;
        int shift = Long.numberOfLeadingZeros(mask);
        Arrays.fill(table, free);
        for (long point : points) {
            int slot = (int) ((point * GOLDEN_RATIO) >>> shift);
            while (table[slot] != free) {
                slot = (slot + 1) & mask;
            }
            table[slot] = point;
        }
        return (keys, size, positions) -> {
            int count = 0;
            for (int i = 0; i < size; i++) {
                long key = keys[i];
                int slot = (int) ((key * GOLDEN_RATIO) >>> shift);
                while (table[slot] != free && table[slot] != key) {
                    slot = (slot + 1) & mask;
                }
                positions[count] = i;
                count += (table[slot] == key || key == free ? 1 : 0) ^ negate;
            }
            return count;
        };
    }

    private static LongMatcher search(long[] lows, long[] highs, int negate) {
        return (keys, size, positions) -> {
            int count = 0;
            for (int i = 0; i < size; i++) {
                int index = Arrays.binarySearch(highs, keys[i]);
                int reaching = index < 0 ? ~index : index;
                positions[count] = i;
                count += (reaching < lows.length && lows[reaching] <= keys[i] ? 1 : 0) ^ negate;
            }
            return count;
        };
    }
}
