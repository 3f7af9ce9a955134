package io.serac.format.parquet;

import static com.google.common.base.Preconditions.checkState;

import io.serac.cache.CacheRegion;
import io.serac.expression.Expressions;
import io.serac.format.ReadOptions;
import io.serac.format.ReadRequest;
import io.serac.format.parquet.column.ChunkDictionary;
import io.serac.format.parquet.column.VectorArrays;
import io.serac.format.parquet.metadata.RowGroup;
import io.serac.format.parquet.page.ParquetFile;
import io.serac.format.parquet.page.RowGroupPages;
import io.serac.format.parquet.page.RowRanges;
import io.serac.format.parquet.pruning.Pruners;
import io.serac.format.parquet.pruning.RowGroupPruner;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.serac.vector.Batch;
import io.serac.vector.BatchReader;
import io.serac.vector.LazyBatch;
import io.serac.vector.Selection;
import io.serac.vector.Vector;
import io.trino.spi.block.Block;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Goes through the row groups of a request, and cuts the rows that are neither pruned nor deleted into batches. */
final class ParquetBatchReader implements BatchReader {
    private final ParquetFile file;
    private final ReadRequest request;
    private final Counters counters;
    private final ParquetColumnBindings columns;
    private final Pruners pruners;
    private final CacheRegion<ChunkDictionary.Key, ChunkDictionary> dictionaries;

    private final Map<Integer, VectorArrays> reused = new HashMap<>();
    private boolean reusing;
    private int nextGroup;
    private @Nullable RowGroupReader current;
    private @Nullable RowGroupPruner currentPruner;
    // The row group before nextGroup, if it was opened early to fetch its bytes.
    private @Nullable RowGroupReader upcoming;
    private long nextRow;
    private long batchNumber;

    ParquetBatchReader(
            ParquetFile file,
            ParquetColumnBindings columns,
            Pruners pruners,
            CacheRegion<ChunkDictionary.Key, ChunkDictionary> dictionaries) {
        this.file = file;
        this.request = file.request();
        this.counters = request.counters();
        this.columns = columns;
        this.pruners = pruners;
        this.dictionaries = dictionaries;
    }

    @Override
    public void reuseArrays() {
        reusing = true;
    }

    @Override
    public @Nullable Batch next() {
        batchNumber++;
        while (true) {
            if (current != null) {
                Batch batch = nextBatch(current);
                if (batch != null) {
                    return batch;
                }
                closeRowGroup();
            }
            current = nextRowGroup();
            if (current == null) {
                return null;
            }
            nextRow = 0;
        }
    }

    /** Begins to fetch the first row group that has rows which nothing rules out. No batch may be asked for afterwards. */
    void prefetch() {
        for (current = nextRowGroup(); current != null; current = nextRowGroup()) {
            if (current.pages().hasRows()) {
                current.pages().prefetch();
                return;
            }
            closeRowGroup();
        }
    }

    private void closeRowGroup() {
        if (current != null) {
            current.pages().close();
        }
        if (currentPruner != null) {
            currentPruner.storeLearned();
        }
        current = null;
        currentPruner = null;
    }

    private @Nullable Batch nextBatch(RowGroupReader reader) {
        RowGroup group = reader.pages().rowGroup();
        RowRanges ranges = reader.pages().rows();
        while (nextRow < group.rowCount()) {
            long first = ranges.next(nextRow);
            if (first > nextRow) {
                counters.add(Counter.ROWS_SKIPPED_BY_PAGE_INDEX, first - nextRow);
                nextRow = first;
                continue;
            }
            int count = (int) (ranges.runEnd(first, reader.batchEnd(first)) - first);
            // A filter's columns are decoded for every row. The others are measured once the filter has dropped rows.
            Set<Integer> filtered = reader.sizer().isIdle()
                    ? Set.of()
                    : Expressions.fieldIds(request.pruning().get());
            if (!filtered.isEmpty()) {
                count = reader.sizer()
                        .fit(filtered::contains, first, Selection.all(count))
                        .orElse(count);
            }
            nextRow = first + count;
            Selection live = request.deleted().live(group.firstRow() + first, count);
            if (live == null) {
                live = Selection.all(count);
            } else {
                counters.add(Counter.ROWS_SKIPPED_BY_DELETES, count - live.size());
            }
            if (!live.isEmpty()) {
                counters.add(Counter.ROWS_READ, live.size());
                return new RowGroupBatch(reader, (int) first, live, filtered);
            }
        }
        return null;
    }

    /** Not after the page index has narrowed a row group, since it will probably narrow the next one too. */
    private void fetchAhead(RowGroupPages pages) {
        if (upcoming == null && pages.usedRemoteStorage() && pages.rows().isAll()) {
            RowGroup group = nextOwned();
            while (group != null && upcoming == null) {
                RowGroupPruner pruner = pruners.create(file, group, columns.prunable());
                if (skippedByStatistics(pruner)) {
                    group = nextOwned();
                } else {
                    upcoming = open(group, pruner);
                    upcoming.pages().prefetch();
                }
            }
        }
    }

    private @Nullable RowGroupReader nextRowGroup() {
        while (true) {
            RowGroupReader reader = upcoming;
            upcoming = null;
            RowGroup group = reader == null ? nextOwned() : reader.pages().rowGroup();
            if (group == null) {
                return null;
            }
            RowGroupPruner pruner = pruners.create(file, group, columns.prunable());
            if (!skippedByStatistics(pruner)) {
                reader = reader == null ? open(group, pruner) : reader;
                if (!skippedByIndexes(reader, pruner)) {
                    counters.increment(Counter.ROW_GROUPS_READ);
                    currentPruner = pruner;
                    return reader;
                }
            }
            if (reader != null) {
                reader.pages().close();
            }
        }
    }

    private @Nullable RowGroup nextOwned() {
        List<RowGroup> groups = file.footer().rowGroups();
        while (nextGroup < groups.size()) {
            RowGroup group = groups.get(nextGroup++);
            if (request.owns(group.offset())) {
                return group;
            }
        }
        return null;
    }

    private RowGroupReader open(RowGroup group, RowGroupPruner pruner) {
        return new RowGroupReader(new RowGroupPages(file, group, pruner.filterColumns()), columns, dictionaries);
    }

    private boolean skippedByStatistics(RowGroupPruner pruner) {
        if (request.options().rowGroupPruning() && pruner.statisticsExclude()) {
            counters.increment(Counter.ROW_GROUPS_SKIPPED_BY_STATISTICS);
            return true;
        }
        return false;
    }

    private boolean skippedByIndexes(RowGroupReader reader, RowGroupPruner pruner) {
        ReadOptions options = request.options();
        for (int fieldId : pruner.fieldIds()) {
            if (options.bloomFilter()
                    && pruner.bloomFilterExcludes(reader.pages(), fieldId, reader.flatColumn(fieldId))) {
                counters.increment(Counter.ROW_GROUPS_SKIPPED_BY_BLOOM_FILTER);
                return true;
            }
        }
        for (int fieldId : pruner.fieldIds()) {
            if (options.rowGroupPruning() && pruner.dictionaryExcludes(fieldId, reader.flatColumn(fieldId))) {
                counters.increment(Counter.ROW_GROUPS_SKIPPED_BY_DICTIONARY);
                return true;
            }
        }
        pruner.applyPageIndexes(reader.pages(), reader::flatColumn);
        return false;
    }

    @Override
    public long retainedBytes() {
        long bytes = file.bytes().retainedBytes()
                + (current == null ? 0 : current.retainedBytes())
                + (currentPruner == null ? 0 : currentPruner.retainedBytes());
        for (VectorArrays arrays : reused.values()) {
            bytes += arrays.retainedBytes();
        }
        return bytes;
    }

    @Override
    public void close() {
        batchNumber++;
        nextGroup = Integer.MAX_VALUE;
        closeRowGroup();
        upcoming = null;
        file.close();
    }

    private final class RowGroupBatch extends LazyBatch {
        private final long number = batchNumber;
        private final RowGroupReader reader;
        private final int firstRow;
        private final Set<Integer> measuredFieldIds;

        RowGroupBatch(RowGroupReader reader, int firstRow, Selection live, Set<Integer> measuredFieldIds) {
            super(reader.pages().rowGroup().firstRow() + firstRow, live);
            this.reader = reader;
            this.firstRow = firstRow;
            this.measuredFieldIds = measuredFieldIds;
        }

        @Override
        protected Vector decode(int fieldId, Selection rows) {
            checkCurrent();
            VectorArrays arrays =
                    reusing ? reused.computeIfAbsent(fieldId, _ -> new VectorArrays()) : new VectorArrays();
            Vector vector = reader.read(fieldId, firstRow, rows, arrays);
            fetchAhead(reader.pages());
            return vector;
        }

        @Override
        protected @Nullable Block decodeBlock(int fieldId, Selection rows) {
            checkCurrent();
            Block block = reader.readNarrow(fieldId, firstRow, rows);
            fetchAhead(reader.pages());
            return block;
        }

        @Override
        protected OptionalInt rowsThatFit(Selection rows, IntPredicate isDecoded) {
            checkCurrent();
            return rows.isEmpty() || reader.sizer().isIdle()
                    ? OptionalInt.empty()
                    : reader.sizer()
                            .fit(
                                    fieldId -> !measuredFieldIds.contains(fieldId) && !isDecoded.test(fieldId),
                                    firstRow,
                                    rows);
        }

        private void checkCurrent() {
            checkState(number == batchNumber, "The reader has moved past this batch");
        }
    }
}
