package io.serac.format.parquet.encoding;

import io.airlift.slice.SizeOf;
import io.trino.spi.block.Bitmap;
import org.jspecify.annotations.Nullable;

/** Which entries of a page have a value, and which of the page's values that is. */
public final class PageValidity {
    private final long[] words;
    // The number of values before each word, and after them the total.
    private final int[] ranks;

    private PageValidity(long[] words) {
        this.words = words;
        this.ranks = new int[words.length + 1];
        for (int word = 0; word < words.length; word++) {
            ranks[word + 1] = ranks[word] + Long.bitCount(words[word]);
        }
    }

    /** Null when every entry has a value. */
    public static @Nullable PageValidity of(HybridRuns definitionLevels, int maxDefinition) {
        if (definitionLevels.repeats(maxDefinition)) {
            return null;
        }
        PageValidity validity = new PageValidity(definitionLevels.toBitmap(maxDefinition));
        return validity.valueCount() == definitionLevels.size() ? null : validity;
    }

    public int valueCount() {
        return ranks[words.length];
    }

    public boolean isPresent(int entry) {
        return bit(words, entry) == 1;
    }

    /** Returns the indexes of the rows' values, and sets a bit in {@code valid}, from {@code at} on, for each. */
    public Rows select(Rows rows, long[] valid, int at) {
        if (rows.offsets() == null) {
            Bitmap.copyBits(words, rows.base(), valid, at, rows.count());
            int first = rank(rows.base());
            int last = rows.base() + rows.count() - 1;
            return Rows.range(first, rank(last) + bit(words, last) - first);
        }
        int[] indexes = new int[rows.count()];
        int count = 0;
        for (int i = 0; i < indexes.length; i++) {
            int row = rows.get(i);
            int bit = bit(words, row);
            valid[(at + i) >>> 6] |= (long) bit << (at + i);
            indexes[count] = rank(row);
            count += bit;
        }
        return Rows.of(0, indexes, 0, count);
    }

    private int rank(int row) {
        return ranks[row >>> 6] + Long.bitCount(words[row >>> 6] & ~(-1L << row));
    }

    /** Moves the {@code count} values at the end of the {@code rows} rows from {@code at} to the valid rows. */
    public static void spread(long[] values, int at, int count, int rows, long[] valid) {
        int source = at + rows - count;
        for (int first = at; first < at + rows; first += Long.SIZE) {
            int size = Math.min(Long.SIZE, at + rows - first);
            long word = Bitmap.getBits(valid, 0, first, size);
            for (long set = word; set != 0; set &= set - 1) {
                values[first + Long.numberOfTrailingZeros(set)] = values[source++];
            }
            for (long unset = ~word & (-1L >>> -size); unset != 0; unset &= unset - 1) {
                values[first + Long.numberOfTrailingZeros(unset)] = 0;
            }
        }
    }

    /** As for longs, with {@code filler} in the rows that have no value. */
    public static void spread(int[] values, int at, int count, int rows, long[] valid, int filler) {
        int source = at + rows - count;
        for (int first = at; first < at + rows; first += Long.SIZE) {
            int size = Math.min(Long.SIZE, at + rows - first);
            long word = Bitmap.getBits(valid, 0, first, size);
            for (long set = word; set != 0; set &= set - 1) {
                values[first + Long.numberOfTrailingZeros(set)] = values[source++];
            }
            for (long unset = ~word & (-1L >>> -size); unset != 0; unset &= unset - 1) {
                values[first + Long.numberOfTrailingZeros(unset)] = filler;
            }
        }
    }

    private static int bit(long[] words, int index) {
        return (int) (words[index >>> 6] >>> index) & 1;
    }

    public long retainedBytes() {
        return SizeOf.sizeOf(words) + SizeOf.sizeOf(ranks);
    }
}
