package io.serac.format.parquet.page;

import static io.airlift.slice.SizeOf.sizeOf;
import static io.serac.format.parquet.encoding.ParquetException.damaged;
import static io.serac.format.parquet.encoding.ParquetException.unsupported;

import io.airlift.slice.Slice;
import io.serac.format.nested.Leaf;
import io.serac.format.parquet.encoding.Buffers;
import io.serac.format.parquet.encoding.ByteInput;
import io.serac.format.parquet.encoding.HybridRuns;
import io.serac.format.parquet.encoding.PageValidity;
import io.serac.format.parquet.encoding.ValueDecoder;
import io.serac.format.parquet.encoding.Values;
import io.serac.format.parquet.metadata.PageHeader;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** Turns the stored bytes of one column's pages, header first, into pages. */
record PageDecoder(Leaf leaf, CompressionCodec codec) {
    private static final int OBJECT_BYTES = 200;

    Page dictionary(Slice bytes) {
        ByteInput input = new ByteInput(bytes);
        PageHeader header = new PageHeader(input);
        if (!header.isDictionary()) {
            throw damaged("its first page is not the dictionary that the others use");
        }
        if (header.encoding() != Encoding.PLAIN && header.encoding() != Encoding.PLAIN_DICTIONARY) {
            throw unsupported("the encoding %s is not supported for a dictionary", header.encoding());
        }
        ByteInput content = decompress(header, input, Buffers.FRESH);
        Values values = ValueDecoder.of(leaf.element()).plain(content, header.valueCount());
        return new Page(header.valueCount(), null, null, null, values, sizeOf(content.data()));
    }

    /** Byte strings, which vectors go on pointing to, never lie in {@code buffers}. */
    Page data(Slice bytes, long expectedSize, Buffers buffers) {
        ByteInput input = new ByteInput(bytes);
        PageHeader header = new PageHeader(input);
        if (!header.isData() || header.valueCount() != expectedSize) {
            throw damaged("a page has %s values where %s are expected", header.valueCount(), expectedSize);
        }
        ValueDecoder decoder = ValueDecoder.of(leaf.element());
        Encoding encoding = header.encoding();
        boolean pointedTo =
                decoder.yieldsBytes() && (encoding == Encoding.PLAIN || encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY);
        ByteInput content = decompress(header, input, pointedTo ? Buffers.FRESH : buffers);

        HybridRuns repetitions = levels(header, content, true);
        HybridRuns definitions = levels(header, content, false);
        PageValidity validity = definitions == null ? null : PageValidity.of(definitions, leaf.maxDefinition());
        int size = header.valueCount();
        Values values = decoder.decode(encoding, content, validity == null ? size : validity.valueCount(), buffers);

        byte[] data = content.data();
        long retained = OBJECT_BYTES
                + sizeOf(data)
                + values.extraBytes(data)
                + (repetitions == null ? 0 : repetitions.extraBytes(data))
                + (definitions == null ? 0 : definitions.extraBytes(data))
                + (validity == null ? 0 : validity.retainedBytes());
        return new Page(size, repetitions, definitions, validity, values, retained);
    }

    private ByteInput decompress(PageHeader header, ByteInput input, Buffers buffers) {
        ByteInput stored = input.split(header.compressedSize());
        if (header.crc().isPresent()) {
            CRC32 checksum = new CRC32();
            checksum.update(stored.data(), stored.position(), stored.remaining());
            if ((int) checksum.getValue() != header.crc().getAsInt()) {
                throw damaged("a page does not match its CRC checksum");
            }
        }
        // A version 2 page keeps its levels uncompressed.
        int levelBytes = header.repetitionBytes() + header.definitionBytes();
        int levels = stored.take(levelBytes);
        int size = header.uncompressedSize();
        CompressionCodec pageCodec = header.isCompressed() ? codec : CompressionCodec.UNCOMPRESSED;
        Codecs.checkExpansion(pageCodec, stored.remaining(), size - levelBytes);
        byte[] content = buffers.allocate(size);
        System.arraycopy(stored.data(), levels, content, 0, levelBytes);
        Codecs.decompress(pageCodec, stored, content, levelBytes, size - levelBytes);
        return new ByteInput(content, 0, size);
    }

    private @Nullable HybridRuns levels(PageHeader header, ByteInput content, boolean repetition) {
        int highest = repetition ? leaf.maxRepetition() : leaf.maxDefinition();
        int width = Integer.SIZE - Integer.numberOfLeadingZeros(highest);
        if (header.isVersion2()) {
            ByteInput levels = content.split(repetition ? header.repetitionBytes() : header.definitionBytes());
            return highest == 0 ? null : HybridRuns.parse(levels, width, header.valueCount());
        }
        if (highest == 0) {
            return null;
        }
        Encoding encoding = repetition ? header.repetitionEncoding() : header.definitionEncoding();
        return switch (encoding) {
            case RLE -> HybridRuns.parse(content.split(content.readInt()), width, header.valueCount());
            case BIT_PACKED -> HybridRuns.parseBitPacked(content, width, header.valueCount());
            default -> throw unsupported("the encoding %s is not supported for levels", encoding);
        };
    }
}
