package io.serac.write.parquet;

import com.google.common.io.CountingOutputStream;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.serac.write.parquet.PageEncoder.EncodedPage;
import io.trino.spi.block.ValueBlock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * Encodes one column of one row group. Values are only copied as they arrive and are encoded a page at a time, so a
 * dictionary stays in the processor's cache even when rows alternate between many open files.
 */
final class ColumnChunkWriter {
    private static final int MAX_DICTIONARY_BYTES = 1 << 20;

    private final LeafColumn leaf;
    private final ParquetOptions options;
    private final PageEncoder encoder;
    private final ValueBuffer values;
    private final ChunkIndex index;
    private final @Nullable BloomFilterBuilder bloomFilter;
    private final List<ValueVisitor> visitors = new ArrayList<>();

    // Empty for as long as the page has seen only non-null top-level values.
    private final DynamicSliceOutput definitions = new DynamicSliceOutput(0);
    private final DynamicSliceOutput repetitions = new DynamicSliceOutput(0);
    private int pageEntries;

    private final List<Slice> pages = new ArrayList<>();
    private final Map<Encoding, Integer> pageCounts = new EnumMap<>(Encoding.class);
    private boolean dictionaryOpen = true;
    private long entries;
    private long flushedRows;
    private long compressedBytes;
    private long uncompressedBytes;

    /** A chunk in the file, and the parts of it that are written after the last row group. */
    record WrittenChunk(
            ColumnChunk metadata,
            Optional<ColumnIndex> columnIndex,
            OffsetIndex offsetIndex,
            Optional<Slice> bloomFilter,
            long nanCount) {}

    ColumnChunkWriter(LeafColumn leaf, ParquetOptions options, PageEncoder encoder, @Nullable DistinctSketch sketch) {
        this.leaf = leaf;
        this.options = options;
        this.encoder = encoder;
        this.index = new ChunkIndex(leaf);
        this.values = switch (leaf.element().getType()) {
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> new BinaryBuffer(leaf, options.deltaLengthEncoding());
            default -> new NumberBuffer(leaf);
        };
        Double falsePositiveRate = leaf.isOrdered() && leaf.type().typeId() != TypeID.BOOLEAN
                ? options.bloomFilters().get(leaf.fieldId().orElseThrow())
                : null;
        this.bloomFilter = falsePositiveRate == null ? null : new BloomFilterBuilder(falsePositiveRate);
        if (bloomFilter != null) {
            visitors.add(bloomFilter);
        }
        if (sketch != null) {
            visitors.add(sketch);
        }
    }

    /** Appends non-null values of a top-level column. */
    void appendFlat(ValueBlock block, int[] positions) {
        values.append(block, positions, positions.length);
        pageEntries += positions.length;
    }

    void append(ValueBlock block, Slots slots) {
        int[] present = encoder.integers(slots.size);
        int count = 0;
        for (int position : slots.positions) {
            present[count] = position;
            count += position == Slots.ENDED ? 0 : 1;
        }
        values.append(block, present, count);
        if (count < slots.size) {
            catchUpDefinitions();
            definitions.writeBytes(slots.definitions);
        }
        if (leaf.maxRepetition() > 0) {
            repetitions.writeBytes(slots.repetitions);
        }
        pageEntries += slots.size;
    }

    private void catchUpDefinitions() {
        while (definitions.size() < pageEntries) {
            definitions.writeByte(leaf.maxDefinition());
        }
    }

    boolean isPageFull() {
        return values.plainBytes() + repetitions.size() >= options.pageBytes();
    }

    /** Ends the page, given the number of rows that the row group now has. */
    void flushPage(long rows) throws IOException {
        if (pageEntries == 0) {
            return;
        }
        DynamicSliceOutput body = encoder.startPage();
        if (values.size() < pageEntries) {
            catchUpDefinitions();
        }
        writeLevels(repetitions, leaf.maxRepetition(), body);
        writeLevels(definitions, leaf.maxDefinition(), body);
        Encoding encoding = writeValues(body);
        EncodedPage page = encoder.finishPage(new PageHeader()
                .setType(PageType.DATA_PAGE)
                .setData_page_header(new DataPageHeader(pageEntries, encoding, Encoding.RLE, Encoding.RLE)));

        index.addPage(
                values,
                pageEntries - values.size(),
                new PageLocation(compressedBytes, page.bytes().length(), flushedRows));
        pages.add(page.bytes());
        pageCounts.merge(encoding, 1, Integer::sum);
        compressedBytes += page.bytes().length();
        uncompressedBytes += page.uncompressedSize();
        entries += pageEntries;
        flushedRows = rows;
        pageEntries = 0;
        values.clearValues();
        definitions.reset();
        repetitions.reset();
    }

    private void writeLevels(DynamicSliceOutput levels, int maxLevel, DynamicSliceOutput body) {
        if (maxLevel == 0) {
            return;
        }
        int start = body.size();
        body.writeInt(0);
        if (levels.size() == 0) {
            HybridEncoder.writeRun(maxLevel, pageEntries, HybridEncoder.bitWidth(maxLevel), body);
        } else {
            int[] widened = encoder.integers(pageEntries);
            Slice bytes = levels.slice();
            for (int i = 0; i < pageEntries; i++) {
                widened[i] = bytes.getByte(i);
            }
            HybridEncoder.encode(widened, pageEntries, HybridEncoder.bitWidth(maxLevel), body);
        }
        body.getUnderlyingSlice().setInt(start, body.size() - start - Integer.BYTES);
    }

    private Encoding writeValues(SliceOutput body) {
        boolean firstValues = values.dictionarySize() == 0;
        if (dictionaryOpen && (values.size() > 0 || !firstValues)) {
            // A dictionary that does not halve the first page is not worth its ids: the codec does as well without.
            long limit = firstValues ? Math.min(MAX_DICTIONARY_BYTES, values.plainBytes() / 2) : MAX_DICTIONARY_BYTES;
            int[] ids = encoder.integers(values.size());
            dictionaryOpen = values.lookUp(ids, limit);
            if (dictionaryOpen) {
                int bitWidth = HybridEncoder.bitWidth(values.dictionarySize() - 1);
                body.writeByte(bitWidth);
                HybridEncoder.encode(ids, values.size(), bitWidth, body);
                return Encoding.RLE_DICTIONARY;
            }
        }
        visitors.forEach(values::visitValues);
        return values.writeValues(body);
    }

    /** About what the chunk would add to the file now. */
    long bufferedBytes() {
        return compressedBytes
                + values.plainBytes()
                + values.dictionaryBytes()
                + definitions.size()
                + repetitions.size();
    }

    long retainedBytes() {
        return compressedBytes
                + values.retainedBytes()
                + definitions.getRetainedSize()
                + repetitions.getRetainedSize()
                + (bloomFilter == null ? 0 : bloomFilter.retainedBytes());
    }

    WrittenChunk writeTo(CountingOutputStream output, long rows) throws IOException {
        flushPage(rows);
        long start = output.getCount();
        ColumnMetaData metadata = new ColumnMetaData();
        Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
        if (values.dictionarySize() > 0) {
            visitors.forEach(values::visitDictionary);
            values.writeDictionary(encoder.startPage());
            EncodedPage page = encoder.finishPage(new PageHeader()
                    .setType(PageType.DICTIONARY_PAGE)
                    .setDictionary_page_header(new DictionaryPageHeader(values.dictionarySize(), Encoding.PLAIN)));
            output.write(page.bytes().byteArray());
            uncompressedBytes += page.uncompressedSize();
            encodings.add(Encoding.PLAIN);
            metadata.setDictionary_page_offset(start)
                    .addToEncoding_stats(new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN, 1));
        }
        long firstDataPage = output.getCount();
        for (Slice page : pages) {
            output.write(page.byteArray());
        }
        encodings.addAll(pageCounts.keySet());
        pageCounts.forEach((encoding, count) ->
                metadata.addToEncoding_stats(new PageEncodingStats(PageType.DATA_PAGE, encoding, count)));
        metadata.setType(leaf.element().getType())
                .setEncodings(List.copyOf(encodings))
                .setPath_in_schema(leaf.path())
                .setCodec(options.compression().codec())
                .setNum_values(entries)
                .setTotal_uncompressed_size(uncompressedBytes)
                .setTotal_compressed_size(output.getCount() - start)
                .setData_page_offset(firstDataPage)
                .setStatistics(index.statistics());
        return new WrittenChunk(
                new ColumnChunk(0).setMeta_data(metadata),
                index.columnIndex(),
                index.offsetIndex(firstDataPage),
                bloomFilter == null ? Optional.empty() : Optional.of(bloomFilter.build()),
                index.nanCount());
    }
}
