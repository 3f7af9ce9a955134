package io.serac.aggregate.execution;

import io.serac.aggregate.summary.AggregationLayout;
import io.serac.aggregate.summary.GroupTable;
import io.serac.aggregate.summary.Summary;
import io.serac.aggregate.summary.SummaryLayout;
import io.trino.spi.type.Type;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * Merges an owner's summaries in bounded memory. It cannot spill, so when the groups outgrow their budget it keeps half
 * of them, by hash, and leaves the other half to a later pass over the same units. Where a few groups hold most values of
 * a DISTINCT argument, it halves those values instead, and adds up the passes.
 */
final class MultiPassMerger {
    // A summary is merged in slices that can each add at most this fraction of the budget.
    private static final int SLICES_PER_BUDGET = 4;
    // Fewer groups than this do not repay a pass.
    private static final int MIN_GROUPS_TO_HALVE = 4;

    private final AggregationLayout layout;
    private final List<SummaryLayout> parts;
    private final LongConsumer reserve;
    private final Deque<Input> inputs = new ArrayDeque<>();
    private final Deque<Pass> postponed = new ArrayDeque<>();

    private long budget;
    private Pass pass = new Pass(HashPartition.ALL, HashPartition.ALL);
    private List<GroupTable> tables;
    // With DISTINCT calls: each part's rolled-up groups of the passes so far that have the current groups.
    private List<GroupTable> totals;
    // How many groups of the first input are merged.
    private int merged;

    /** @param values the partition of the DISTINCT arguments' values */
    private record Pass(HashPartition groups, HashPartition values) {}

    private record Input(int part, Summary summary) {}

    /** @param reserve is told the bytes that a step may take beyond {@link #reservedBytes}, before it takes them */
    MultiPassMerger(AggregationLayout layout, long budget, LongConsumer reserve) {
        this.layout = layout;
        this.budget = budget;
        this.reserve = reserve;
        parts = layout.parts();
        tables = newTables();
        totals = newTotals();
    }

    int groupCount() {
        return tables.getFirst().size();
    }

    long reservedBytes() {
        long bytes = reservedBytes(tables) + reservedBytes(totals);
        for (Input input : inputs) {
            bytes += input.summary().retainedBytes();
        }
        return bytes;
    }

    /** Queues a summary for {@link #step}. */
    void add(int part, Summary summary) {
        if (summary.size() > 0) {
            inputs.add(new Input(part, summary));
        }
    }

    /** @return false if there was nothing to merge */
    boolean step() {
        Input input = inputs.peek();
        if (input == null) {
            return false;
        }
        GroupTable table = tables.get(input.part());
        Summary slice = input.summary();
        long bytes = table.maxBytesToMerge(slice);
        long slices = Math.ceilDiv(bytes * SLICES_PER_BUDGET, budget);
        if (slices > 1 || merged > 0) {
            slice = slice.slice(merged, (int) Math.ceilDiv(slice.size(), Math.max(slices, 1)));
            bytes = table.maxBytesToMerge(slice);
        }
        merged += slice.size();
        if (merged == input.summary().size()) {
            inputs.remove();
            merged = 0;
        }
        reserve.accept(bytes);
        table.merge(select(pass, input.part(), slice));
        while (reservedBytes(tables) > budget && groupCount(tables) > parts.size()) {
            halve();
        }
        return true;
    }

    /** The groups that this pass completes. */
    Summary endPass() {
        List<Summary> summaries = takeSummaries();
        if (!layout.hasDistinctCalls()) {
            return summaries.getFirst();
        }
        for (int part = 0; part < parts.size(); part++) {
            totals.get(part).merge(layout.rollUp(part, summaries.get(part)));
        }
        if (!postponed.isEmpty() && postponed.peek().groups().equals(pass.groups())) {
            return Summary.EMPTY;
        }
        List<Summary> rolledUp = totals.stream().map(GroupTable::summary).toList();
        totals = newTotals();
        return layout.join(rolledUp);
    }

    /** @return false if no group is left for another pass */
    boolean startNextPass() {
        if (postponed.isEmpty()) {
            return false;
        }
        pass = postponed.pop();
        return true;
    }

    private void halve() {
        List<Summary> all = takeSummaries();
        IntFunction<Pass> byGroups = bit -> new Pass(pass.groups().half(bit), pass.values());
        IntFunction<Pass> byValues =
                bit -> new Pass(pass.groups(), pass.values().half(bit));
        // The totals of earlier passes over the values hold all of the current groups, so those stay together.
        boolean halved = (pass.values().equals(HashPartition.ALL) && keepHalf(all, byGroups))
                || (layout.hasDistinctCalls() && keepHalf(all, byValues));
        if (!halved) {
            // A few large groups, which no cut helps. The engine's memory limit decides.
            budget *= 2;
            restore(all);
        }
    }

    /** @return false if the halves would be far from even */
    private boolean keepHalf(List<Summary> all, IntFunction<Pass> halves) {
        Pass first = halves.apply(0);
        List<Summary> kept = IntStream.range(0, parts.size())
                .mapToObj(part -> select(first, part, all.get(part)))
                .toList();
        long before = all.stream().mapToLong(Summary::size).sum();
        long after = kept.stream().mapToLong(Summary::size).sum();
        if (before < MIN_GROUPS_TO_HALVE || after < before / 4 || after > before - before / 4) {
            return false;
        }
        postponed.push(halves.apply(1));
        pass = first;
        restore(kept);
        return true;
    }

    private Summary select(Pass selected, int part, Summary summary) {
        if (selected.groups().bitCount() + selected.values().bitCount() == 0) {
            return summary;
        }
        List<Type> types = parts.get(part).keyTypes();
        int ownKeys = layout.keys().size();
        return selected.values()
                .select(selected.groups().select(summary, types, 0, ownKeys), types, ownKeys, types.size());
    }

    private List<Summary> takeSummaries() {
        List<Summary> summaries = tables.stream().map(GroupTable::summary).toList();
        tables = newTables();
        return summaries;
    }

    private void restore(List<Summary> summaries) {
        for (int part = 0; part < parts.size(); part++) {
            tables.get(part).merge(summaries.get(part));
        }
    }

    private List<GroupTable> newTables() {
        return parts.stream().map(GroupTable::new).toList();
    }

    private List<GroupTable> newTotals() {
        return IntStream.range(0, layout.hasDistinctCalls() ? parts.size() : 0)
                .mapToObj(part -> new GroupTable(layout.rolledUp(part)))
                .toList();
    }

    private static long groupCount(List<GroupTable> tables) {
        return tables.stream().mapToLong(GroupTable::size).sum();
    }

    private static long reservedBytes(List<GroupTable> tables) {
        long bytes = 0;
        for (GroupTable table : tables) {
            bytes += table.reservedBytes();
        }
        return bytes;
    }
}
