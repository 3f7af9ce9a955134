package io.serac.format.nested;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.Byte.toUnsignedInt;
import static java.util.Objects.requireNonNull;

import io.serac.vector.Vectors;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Walks forward through the pages of a chunk, and collects the entries of the rows that are asked for. */
final class LeafReader {
    /** Levels are run-length encoded, so a few bytes can claim more entries than any heap holds. */
    private static final int MAX_BATCH_ENTRIES = 1 << 28;

    private final LeafUse use;
    private final LeafPages pages;

    private LeafPage page = new LeafPage(0, new byte[0], new byte[0], null);
    private @Nullable Block pageValues;
    private int nextEntry;
    private int nextValue;
    private long nextRow;
    private long entriesBeforePage;

    private byte[] repetitions = new byte[0];
    private byte[] definitions = new byte[0];
    private int size;

    LeafReader(LeafUse use, LeafPages pages) {
        this.use = use;
        this.pages = pages;
    }

    /** The result is valid until the next call. */
    LeafEntries read(long firstRow, int[] positions, int count) {
        Type type = use.blockType();
        BlockBuilder values = type == null ? null : type.createBlockBuilder(null, count);
        size = 0;
        int from = 0;
        while (from < count) {
            int to = from + 1;
            while (to < count && positions[to] == positions[to - 1] + 1) {
                to++;
            }
            skipTo(firstRow + positions[from]);
            advance(to - from, true, values);
            from = to;
        }
        return new LeafEntries(size, repetitions, definitions, values == null ? null : values.build());
    }

    /** Only for a repeated leaf, which passes through every page. */
    long skipToEntry(long row) {
        skipTo(row);
        return entriesBeforePage + nextEntry;
    }

    private void skipTo(long row) {
        checkArgument(row >= nextRow, "rows must be read in order");
        // Only the levels tell where the rows of a repeated leaf begin.
        if (use.leaf().maxRepetition() == 0 && row - nextRow > page.size() - nextEntry) {
            nextRow = pages.seek(row);
            nextEntry = page.size();
        }
        advance(row - nextRow, false, null);
    }

    private void advance(long rows, boolean keep, @Nullable BlockBuilder values) {
        long toBegin = rows;
        boolean insideRow = false;
        while (toBegin > 0 || insideRow) {
            if (nextEntry == page.size()) {
                if (!nextPage()) {
                    checkArgument(toBegin == 0, "it has fewer rows than its row group");
                    break;
                }
                continue;
            }
            byte[] levels = page.repetitionLevels();
            checkArgument(insideRow || levels[nextEntry] == 0, "its first value continues a row");
            int end = nextEntry;
            while (end < page.size() && (levels[end] != 0 || toBegin > 0)) {
                toBegin -= levels[end++] == 0 ? 1 : 0;
            }
            if (keep) {
                keepLevels(end);
            }
            passValues(end, values);
            nextEntry = end;
            insideRow = end == page.size() && use.leaf().maxRepetition() > 0;
        }
        nextRow += rows;
    }

    private boolean nextPage() {
        LeafPage next = pages.next();
        if (next == null) {
            return false;
        }
        entriesBeforePage += page.size();
        page = next;
        pageValues = null;
        nextEntry = 0;
        nextValue = 0;
        return true;
    }

    private void keepLevels(int end) {
        int count = end - nextEntry;
        checkArgument(count <= MAX_BATCH_ENTRIES - size, "a batch of rows has more than %s values", MAX_BATCH_ENTRIES);
        if (size + count > repetitions.length) {
            int capacity = Math.max(size + count, Math.min(2 * repetitions.length, MAX_BATCH_ENTRIES));
            repetitions = Arrays.copyOf(repetitions, capacity);
            definitions = Arrays.copyOf(definitions, capacity);
        }
        System.arraycopy(page.repetitionLevels(), nextEntry, repetitions, size, count);
        System.arraycopy(page.definitionLevels(), nextEntry, definitions, size, count);
        size += count;
    }

    private void passValues(int end, @Nullable BlockBuilder values) {
        byte[] levels = page.definitionLevels();
        int defined = use.leaf().maxDefinition();
        int firstPending = nextValue;
        for (int entry = nextEntry; entry < end; entry++) {
            int level = toUnsignedInt(levels[entry]);
            if (level == defined) {
                nextValue++;
            } else if (values != null && level >= use.slot().definition()) {
                checkArgument(level < defined, "a definition level is out of range");
                append(values, firstPending);
                values.appendNull();
                firstPending = nextValue;
            }
        }
        if (values != null) {
            append(values, firstPending);
        }
    }

    private void append(BlockBuilder values, int from) {
        if (from == nextValue) {
            return;
        }
        if (pageValues == null) {
            pageValues = Vectors.toBlock(requireNonNull(page.values()).get(), requireNonNull(use.blockType()));
        }
        values.appendBlockRange(pageValues, from, nextValue - from);
    }

    long retainedBytes() {
        return 2L * (repetitions.length + page.size()) + (pageValues == null ? 0 : pageValues.getRetainedSizeInBytes());
    }
}
