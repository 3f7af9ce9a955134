package io.serac.aggregate.summary;

import io.trino.spi.Page;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Groups that wait to be handed to the engine, in pages of a bounded size. For one thread at a time. */
public final class GroupPages {
    private static final int MAX_PAGE_ROWS = 8192;
    private static final long PAGE_BYTES = 1 << 20;

    private final AggregationLayout layout;
    private final List<Integer> columns;
    private final Queue<Summary> waiting = new ArrayDeque<>();

    // How many groups of the first summary are handed over.
    private int taken;
    private long retainedBytes;

    /** @param columns what to emit, as indexes among the keys followed by the calls */
    public GroupPages(AggregationLayout layout, List<Integer> columns) {
        this.layout = layout;
        this.columns = List.copyOf(columns);
    }

    public void add(Summary groups) {
        if (groups.size() > 0) {
            waiting.add(groups);
            retainedBytes += groups.retainedBytes();
        }
    }

    public boolean isEmpty() {
        return waiting.isEmpty();
    }

    public @Nullable Page take() {
        Summary first = waiting.peek();
        if (first == null) {
            return null;
        }
        long bytes = first.retainedBytes();
        Summary groups = first.slice(taken, Math.clamp(PAGE_BYTES * first.size() / bytes, 1, MAX_PAGE_ROWS));
        taken += groups.size();
        if (taken == first.size()) {
            waiting.remove();
            retainedBytes -= bytes;
            taken = 0;
        }
        return layout.page(groups, columns);
    }

    public long retainedBytes() {
        return retainedBytes;
    }

    public void clear() {
        waiting.clear();
        taken = 0;
        retainedBytes = 0;
    }
}
