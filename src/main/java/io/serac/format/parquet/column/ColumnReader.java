package io.serac.format.parquet.column;

import io.serac.cache.CacheRegion;
import io.serac.format.parquet.encoding.ByteValues;
import io.serac.format.parquet.encoding.HybridRuns;
import io.serac.format.parquet.encoding.LongValues;
import io.serac.format.parquet.encoding.PageValidity;
import io.serac.format.parquet.encoding.ParquetException;
import io.serac.format.parquet.encoding.Rows;
import io.serac.format.parquet.metadata.PageDirectory.Location;
import io.serac.format.parquet.page.ChunkPages;
import io.serac.format.parquet.page.Page;
import io.serac.vector.Vector;
import io.trino.spi.block.Block;
import io.trino.spi.block.ByteArrayBlock;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads rows of one column chunk, touching only the pages that hold them. */
public final class ColumnReader {
    private static final int LARGE_PAGE_ROWS = 4096;

    private final TypedLeaf column;
    private final ChunkPages pages;
    private final CacheRegion<ChunkDictionary.Key, ChunkDictionary> dictionaries;

    private @Nullable ChunkDictionary dictionary;
    private @Nullable Page page;
    private @Nullable BiConsumer<Location, Page> observer;
    private int pageStart;
    private long uncachedDictionaryBytes;

    public ColumnReader(
            TypedLeaf column, ChunkPages pages, CacheRegion<ChunkDictionary.Key, ChunkDictionary> dictionaries) {
        this.column = column;
        this.pages = pages;
        this.dictionaries = dictionaries;
    }

    public TypedLeaf column() {
        return column;
    }

    public ChunkPages pages() {
        return pages;
    }

    /** The observer is shown each page that is loaded for a row, and must not keep it. */
    public void observePages(BiConsumer<Location, Page> newObserver) {
        observer = newObserver;
    }

    /** @param rows rows of a column that is not repeated */
    public Vector read(Rows rows, VectorArrays arrays) {
        try {
            VectorBuilder builder = new VectorBuilder(rows.count(), arrays);
            if (rows.count() == 0) {
                builder.append(column.noValues(), null, rows);
                return builder.build(column.conversion(), null);
            }
            forEachPage(rows, (source, inPage) -> append(builder, source, source.validity(), inPage));
            return builder.build(column.conversion(), dictionary);
        } catch (ParquetException e) {
            throw pages.file().failure(column.leaf(), e);
        }
    }

    /** Values that the engine keeps in fewer than 8 bytes, without widening them first; null for other columns. */
    public @Nullable Block readNarrow(Rows rows) {
        if (!(column.conversion() instanceof Conversion.Identity)) {
            return null;
        }
        try {
            return switch (column.type().typeId()) {
                case INTEGER, DATE, FLOAT -> readInts(rows);
                case BOOLEAN -> readBooleans(rows);
                default -> null;
            };
        } catch (ParquetException e) {
            throw pages.file().failure(column.leaf(), e);
        }
    }

    private Block readInts(Rows rows) {
        VectorBuilder builder = new VectorBuilder(rows.count());
        forEachPage(rows, (source, inPage) -> {
            if (source.values() instanceof LongValues.Ints ints) {
                builder.appendInts(ints, source.validity(), inPage);
            } else {
                append(builder, source, source.validity(), inPage);
            }
        });
        return builder.buildInts(dictionary);
    }

    /** Only for a range of rows inside one page without nulls. */
    private @Nullable Block readBooleans(Rows rows) {
        if (rows.offsets() != null || rows.count() == 0) {
            return null;
        }
        Page source = seek(rows.base());
        int first = rows.base() - pageStart;
        if (source.validity() != null
                || rows.count() > source.size() - first
                || !(source.values() instanceof LongValues.Bits bits)) {
            return null;
        }
        byte[] flags = new byte[rows.count()];
        bits.read(first, flags);
        return new ByteArrayBlock(flags.length, Optional.empty(), flags);
    }

    private void forEachPage(Rows rows, BiConsumer<Page, Rows> action) {
        int done = 0;
        while (done < rows.count()) {
            Page current = seek(rows.get(done));
            Rows inPage = rows.within(done, pageStart, pageStart + current.size());
            action.accept(current, inPage);
            done += inPage.count();
        }
    }

    /** Where a batch from this row should end, because a page ends there that is costly to join with the next. */
    public long preferredEnd(long row) {
        if (page == null || page.size() < LARGE_PAGE_ROWS || row >= pageStart + page.size()) {
            return Long.MAX_VALUE;
        }
        boolean costly = page.values() instanceof ByteValues || page.values() instanceof LongValues.Bits;
        return costly ? pageStart + page.size() : Long.MAX_VALUE;
    }

    /** All values of a page, without its nulls. */
    public Vector readValues(Page whole) {
        VectorBuilder builder = new VectorBuilder(whole.valueCount());
        append(builder, whole, null, Rows.range(0, whole.valueCount()));
        return builder.build(column.conversion(), dictionary);
    }

    private Page seek(int row) {
        if (page == null || row < pageStart || row - pageStart >= page.size()) {
            Location location = pages.locate(row);
            page = pages.load(location);
            pageStart = (int) location.firstEntry();
            if (observer != null) {
                observer.accept(location, page);
            }
        }
        return page;
    }

    private void append(VectorBuilder builder, Page source, @Nullable PageValidity validity, Rows rows) {
        if (source.values() instanceof HybridRuns ids) {
            builder.appendIds(ids, validity, rows, dictionary(validity != null).size());
        } else {
            builder.append(source.values(), validity, rows);
        }
    }

    /** The chunk must have one. */
    public ChunkDictionary dictionary() {
        return dictionary(false);
    }

    /** Kernels are quicker without a null entry, so there is one only if the statistics or a page call for it. */
    private ChunkDictionary dictionary(boolean nullNeeded) {
        if (dictionary == null || (nullNeeded && !dictionary.hasNull())) {
            boolean withNull = nullNeeded
                    || (column.leaf().maxDefinition() > 0
                            && pages.chunk().statistics().nullCount() > 0);
            ChunkDictionary.Key key = new ChunkDictionary.Key(pages.key(), column.type(), withNull);
            dictionary = usesCache() ? dictionaries.get(key, () -> loadDictionary(withNull)) : loadDictionary(withNull);
            uncachedDictionaryBytes = usesCache() && dictionaries.contains(key) ? 0 : dictionary.retainedBytes();
        }
        return dictionary;
    }

    private ChunkDictionary loadDictionary(boolean withNull) {
        return ChunkDictionary.of(pages.loadDictionary(), column.conversion(), withNull);
    }

    private boolean usesCache() {
        return pages.file().request().options().dataCache();
    }

    public long retainedBytes() {
        return pages.retainedBytes() + uncachedDictionaryBytes;
    }
}
