package io.serac.write.sink;

import io.serac.write.parquet.RowSet;
import io.serac.write.sink.RunFiles.SortedRun;
import io.trino.spi.Page;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The rows of one partition that wait to be sorted: in memory, and in sorted runs once memory has run short. */
final class SortBuffer {
    private static final int MAX_RUNS = 32;
    /** With fewer runs in a merge, each row would be written again too often. */
    private static final int MIN_RUNS = 6;
    /** A row's address in the sorter's index, and a computed key. */
    private static final int SORT_BYTES_PER_ROW = 2 * Long.BYTES;

    private final RowSorter sorter;
    private final RunFiles runFiles;
    private final Supplier<SortBudget> budget;
    private final List<Page> pages = new ArrayList<>();
    private final List<SortedRun> runs = new ArrayList<>();
    private long retainedBytes;

    SortBuffer(RowSorter sorter, RunFiles runFiles, Supplier<SortBudget> budget) {
        this.budget = budget;
        this.sorter = sorter;
        this.runFiles = runFiles;
    }

    void add(RowSet rows) {
        pages.add(rows.copy());
        retainedBytes += pages.getLast().getRetainedSizeInBytes()
                + (long) SORT_BYTES_PER_ROW * pages.getLast().getPositionCount();
    }

    /** Frees the memory. */
    void spill() {
        // Too many runs to read at once: the smaller half goes into the new one.
        runs.sort(Comparator.comparingLong(SortedRun::size));
        boolean tooMany =
                runs.size() >= MAX_RUNS || (runs.size() >= MIN_RUNS && runReadBytes() >= budget().mergeBytes());
        List<SortedRun> absorbed = runs.subList(0, tooMany ? runs.size() / 2 : 0);
        SortedRun run = runFiles.write(budget().mergeBytes() / MAX_RUNS, output -> merge(absorbed, output));
        runs.add(run);
    }

    /** Gives up all rows, in order. */
    void drain(Consumer<Page> output) {
        merge(runs, output);
    }

    private void merge(List<SortedRun> chosen, Consumer<Page> output) {
        runFiles.consume(chosen, spilled -> {
            List<Iterator<Page>> sources = new ArrayList<>(spilled);
            if (!pages.isEmpty()) {
                sources.add(sorter.sort(pages));
            }
            sorter.merge(sources, output);
        });
        chosen.clear();
        pages.clear();
        retainedBytes = 0;
    }

    long retainedBytes() {
        return retainedBytes;
    }

    SortBudget budget() {
        return budget.get();
    }

    /** What {@link #drain} and the row group that it fills will take besides {@link #retainedBytes}. */
    long mergeBytes() {
        return runReadBytes() + Math.min(budget().rowGroupBytes(), retainedBytes + spilledBytes());
    }

    private long runReadBytes() {
        return runs.stream().mapToLong(SortedRun::readBytes).sum();
    }

    long spilledBytes() {
        return runs.stream().mapToLong(SortedRun::size).sum();
    }
}
