package io.serac.format.parquet.column;

import static java.util.Objects.requireNonNull;

import io.serac.format.parquet.encoding.HybridRuns;
import io.serac.format.parquet.encoding.ParquetException;
import io.serac.format.parquet.encoding.Rows;
import io.serac.format.parquet.metadata.PageDirectory.Location;
import io.serac.format.parquet.page.ChunkPages;
import io.serac.format.parquet.page.Page;
import io.serac.vector.BytesVector;
import io.serac.vector.Selection;
import java.util.Arrays;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Measures the memory that rows of a column chunk will take, before they are decoded. A footer's sizes do not tell: rows
 * differ in size, and a few bytes of run-length or dictionary encoding can stand for gigabytes.
 */
public final class ChunkMeter {
    /** An entry's two levels, and a number or an offset with the spare room of a growing array. */
    private static final int ENTRY_BYTES = 16;

    private final ChunkPages pages;
    private final @Nullable ColumnReader expanded;
    private final long smallChunkBytes;
    private boolean small;
    private boolean dictionaryCounted;
    private @Nullable MeasuredPage current;

    /** The number of leading rows that fit, which is at least one, and what they take. */
    public record Fit(int rows, long bytes) {}

    /**
     * @param repetitions null unless the column is repeated
     * @param lengths those of the entries' strings; null unless they are copied out of a dictionary
     */
    private record MeasuredPage(
            Location location, long bytes, byte @Nullable [] repetitions, int @Nullable [] lengths) {
        long entryBytes(int entry) {
            return ENTRY_BYTES + (lengths == null ? 0L : lengths[entry]);
        }
    }

    /**
     * @param expanded the chunk's reader, if each use of a dictionary's entry is a copy, as it is in nested values
     * @param smallChunkBytes a chunk that takes no more than this as a whole is not measured
     */
    public ChunkMeter(ChunkPages pages, @Nullable ColumnReader expanded, long smallChunkBytes) {
        Type stored = pages.leaf().element().getType();
        boolean strings = stored == Type.BYTE_ARRAY || stored == Type.FIXED_LEN_BYTE_ARRAY;
        this.pages = pages;
        this.expanded = strings ? expanded : null;
        this.smallChunkBytes = smallChunkBytes;
        this.small = (!strings && !isRepeated())
                || isSmallWith(this.expanded == null ? 0 : pages.chunk().uncompressedSize());
    }

    /** Whether any batch of this chunk is known to be small enough. */
    public boolean isSmall() {
        return small;
    }

    public boolean isRepeated() {
        return pages.leaf().maxRepetition() > 0;
    }

    /** Without repetition, a batch's limit on rows already bounds the number of entries. */
    private boolean isSmallWith(long longestString) {
        double entryBytes = (isRepeated() ? ENTRY_BYTES : 0) + (double) longestString;
        return (double) pages.chunk().uncompressedSize() + entryBytes * (double) pages.totalEntries()
                <= (double) smallChunkBytes;
    }

    /** @param firstEntry the entry at which the first of these rows begins */
    public Fit fit(long firstEntry, Selection rows, long maxBytes) {
        if (firstEntry >= pages.totalEntries()) {
            // The chunk is damaged, which decoding reports.
            return new Fit(rows.size(), 0);
        }
        try {
            MeasuredPage first = pageOf(firstEntry);
            pages.dropPeekedBefore(first.location().firstEntry());
            return isRepeated() ? fitRepeated(firstEntry, rows, maxBytes) : fitSingle(firstEntry, rows, maxBytes);
        } catch (ParquetException e) {
            throw pages.file().failure(pages.leaf(), e);
        }
    }

    /** The first page is not counted, since no batch can do without it. */
    private Fit fitSingle(long firstEntry, Selection rows, long maxBytes) {
        int[] positions = rows.positions();
        MeasuredPage page = pageOf(firstEntry);
        long bytes = 0;
        int taken = 0;
        for (; taken < rows.size() && bytes < maxBytes; taken++) {
            long entry = firstEntry + positions[taken] - positions[0];
            if (entry >= page.location().endEntry()) {
                page = pageOf(entry);
                bytes += page.bytes();
            }
            bytes += page.entryBytes((int) (entry - page.location().firstEntry()));
        }
        return new Fit(taken, bytes);
    }

    private Fit fitRepeated(long firstEntry, Selection rows, long maxBytes) {
        int[] positions = rows.positions();
        int row = positions[0] - 1;
        boolean selected = false;
        long bytes = 0;
        int taken = 0;
        for (long next = firstEntry; next < pages.totalEntries(); ) {
            MeasuredPage page = pageOf(next);
            bytes += next == firstEntry ? 0 : page.bytes();
            byte[] repetitions = requireNonNull(page.repetitions());
            for (int entry = (int) (next - page.location().firstEntry()); entry < repetitions.length; entry++) {
                if (repetitions[entry] == 0) {
                    if (taken == rows.size() || (taken > 0 && bytes >= maxBytes)) {
                        return new Fit(taken, bytes);
                    }
                    selected = ++row == positions[taken];
                    taken += selected ? 1 : 0;
                }
                bytes += selected ? page.entryBytes(entry) : 0;
            }
            next = page.location().endEntry();
        }
        return new Fit(rows.size(), bytes);
    }

    private MeasuredPage pageOf(long entry) {
        if (current == null
                || entry < current.location().firstEntry()
                || entry >= current.location().endEntry()) {
            Location location = pages.locate(entry);
            Page page = pages.peek(location);
            HybridRuns repetitions = page.repetitionLevels();
            current = new MeasuredPage(
                    location,
                    page.retainedBytes(),
                    repetitions == null
                            ? null
                            : repetitions.toLevels(pages.leaf().maxRepetition()),
                    expandedLengths(page));
        }
        return current;
    }

    private int @Nullable [] expandedLengths(Page page) {
        if (expanded == null || page.valueCount() == 0) {
            return null;
        }
        if (!(page.values() instanceof HybridRuns ids
                && expanded.dictionary().dictionary().values() instanceof BytesVector strings)) {
            // A writer that has given up its dictionary does not return to it.
            small = isSmallWith(0);
            return null;
        }
        if (!dictionaryCounted) {
            dictionaryCounted = true;
            small = isSmallWith(
                    Arrays.stream(strings.lengths(), 0, strings.size()).max().orElse(0));
        }
        int[] values = new int[page.valueCount()];
        ids.read(Rows.range(0, values.length), values, 0);
        int[] lengths = new int[page.size()];
        for (int entry = 0, value = 0; entry < lengths.length; entry++) {
            if (page.validity() == null || page.validity().isPresent(entry)) {
                int id = values[value++];
                lengths[entry] = id >= 0 && id < strings.size() ? strings.lengths()[id] : 0;
            }
        }
        return lengths;
    }
}
