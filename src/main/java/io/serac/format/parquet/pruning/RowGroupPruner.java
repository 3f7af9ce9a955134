package io.serac.format.parquet.pruning;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.airlift.slice.Slice;
import io.serac.format.ReadOptions;
import io.serac.format.parquet.column.ChunkDictionary;
import io.serac.format.parquet.column.ColumnReader;
import io.serac.format.parquet.column.TypedLeaf;
import io.serac.format.parquet.metadata.ByteRange;
import io.serac.format.parquet.metadata.ColumnIndex;
import io.serac.format.parquet.metadata.PageDirectory.Location;
import io.serac.format.parquet.metadata.RowGroup;
import io.serac.format.parquet.page.ParquetFile;
import io.serac.format.parquet.page.RowGroupPages;
import io.serac.format.parquet.page.RowRanges;
import io.serac.metrics.Counter;
import io.serac.type.ValueRange;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Tests one row group against the conjuncts as they stood when it was reached. */
public final class RowGroupPruner {
    /** Testing an entry costs about as much as filtering this many rows by their ids. */
    private static final int ROWS_PER_ENTRY = 64;

    private static final int SMALL_DICTIONARY = 256;
    /** An offset index of fewer bytes lists a single page, whose statistics are the chunk's. */
    private static final int TWO_PAGE_INDEX_BYTES = 17;

    /** A look-up of more values than this would find one in too many pages to repay building their filters. */
    private static final int MAX_LOOKED_UP = 16;

    private final Indexes indexes;
    private final ParquetFile file;
    private final RowGroup group;
    private final List<Conjunct> conjuncts;
    private final Map<Integer, ValueRange> ranges = new HashMap<>();
    private final Set<Integer> filterColumns = new HashSet<>();
    private final List<PageLearner> learners = new ArrayList<>();

    RowGroupPruner(
            Indexes indexes,
            ParquetFile file,
            RowGroup group,
            Map<Integer, TypedLeaf> columns,
            List<Conjunct> conjuncts) {
        this.indexes = indexes;
        this.file = file;
        this.group = group;
        this.conjuncts = conjuncts;
        for (Conjunct conjunct : conjuncts) {
            for (int fieldId : conjunct.fieldIds()) {
                TypedLeaf column = columns.get(fieldId);
                if (column != null && !ranges.containsKey(fieldId)) {
                    filterColumns.add(column.leaf().column());
                    ranges.put(
                            fieldId,
                            StatisticsRanges.of(
                                    file.footer(),
                                    column,
                                    group.chunk(column.leaf()).statistics(),
                                    group.rowCount()));
                }
            }
        }
    }

    /** The fields that the conjuncts use and the file has. */
    public Set<Integer> fieldIds() {
        return ranges.keySet();
    }

    /** The ordinals of their leaves. */
    public Set<Integer> filterColumns() {
        return filterColumns;
    }

    public boolean statisticsExclude() {
        for (Conjunct conjunct : conjuncts) {
            if (conjunct.excludes(this::rangeOf)) {
                return true;
            }
        }
        return false;
    }

    public boolean bloomFilterExcludes(RowGroupPages pages, int fieldId, ColumnReader reader) {
        ByteRange location = reader.pages().chunk().bloomFilter();
        if (location == null) {
            return false;
        }
        for (Conjunct conjunct : conjuncts) {
            Optional<List<Slice>> probes = Optional.ofNullable(
                            conjunct.candidates().get(fieldId))
                    .flatMap(values -> BloomProbes.of(reader.column(), values));
            if (probes.isPresent()
                    && probes.get().stream()
                            .noneMatch(indexes.bloomFilter(pages, reader.pages(), location)::mayContain)) {
                return true;
            }
        }
        return false;
    }

    public boolean dictionaryExcludes(int fieldId, ColumnReader reader) {
        ValueRange range = rangeOf(fieldId);
        if (!reader.pages().chunk().usesOnlyDictionary() || !range.mayBeNonNull()) {
            return false;
        }
        for (Conjunct conjunct : conjuncts) {
            if (conjunct.fieldIds().size() == 1
                    && conjunct.fieldIds().contains(fieldId)
                    && (!range.mayBeNull() || conjunct.excludes(_ -> ValueRange.ONLY_NULL))
                    && excludesEveryEntry(conjunct, reader)) {
                return true;
            }
        }
        return false;
    }

    private boolean excludesEveryEntry(Conjunct conjunct, ColumnReader reader) {
        ChunkDictionary dictionary = Indexes.naming(reader.pages(), reader::dictionary);
        if (dictionary.size() > Math.max(SMALL_DICTIONARY, group.rowCount() / ROWS_PER_ENTRY)) {
            return false;
        }
        Vector entries = dictionary.dictionary().values();
        Type type = reader.column().trinoType();
        for (int entry = 0; entry < dictionary.size(); entry++) {
            ValueRange value = ValueRange.of(type, Vectors.nativeValue(entries, type, entry));
            if (!conjunct.excludes(_ -> value)) {
                return false;
            }
        }
        return true;
    }

    /** Restricts the pages to the rows that neither the file's page indexes nor learned ones rule out, and starts learning. */
    public void applyPageIndexes(RowGroupPages pages, IntFunction<ColumnReader> readers) {
        ReadOptions options = file.request().options();
        RangeSet<Long> skipped = TreeRangeSet.create();
        for (int fieldId : fieldIds()) {
            ColumnReader reader = readers.apply(fieldId);
            ByteRange columnIndex = reader.pages().chunk().columnIndex();
            ByteRange offsetIndex = reader.pages().chunk().offsetIndex();
            if (options.pageIndex()
                    && columnIndex != null
                    && offsetIndex != null
                    && offsetIndex.length() >= TWO_PAGE_INDEX_BYTES) {
                ColumnIndex index = indexes.columnIndex(pages, reader.pages(), columnIndex, offsetIndex);
                addExcludedPages(fieldId, reader.column(), index, skipped);
            }
            if (options.learnedIndex()) {
                applyLearnedIndex(fieldId, reader, skipped);
            }
        }
        if (!skipped.isEmpty()) {
            pages.restrictTo(new RowRanges(skipped));
            if (pages.hasRows()) {
                Indexes.locatePages(pages);
            }
        }
    }

    private void applyLearnedIndex(int fieldId, ColumnReader reader, RangeSet<Long> skipped) {
        List<long[]> lookUps = new ArrayList<>();
        boolean wantsMembers = false;
        boolean wantsBounds = false;
        for (Conjunct conjunct : conjuncts) {
            List<Object> values = conjunct.candidates().get(fieldId);
            if (values != null && LearnedPage.canHaveMembers(reader.column())) {
                lookUps.add(LearnedPage.hashes(reader.column(), values));
                wantsMembers |= values.size() <= MAX_LOOKED_UP;
            }
            wantsBounds |= conjunct.bounded().contains(fieldId)
                    && reader.pages().chunk().columnIndex() == null;
        }
        if (lookUps.isEmpty() && !wantsBounds) {
            return;
        }
        PageLearner learner = indexes.learner(reader);
        for (LearnedPage page : learner.knownPages()) {
            Range<Long> rows = Range.closedOpen(page.firstRow(), page.endRow());
            Counter reason = skipped.encloses(rows) ? null : reasonToSkip(fieldId, page, lookUps);
            if (reason != null) {
                file.request().counters().increment(reason);
                skipped.add(rows);
            }
        }
        if (wantsMembers || wantsBounds) {
            learner.start(wantsMembers);
            learners.add(learner);
        }
    }

    private @Nullable Counter reasonToSkip(int fieldId, LearnedPage page, List<long[]> lookUps) {
        if (excludesPage(fieldId, page.range())) {
            return Counter.PAGES_SKIPPED_BY_LEARNED_BOUNDS;
        }
        MembershipFilter members = page.members();
        return members == null || lookUps.stream().allMatch(members::mayContainAny)
                ? null
                : Counter.PAGES_SKIPPED_BY_LEARNED_FILTER;
    }

    /** Gives the cache what reading the row group has shown. */
    public void storeLearned() {
        learners.forEach(PageLearner::store);
    }

    public long retainedBytes() {
        long bytes = 0;
        for (PageLearner learner : learners) {
            bytes += learner.retainedBytes();
        }
        return bytes;
    }

    private void addExcludedPages(int fieldId, TypedLeaf column, ColumnIndex index, RangeSet<Long> skipped) {
        for (int page = 0; page < index.pages().size(); page++) {
            Location location = index.directory().pages().get(page);
            ValueRange range = StatisticsRanges.of(
                    file.footer(), column, index.pages().get(page), location.endEntry() - location.firstEntry());
            if (excludesPage(fieldId, range)) {
                skipped.add(Range.closedOpen(location.firstEntry(), location.endEntry()));
            }
        }
    }

    private boolean excludesPage(int fieldId, ValueRange range) {
        for (Conjunct conjunct : conjuncts) {
            if (conjunct.fieldIds().contains(fieldId) && conjunct.excludes(id -> id == fieldId ? range : rangeOf(id))) {
                return true;
            }
        }
        return false;
    }

    private ValueRange rangeOf(int fieldId) {
        return ranges.getOrDefault(fieldId, ValueRange.UNKNOWN);
    }
}
