package io.serac.write.parquet;

import static io.airlift.slice.SizeOf.sizeOf;

import io.airlift.compress.v3.Compressor;
import io.airlift.compress.v3.snappy.SnappyCompressor;
import io.airlift.compress.v3.zstd.ZstdCompressor;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Compresses and frames pages. Its buffers serve every column of every file that one thread writes. */
final class PageEncoder {
    private final Compression compression;
    private final @Nullable Compressor compressor;
    private final DynamicSliceOutput body = new DynamicSliceOutput(1024);
    private final DynamicSliceOutput header = new DynamicSliceOutput(64);
    private byte[] compressed = {};
    private int[] integers = {};

    PageEncoder(Compression compression) {
        this.compression = compression;
        this.compressor = switch (compression) {
            case ZSTD -> ZstdCompressor.create();
            case SNAPPY, LZ4 -> SnappyCompressor.create();
            case NONE, GZIP -> null;
        };
    }

    /** A page as it goes into the file, header included. */
    record EncodedPage(Slice bytes, int uncompressedSize) {}

    /** Working space, valid until the next call. */
    int[] integers(int count) {
        if (integers.length < count) {
            integers = new int[count];
        }
        return integers;
    }

    /** Where to write the next page's content. */
    DynamicSliceOutput startPage() {
        body.reset();
        return body;
    }

    /** Completes the header with the sizes and the checksum. */
    EncodedPage finishPage(PageHeader pageHeader) throws IOException {
        Slice payload = compress(body.slice());
        CRC32 checksum = new CRC32();
        checksum.update(payload.byteArray(), payload.byteArrayOffset(), payload.length());
        header.reset();
        Util.writePageHeader(
                pageHeader
                        .setUncompressed_page_size(body.size())
                        .setCompressed_page_size(payload.length())
                        .setCrc((int) checksum.getValue()),
                header);

        Slice page = Slices.allocate(header.size() + payload.length());
        page.setBytes(0, header.slice());
        page.setBytes(header.size(), payload);
        return new EncodedPage(page, header.size() + body.size());
    }

    private Slice compress(Slice input) throws IOException {
        if (compressor != null) {
            int capacity = compressor.maxCompressedLength(input.length());
            if (compressed.length < capacity) {
                compressed = new byte[capacity];
            }
            int length = compressor.compress(
                    input.byteArray(), input.byteArrayOffset(), input.length(), compressed, 0, compressed.length);
            return Slices.wrappedBuffer(compressed, 0, length);
        }
        if (compression == Compression.GZIP) {
            DynamicSliceOutput output = new DynamicSliceOutput(input.length() / 2);
            try (OutputStream gzip = new GZIPOutputStream(output)) {
                input.getBytes(0, gzip, input.length());
            }
            return output.slice();
        }
        return input;
    }

    long retainedBytes() {
        return body.getRetainedSize() + sizeOf(compressed) + sizeOf(integers);
    }
}
