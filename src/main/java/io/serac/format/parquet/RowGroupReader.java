package io.serac.format.parquet;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.serac.cache.CacheRegion;
import io.serac.format.nested.ColumnSource;
import io.serac.format.nested.NestedColumnReader;
import io.serac.format.parquet.column.ChunkDictionary;
import io.serac.format.parquet.column.ChunkMeter;
import io.serac.format.parquet.column.ColumnReader;
import io.serac.format.parquet.column.NestedLeafPages;
import io.serac.format.parquet.column.TypedLeaf;
import io.serac.format.parquet.column.VectorArrays;
import io.serac.format.parquet.encoding.Rows;
import io.serac.format.parquet.page.ChunkPages;
import io.serac.format.parquet.page.RowGroupPages;
import io.serac.vector.ConstantVector;
import io.serac.vector.Selection;
import io.serac.vector.Vector;
import io.trino.spi.block.Block;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The readers of a request's fields in one row group. */
final class RowGroupReader {
    private static final int MAX_BATCH_ROWS = 8192;

    private final RowGroupPages pages;
    private final CacheRegion<ChunkDictionary.Key, ChunkDictionary> dictionaries;
    private final Map<Integer, ColumnReader> flat = new HashMap<>();
    private final Map<Integer, NestedColumnReader> nested = new HashMap<>();
    private final Map<Integer, Vector> constants;
    private final BatchSizer sizer = new BatchSizer();
    private final int batchRows;

    RowGroupReader(
            RowGroupPages pages,
            ParquetColumnBindings columns,
            CacheRegion<ChunkDictionary.Key, ChunkDictionary> dictionaries) {
        this.pages = pages;
        this.dictionaries = dictionaries;
        this.constants = columns.constants();
        columns.flat().forEach(this::openFlat);
        int nestedLeaves = columns.assembled().values().stream()
                .mapToInt(column -> column.leaves().size())
                .sum();
        columns.assembled().forEach((fieldId, column) -> openNested(fieldId, column, nestedLeaves));
        double bytes = 1;
        for (ChunkPages chunk : pages.chunks()) {
            bytes += (double) Math.max(0, chunk.chunk().uncompressedSize());
        }
        this.batchRows = Math.clamp(
                (long) (BatchSizer.MAX_BATCH_BYTES / bytes * pages.rowGroup().rowCount()), 1, MAX_BATCH_ROWS);
    }

    private void openFlat(int fieldId, TypedLeaf column) {
        ChunkPages chunk = pages.add(column.leaf());
        flat.put(fieldId, new ColumnReader(column, chunk, dictionaries));
        sizer.add(fieldId, new ChunkMeter(chunk, null, BatchSizer.MAX_UNMEASURED_BYTES), row -> row);
    }

    private void openNested(int fieldId, ColumnSource.Assembled column, int nestedLeaves) {
        String location = pages.file().request().file().location();
        List<ChunkMeter> meters = new ArrayList<>();
        NestedColumnReader reader = column.open((leaf, type) -> {
            ChunkPages chunk = pages.add(leaf);
            ColumnReader values =
                    type == null ? null : new ColumnReader(TypedLeaf.of(location, leaf, type), chunk, dictionaries);
            meters.add(new ChunkMeter(chunk, values, BatchSizer.MAX_UNMEASURED_BYTES / nestedLeaves));
            return new NestedLeafPages(chunk, values);
        });
        nested.put(fieldId, reader);
        for (int index = 0; index < meters.size(); index++) {
            int leaf = index;
            sizer.add(fieldId, meters.get(leaf), row -> forgettingOnFailure(() -> reader.skipTo(leaf, row)));
        }
    }

    private <T> T forgettingOnFailure(Supplier<T> read) {
        try {
            return read.get();
        } catch (RuntimeException e) {
            pages.file().forget();
            throw e;
        }
    }

    BatchSizer sizer() {
        return sizer;
    }

    RowGroupPages pages() {
        return pages;
    }

    /** Follows the page boundaries of the largest column only, so that many such columns do not make the batches tiny. */
    long batchEnd(long firstRow) {
        long end = Math.min(firstRow + batchRows, pages.rowGroup().rowCount());
        long preferred = end;
        long largest = -1;
        for (ColumnReader column : flat.values()) {
            long columnEnd = column.preferredEnd(firstRow);
            if (columnEnd != Long.MAX_VALUE && column.pages().chunk().uncompressedSize() > largest) {
                largest = column.pages().chunk().uncompressedSize();
                preferred = Math.min(end, columnEnd);
            }
        }
        return preferred;
    }

    ColumnReader flatColumn(int fieldId) {
        return requireNonNull(flat.get(fieldId));
    }

    /** @param rows counted from row {@code firstRow} of the row group */
    Vector read(int fieldId, int firstRow, Selection rows, VectorArrays arrays) {
        ColumnReader column = flat.get(fieldId);
        if (column != null) {
            return column.read(Rows.of(firstRow, rows.positions(), 0, rows.size()), arrays);
        }
        Vector constant = constants.get(fieldId);
        if (constant != null) {
            return new ConstantVector(constant, rows.size());
        }
        NestedColumnReader assembled = nested.get(fieldId);
        checkArgument(assembled != null, "Field %s was not requested", fieldId);
        return forgettingOnFailure(() -> assembled.read(firstRow, rows.positions(), rows.size()));
    }

    @Nullable
    Block readNarrow(int fieldId, int firstRow, Selection rows) {
        ColumnReader column = flat.get(fieldId);
        return column == null ? null : column.readNarrow(Rows.of(firstRow, rows.positions(), 0, rows.size()));
    }

    long retainedBytes() {
        long bytes = sizer.batchBytes();
        for (ColumnReader column : flat.values()) {
            bytes += column.retainedBytes();
        }
        for (NestedColumnReader column : nested.values()) {
            bytes += column.retainedBytes();
        }
        return bytes;
    }
}
