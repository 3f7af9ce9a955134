package io.serac.avro;

import static com.google.common.base.Preconditions.checkArgument;

import io.airlift.compress.v3.snappy.SnappyDecompressor;
import io.airlift.compress.v3.zstd.ZstdInputStream;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/** The block compressions that Iceberg writes. */
enum AvroCodec {
    NONE,
    DEFLATE,
    SNAPPY,
    ZSTANDARD;

    private static final int MAX_BLOCK_BYTES = 512 << 20;
    // Snappy's longest copy, of 64 bytes, takes 3 to write.
    private static final int MAX_SNAPPY_RATIO = 32;
    private static final int INFLATE_BUFFER_BYTES = 8192;

    static AvroCodec named(String name) {
        return switch (name) {
            case "null" -> NONE;
            case "deflate" -> DEFLATE;
            case "snappy" -> SNAPPY;
            case "zstandard" -> ZSTANDARD;
            default -> throw new UnsupportedOperationException("its Avro codec '" + name + "' is not supported");
        };
    }

    static void checkBlockSize(long size) {
        checkArgument(size >= 0, "a block has a negative size");
        if (size > MAX_BLOCK_BYTES) {
            throw new UnsupportedOperationException("a block is past the limit of " + MAX_BLOCK_BYTES + " bytes");
        }
    }

    Slice decompress(Slice stored) throws IOException {
        return switch (this) {
            case NONE -> stored;
            case DEFLATE -> {
                try (Inflater inflater = new Inflater(true)) {
                    yield drain(new InflaterInputStream(stored.getInput(), inflater, INFLATE_BUFFER_BYTES));
                }
            }
            case SNAPPY -> snappy(stored);
            case ZSTANDARD -> drain(new ZstdInputStream(stored.getInput()));
        };
    }

    private static Slice drain(InputStream stream) throws IOException {
        try (stream) {
            byte[] bytes = stream.readNBytes(MAX_BLOCK_BYTES + 1);
            checkBlockSize(bytes.length);
            return Slices.wrappedBuffer(bytes);
        }
    }

    private static Slice snappy(Slice stored) {
        int size = stored.length() - Integer.BYTES;
        checkArgument(size > 0, "a Snappy block is too short");
        SnappyDecompressor snappy = SnappyDecompressor.create();
        int length = snappy.getUncompressedLength(stored.byteArray(), stored.byteArrayOffset());
        checkArgument(length <= (long) size * MAX_SNAPPY_RATIO, "a block claims %s bytes", length);
        checkBlockSize(length);
        byte[] bytes = new byte[length];
        snappy.decompress(stored.byteArray(), stored.byteArrayOffset(), size, bytes, 0, length);
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        checkArgument(
                (int) checksum.getValue() == Integer.reverseBytes(stored.getInt(size)), "a block fails its checksum");
        return Slices.wrappedBuffer(bytes);
    }
}
