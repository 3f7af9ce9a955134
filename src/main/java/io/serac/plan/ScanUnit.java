package io.serac.plan;

import static com.google.common.base.Preconditions.checkArgument;

import io.serac.manifest.DataFileEntry;
import io.serac.type.ValueRange;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;

/**
 * A byte range of one data file. A row group belongs to the one unit that holds its first byte.
 *
 * @param length for a file's last unit, reaches to {@link #END_OF_FILE}, because the stated size can be too small
 * @param residual the indexes of the scan's conjuncts that the file's metadata does not prove; never modified
 * @param sortRange in a top-N scan, the range of the first sort key in the file
 * @param keyRanges by field id, the file's ranges of the columns that dimensions are looked up by
 */
public record ScanUnit(
        DataFileEntry file,
        long start,
        long length,
        BitSet residual,
        Optional<ValueRange> sortRange,
        Map<Integer, ValueRange> keyRanges) {
    /** An offset past the end of any file, small enough to do arithmetic on. */
    public static final long END_OF_FILE = 1L << 60;

    public ScanUnit {
        checkArgument(start >= 0 && length > 0, "Invalid range of %s bytes at %s", length, start);
    }

    public ScanUnit(DataFileEntry file, long start, long length, BitSet residual) {
        this(file, start, length, residual, Optional.empty(), Map.of());
    }

    public static ScanUnit wholeFile(DataFileEntry file, BitSet residual) {
        return new ScanUnit(file, 0, END_OF_FILE, residual);
    }

    /** How many bytes the range holds, going by the file's stated size. */
    public long statedBytes() {
        return Math.min(length, file.size() - start);
    }

    public ScanUnit withSortRange(ValueRange range) {
        return new ScanUnit(file, start, length, residual, Optional.of(range), keyRanges);
    }

    public ScanUnit withKeyRanges(Map<Integer, ValueRange> ranges) {
        return new ScanUnit(file, start, length, residual, sortRange, ranges);
    }
}
