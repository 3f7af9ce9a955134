package io.serac.write.parquet;

import static io.airlift.slice.SizeOf.sizeOf;
import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.airlift.slice.Slices;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.Int128;
import io.trino.spi.type.UuidType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.UUID;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForInteger;
import org.apache.parquet.format.Encoding;

/** Values that Parquet stores as byte arrays of varying or fixed length. */
final class BinaryBuffer implements ValueBuffer {
    private final LeafColumn leaf;
    private final boolean deltaLengths;
    private final int prefixBytes;
    private final ByteStrings values = new ByteStrings();
    private final ByteStrings entries = new ByteStrings();
    private int[] slots = {}; // open addressing; an entry's id plus one

    BinaryBuffer(LeafColumn leaf, boolean deltaLengths) {
        this.leaf = leaf;
        this.prefixBytes = leaf.element().isSetType_length() ? 0 : Integer.BYTES;
        this.deltaLengths = deltaLengths && prefixBytes > 0;
    }

    @Override
    public void append(ValueBlock block, int[] positions, int count) {
        TypeID kind = leaf.type().typeId();
        if (kind == TypeID.STRING || kind == TypeID.BINARY) {
            VariableWidthBlock strings = (VariableWidthBlock) block;
            byte[] bytes = strings.getRawSlice().byteArray();
            int base = strings.getRawSlice().byteArrayOffset();
            for (int i = 0; i < count; i++) {
                values.add(bytes, base + strings.getRawSliceOffset(positions[i]), strings.getSliceLength(positions[i]));
            }
            return;
        }
        for (int i = 0; i < count; i++) {
            Slice value = convert(block, positions[i]);
            values.add(value.byteArray(), value.byteArrayOffset(), value.length());
        }
    }

    private Slice convert(ValueBlock block, int position) {
        int length = leaf.element().getType_length();
        return switch (leaf.type().typeId()) {
            case UUID -> UuidType.UUID.getSlice(block, position);
            case DECIMAL ->
                Slices.wrappedBuffer(
                        ((Int128ArrayBlock) block).getInt128(position).toBigEndianBytes(),
                        Int128.SIZE - length,
                        length);
            case FIXED -> {
                Slice value = VARBINARY.getSlice(block, position);
                if (value.length() != length) {
                    throw new TrinoException(
                            CONSTRAINT_VIOLATION,
                            "Column %s holds values of exactly %s bytes, not %s"
                                    .formatted(leaf.name(), length, value.length()));
                }
                yield value;
            }
            default -> WellKnownBinary.fromExtended(VARBINARY.getSlice(block, position), leaf);
        };
    }

    @Override
    public int size() {
        return values.size();
    }

    @Override
    public long plainBytes() {
        return plainBytes(values);
    }

    private long plainBytes(ByteStrings strings) {
        return strings.totalLength() + (long) strings.size() * prefixBytes;
    }

    @Override
    public int countNaNs() {
        return 0;
    }

    @Override
    public Bounds bounds() {
        boolean signed = leaf.type().typeId() == TypeID.DECIMAL;
        int min = 0;
        int max = 0;
        for (int i = 1; i < values.size(); i++) {
            if (values.compare(i, min, signed) < 0) {
                min = i;
            } else if (values.compare(i, max, signed) > 0) {
                max = i;
            }
        }
        return new Bounds(values.copy(min), values.copy(max));
    }

    @Override
    public Encoding writeValues(SliceOutput output) {
        if (!deltaLengths || values.size() == 0) {
            writePlain(values, output);
            return Encoding.PLAIN;
        }
        try (var lengths = new DeltaBinaryPackingValuesWriterForInteger(
                values.size(), values.size() * 8, HeapByteBufferAllocator.getInstance())) {
            for (int i = 0; i < values.size(); i++) {
                lengths.writeInteger(values.length(i));
            }
            lengths.getBytes().writeAllTo(output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        output.writeBytes(values.data(), 0, values.totalLength());
        return Encoding.DELTA_LENGTH_BYTE_ARRAY;
    }

    @Override
    public void writeDictionary(SliceOutput output) {
        writePlain(entries, output);
    }

    private void writePlain(ByteStrings strings, SliceOutput output) {
        if (prefixBytes == 0) {
            output.writeBytes(strings.data(), 0, strings.totalLength());
            return;
        }
        for (int i = 0; i < strings.size(); i++) {
            output.writeInt(strings.length(i));
            output.writeBytes(strings.data(), strings.start(i), strings.length(i));
        }
    }

    @Override
    public void visitValues(ValueVisitor visitor) {
        values.visit(visitor);
    }

    @Override
    public void visitDictionary(ValueVisitor visitor) {
        entries.visit(visitor);
    }

    @Override
    public void clearValues() {
        values.truncate(0);
    }

    @Override
    public boolean lookUp(int[] ids, long maxBytes) {
        int before = entries.size();
        for (int i = 0; i < values.size(); i++) {
            if (entries.size() * 2 >= slots.length) {
                grow();
            }
            int slot = find(values, i);
            if (slots[slot] == 0) {
                if (dictionaryBytes() + prefixBytes + values.length(i) > maxBytes) {
                    entries.truncate(before);
                    entries.trim();
                    slots = new int[0];
                    return false;
                }
                entries.add(values.data(), values.start(i), values.length(i));
                slots[slot] = entries.size();
            }
            ids[i] = slots[slot] - 1;
        }
        return true;
    }

    private int find(ByteStrings source, int index) {
        int mask = slots.length - 1;
        int slot = source.hash(index) >>> Integer.numberOfLeadingZeros(mask);
        while (slots[slot] != 0 && !entries.matches(slots[slot] - 1, source, index)) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void grow() {
        slots = new int[Math.max(32, slots.length * 4)];
        for (int id = 0; id < entries.size(); id++) {
            slots[find(entries, id)] = id + 1;
        }
    }

    @Override
    public int dictionarySize() {
        return entries.size();
    }

    @Override
    public long dictionaryBytes() {
        return plainBytes(entries);
    }

    @Override
    public long retainedBytes() {
        return values.retainedBytes() + entries.retainedBytes() + sizeOf(slots);
    }
}
