package io.serac.format.parquet.page;

import static io.serac.format.parquet.encoding.ParquetException.damaged;
import static io.serac.format.parquet.page.FileBytes.SMALL_BYTES;
import static io.serac.format.parquet.page.FileBytes.WINDOW_BYTES;
import static java.util.Objects.requireNonNullElseGet;

import io.airlift.slice.Slice;
import io.serac.format.nested.Leaf;
import io.serac.format.parquet.encoding.Buffers;
import io.serac.format.parquet.encoding.Limits;
import io.serac.format.parquet.metadata.ByteRange;
import io.serac.format.parquet.metadata.ColumnChunk;
import io.serac.format.parquet.metadata.PageDirectory;
import io.serac.format.parquet.metadata.PageDirectory.Location;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The pages of one column chunk, from the cache or else from storage. Nothing is fetched until a page is asked for. */
public final class ChunkPages {
    private static final int LARGE_CHUNK_BYTES = 1 << 20;

    private final RowGroupPages group;
    private final ParquetFile file;
    private final Leaf leaf;
    private final ColumnChunk chunk;
    private final long totalEntries;

    /** Pages that were looked at before their turn, by their first entry. */
    private final NavigableMap<Long, Page> peeked = new TreeMap<>();

    private @Nullable PageDirectory directory;
    private BufferPool.@Nullable Lease lease;
    private @Nullable Page loaded;
    private boolean loadedIsCached;
    private long loadedEntry;
    private long nextEntry;
    private long readAheadFrom;
    private int pagesUsed;
    private int pagesDecoded;

    ChunkPages(RowGroupPages group, Leaf leaf) {
        this.group = group;
        this.file = group.file();
        this.leaf = leaf;
        this.chunk = group.rowGroup().chunk(leaf);
        this.totalEntries = leaf.maxRepetition() == 0 ? group.rowGroup().rowCount() : chunk.valueCount();
    }

    public ParquetFile file() {
        return file;
    }

    public Leaf leaf() {
        return leaf;
    }

    public ColumnChunk chunk() {
        return chunk;
    }

    /** Rows, unless the column is repeated. */
    public long totalEntries() {
        return totalEntries;
    }

    public ChunkKey key() {
        return key(chunk.range().start());
    }

    private ChunkKey key(long offset) {
        return new ChunkKey(file.footer().serial(), group.rowGroup().ordinal(), leaf.column(), offset);
    }

    /** Whether the place of every page is known without reading the chunk. */
    public boolean isLocated() {
        return directory().entryCount() == totalEntries;
    }

    public void setDirectory(PageDirectory known) {
        directory = known;
        file.shared().directories.put(key(), known);
    }

    private PageDirectory directory() {
        if (directory == null) {
            PageDirectory cached = file.shared().directories.getIfPresent(key());
            directory = cached == null ? PageDirectory.empty(chunk) : cached;
        }
        return directory;
    }

    /** The page that holds this entry, which is below {@link #totalEntries}. */
    public Location locate(long entry) {
        nextEntry = entry;
        while (directory().entryCount() <= entry) {
            ByteRange range = directory().unwalked().limit(WINDOW_BYTES);
            releaseBefore(range.start());
            setDirectory(directory().extend(read(range, range), totalEntries));
        }
        return directory().pages().get(directory().pageOf(entry));
    }

    /** A page that the cache does not keep is valid only until the next is loaded. */
    public Page load(Location location) {
        pagesUsed++;
        nextEntry = location.firstEntry();
        dropPeekedBefore(nextEntry);
        Page page = peeked.remove(nextEntry);
        Page cached = page == null ? throughCache(location) : null;
        loadedIsCached = cached != null;
        if (page == null) {
            page = cached == null ? decode(location, renewLease()) : cached;
        }
        loaded = page;
        loadedEntry = nextEntry;
        return page;
    }

    /** The page that {@link #load} will give. The page that was loaded last stays valid. */
    public Page peek(Location location) {
        if (loaded != null && loadedEntry == location.firstEntry()) {
            return loaded;
        }
        return peeked.computeIfAbsent(
                location.firstEntry(),
                _ -> requireNonNullElseGet(throughCache(location), () -> decode(location, Buffers.FRESH)));
    }

    /** What the page that was loaded last takes outside the cache. */
    public long retainedBytes() {
        return loaded == null || loadedIsCached ? 0 : loaded.retainedBytes();
    }

    public void dropPeekedBefore(long entry) {
        peeked.headMap(entry).clear();
    }

    private boolean usesCache() {
        return file.request().options().dataCache();
    }

    /** Null if the cache has no use for the page, which is then better decompressed into a buffer that is used again. */
    private @Nullable Page throughCache(Location location) {
        if (!usesCache()) {
            return null;
        }
        double expansion = Math.max(
                1,
                (double) chunk.uncompressedSize()
                        / (double) Math.max(1, chunk.range().length()));
        long expectedBytes = (long) Math.min(
                Limits.PAGE_BYTES, expansion * (double) location.range().length());
        return file.shared()
                .pages
                .getIfWorthKeeping(key(location.range().start()), expectedBytes, () -> decode(location, Buffers.FRESH));
    }

    private Buffers renewLease() {
        if (lease == null) {
            lease = file.shared().buffers.new Lease();
        }
        lease.release();
        return lease;
    }

    private Page decode(Location location, Buffers buffers) {
        ByteRange range = location.range();
        releaseBefore(range.start());
        ByteRange rest = new ByteRange(range.start(), chunk.range().end());
        Slice bytes = read(range, rest.limit(Math.max(range.length(), SMALL_BYTES)));
        readAhead(range);
        pagesDecoded++;
        return decoder().data(bytes, location.endEntry() - location.firstEntry(), buffers);
    }

    public Page loadDictionary() {
        ByteRange whole = chunk.range();
        // The dictionary of a large chunk may rule the chunk out, so it is fetched alone.
        boolean alone = whole.length() > LARGE_CHUNK_BYTES;
        ByteRange range = new ByteRange(whole.start(), chunk.dataOffset());
        if (directory().pages().isEmpty() && (!alone || range.length() <= 0 || !whole.contains(range))) {
            locate(0);
        }
        if (!directory().pages().isEmpty()) {
            range = beforeFirstPage();
        }
        if (range.length() == 0) {
            throw damaged("it is dictionary-encoded, but has no dictionary page");
        }
        Limits.check("the compressed size of a page", range.length(), Limits.PAGE_BYTES);
        return decoder().dictionary(alone ? file.bytes().read(range) : read(range, range));
    }

    private ByteRange beforeFirstPage() {
        return new ByteRange(
                chunk.range().start(), directory().pages().getFirst().range().start());
    }

    private PageDecoder decoder() {
        return new PageDecoder(leaf, Codecs.of(chunk.codec()));
    }

    private Slice read(ByteRange range, ByteRange around) {
        if (!file.bytes().has(range)) {
            group.fetchWith(this, range);
        }
        return file.bytes().read(range, around);
    }

    /** Lets go of bytes that only this chunk has passed, and that hold no dictionary which may yet be needed. */
    private void releaseBefore(long offset) {
        if (pagesUsed > 1) {
            long start = chunk.range().start();
            file.bytes().release(range -> range.start() >= start && range.end() <= offset);
        }
    }

    private void readAhead(ByteRange current) {
        if (chunk.range().length() <= WINDOW_BYTES || !file.bytes().isRemote()) {
            return;
        }
        long fetchedEnd = file.bytes().fetchedEnd(current);
        if (fetchedEnd > readAheadFrom) {
            readAheadFrom = fetchedEnd;
            List<ByteRange> ranges = new ArrayList<>();
            addWanted(ranges, fetchedEnd);
            file.bytes().plan(ranges);
        }
    }

    /** Adds the next window's worth of what is neither cached nor ruled out, and ends beyond {@code offset}. */
    void addWanted(List<ByteRange> ranges, long offset) {
        PageDirectory known = directory();
        long budget = WINDOW_BYTES;
        boolean dictionaryWanted = pagesUsed <= 1 && offset == 0;
        for (Location page : known.pages()) {
            if (page.endEntry() > nextEntry && page.range().end() > offset && isLive(page) && !isCached(page)) {
                if (dictionaryWanted) {
                    ranges.add(beforeFirstPage().limit(WINDOW_BYTES));
                    dictionaryWanted = false;
                }
                ranges.add(page.range());
                budget -= page.range().length();
                if (budget <= 0) {
                    return;
                }
            }
        }
        if (!isLocated()) {
            ranges.add(known.unwalked().limit(WINDOW_BYTES));
        }
    }

    private boolean isLive(Location page) {
        return leaf.maxRepetition() > 0 || group.rows().overlaps(page.firstEntry(), page.endEntry());
    }

    private boolean isCached(Location page) {
        return usesCache() && file.shared().pages.contains(key(page.range().start()));
    }

    void close() {
        if (lease != null) {
            lease.release();
        }
        Counters counters = file.request().counters();
        if (pagesUsed > 0 || pagesDecoded > 0) {
            counters.increment(pagesDecoded > 0 ? Counter.COLUMN_CHUNKS_READ : Counter.COLUMN_CHUNKS_FROM_CACHE);
            counters.add(Counter.PAGES_READ, pagesDecoded);
        }
        if (directory == null || directory.pages().size() == pagesUsed) {
            return;
        }
        long ruledOut = directory.pages().stream().filter(page -> !isLive(page)).count();
        counters.add(Counter.PAGES_SKIPPED_BY_INDEX, ruledOut);
        counters.add(
                Counter.PAGES_SKIPPED_BY_SELECTION,
                Math.max(0, directory.pages().size() - ruledOut - pagesUsed));
    }
}
