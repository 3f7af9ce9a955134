package io.serac.connector.partial;

import io.serac.aggregate.summary.AggregationLayout;
import io.serac.aggregate.summary.GroupTable;
import io.serac.aggregate.summary.Summary;
import io.serac.scan.ScanMemory;
import io.serac.vector.Selection;
import io.trino.spi.Page;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Merges a split's summaries so that Trino gets fewer rows. That is only an economy: the groups are emitted whenever they
 * outgrow their memory, and if merging them saved little, later summaries pass through as they are.
 */
final class PartialGroups {
    private static final int MAX_PAGE_ROWS = 8192;
    private static final long MAX_PAGE_BYTES = 1 << 20;

    /** The share of unique rows at which Trino too stops its partial aggregation. */
    private static final double MAX_UNIQUE_SHARE = 0.8;

    private final AggregationLayout layout;
    private final List<Integer> columns;
    private final long maxBytes;
    private final ScanMemory memory;
    private final Queue<Summary> ready = new ArrayDeque<>();

    // A lone summary needs no table.
    private @Nullable Summary first;
    private @Nullable GroupTable table;
    private long rowsMerged;
    private boolean passThrough;
    private int rowsEmitted;
    private long readyBytes;

    /** @param columns what to emit, as indexes among the keys followed by the calls */
    PartialGroups(AggregationLayout layout, List<Integer> columns, long maxBytes, ScanMemory memory) {
        this.layout = layout;
        this.columns = columns;
        this.maxBytes = maxBytes;
        this.memory = memory;
    }

    void add(Summary summary) {
        if (summary.size() == 0) {
            return;
        }
        if (passThrough) {
            emit(summary);
            return;
        }
        if (table == null) {
            if (first == null) {
                first = summary;
                return;
            }
            table = new GroupTable(layout.parts().getFirst());
            merge(table, first);
            first = null;
        }
        merge(table, summary);
        if (table.reservedBytes() > maxBytes) {
            passThrough = table.size() > MAX_UNIQUE_SHARE * rowsMerged;
            flush();
        }
    }

    void flush() {
        if (table != null) {
            emit(table.summary());
        } else if (first != null) {
            emit(first);
        }
        table = null;
        first = null;
        rowsMerged = 0;
    }

    void discard() {
        table = null;
        first = null;
        ready.clear();
        readyBytes = 0;
    }

    boolean hasPage() {
        return !ready.isEmpty();
    }

    @Nullable
    Page takePage() {
        Summary summary = ready.peek();
        if (summary == null) {
            return null;
        }
        long bytes = summary.retainedBytes();
        int rows = Math.min(
                Math.clamp(MAX_PAGE_BYTES * summary.size() / bytes, 1, MAX_PAGE_ROWS), summary.size() - rowsEmitted);
        Page page = layout.page(
                summary.select(new Selection(
                        IntStream.range(rowsEmitted, rowsEmitted + rows).toArray(), rows)),
                columns);
        rowsEmitted += rows;
        if (rowsEmitted == summary.size()) {
            ready.remove();
            readyBytes -= bytes;
            rowsEmitted = 0;
        }
        return page;
    }

    long reservedBytes() {
        return readyBytes + (first == null ? 0 : first.retainedBytes()) + (table == null ? 0 : table.reservedBytes());
    }

    private void merge(GroupTable into, Summary summary) {
        memory.reserve(into.maxBytesToMerge(summary));
        into.merge(summary);
        rowsMerged += summary.size();
    }

    private void emit(Summary summary) {
        ready.add(summary);
        readyBytes += summary.retainedBytes();
    }
}
