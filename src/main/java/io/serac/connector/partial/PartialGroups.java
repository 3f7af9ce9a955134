package io.serac.connector.partial;

import io.serac.aggregate.summary.AggregationLayout;
import io.serac.aggregate.summary.GroupPages;
import io.serac.aggregate.summary.GroupTable;
import io.serac.aggregate.summary.Summary;
import io.serac.scan.ScanMemory;
import io.trino.spi.Page;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges a split's summaries so that Trino gets fewer rows. That is only an economy: the groups are emitted whenever they
 * outgrow their memory, and if merging them saved little, later summaries pass through as they are.
 */
final class PartialGroups {

    /** The share of unique rows at which Trino too stops its partial aggregation. */
    private static final double MAX_UNIQUE_SHARE = 0.8;

    private final AggregationLayout layout;
    private final long maxBytes;
    private final ScanMemory memory;
    private final GroupPages ready;

    // A lone summary needs no table.
    private @Nullable Summary first;
    private @Nullable GroupTable table;
    private long rowsMerged;
    private boolean passThrough;

    /** @param columns what to emit, as indexes among the keys followed by the calls */
    PartialGroups(AggregationLayout layout, List<Integer> columns, long maxBytes, ScanMemory memory) {
        this.layout = layout;
        ready = new GroupPages(layout, columns);
        this.maxBytes = maxBytes;
        this.memory = memory;
    }

    void add(Summary summary) {
        if (summary.size() == 0) {
            return;
        }
        if (passThrough) {
            ready.add(summary);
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
            ready.add(table.summary());
        } else if (first != null) {
            ready.add(first);
        }
        table = null;
        first = null;
        rowsMerged = 0;
    }

    void discard() {
        table = null;
        first = null;
        ready.clear();
    }

    boolean hasPage() {
        return !ready.isEmpty();
    }

    @Nullable
    Page takePage() {
        return ready.take();
    }

    long reservedBytes() {
        return ready.retainedBytes()
                + (first == null ? 0 : first.retainedBytes())
                + (table == null ? 0 : table.reservedBytes());
    }

    private void merge(GroupTable into, Summary summary) {
        memory.reserve(into.maxBytesToMerge(summary));
        into.merge(summary);
        rowsMerged += summary.size();
    }
}
