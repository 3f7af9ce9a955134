package io.serac.write.parquet;

import static io.airlift.slice.SizeOf.sizeOf;
import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.airlift.slice.Slices;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.Timestamps;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.Encoding;

/** Values of at most eight bytes, each held in a long: integers as themselves, floating-point numbers as their bits. */
final class NumberBuffer implements ValueBuffer {
    private static final long[] NO_VALUES = {};

    private final LeafColumn leaf;
    private final TypeID kind;
    private final int width;
    private long[] values = NO_VALUES;
    private int size;

    private long[] entries = NO_VALUES;
    private int entryCount;
    private int[] slots = {}; // open addressing; an entry's id plus one

    NumberBuffer(LeafColumn leaf) {
        this.leaf = leaf;
        this.kind = leaf.type().typeId();
        this.width = switch (leaf.element().getType()) {
            case BOOLEAN -> 1;
            case INT32, FLOAT -> 4;
            default -> 8;
        };
    }

    @Override
    public void append(ValueBlock block, int[] positions, int count) {
        if (size + count > values.length) {
            values = Arrays.copyOf(values, Math.max(size + count, size + (size >> 1)));
        }
        long[] target = values;
        int start = size;
        switch (block) {
            case LongArrayBlock longs -> {
                long[] source = longs.getRawValues();
                int offset = longs.getRawValuesOffset();
                for (int i = 0; i < count; i++) {
                    target[start + i] = source[offset + positions[i]];
                }
                for (int i = 0; kind == TypeID.TIME && i < count; i++) {
                    target[start + i] /= Timestamps.PICOSECONDS_PER_MICROSECOND;
                }
            }
            case IntArrayBlock ints -> {
                int[] source = ints.getRawValues();
                int offset = ints.getRawValuesOffset();
                for (int i = 0; i < count; i++) {
                    target[start + i] = source[offset + positions[i]];
                }
            }
            case Fixed12Block timestamps -> {
                for (int i = 0; i < count; i++) {
                    target[start + i] = timestamp(
                            timestamps.getFixed12First(positions[i]), timestamps.getFixed12Second(positions[i]));
                }
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    target[start + i] = BooleanType.BOOLEAN.getBoolean(block, positions[i]) ? 1 : 0;
                }
            }
        }
        size += count;
    }

    private long timestamp(long first, int picos) {
        if (!(leaf.type() instanceof Types.TimestampNanoType nanos)) {
            return scale(DateTimeEncoding.unpackMillisUtc(first), 1_000, picos / 1_000_000);
        }
        return nanos.shouldAdjustToUTC()
                ? scale(DateTimeEncoding.unpackMillisUtc(first), 1_000_000, picos / 1_000)
                : scale(first, 1_000, picos / 1_000);
    }

    private long scale(long whole, long factor, long fraction) {
        try {
            // Borrowing one unit keeps the earliest representable instants from overflowing on the way.
            return whole < 0
                    ? Math.addExact(Math.multiplyExact(whole + 1, factor), fraction - factor)
                    : Math.addExact(Math.multiplyExact(whole, factor), fraction);
        } catch (ArithmeticException e) {
            throw new TrinoException(
                    NUMERIC_VALUE_OUT_OF_RANGE,
                    "A value of column %s is outside the range of Iceberg's %s".formatted(leaf.name(), leaf.type()),
                    e);
        }
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public long plainBytes() {
        return (long) size * width;
    }

    @Override
    public int countNaNs() {
        int count = 0;
        for (int i = 0; isFloatingPoint() && i < size; i++) {
            count += Double.isNaN(toDouble(values[i])) ? 1 : 0;
        }
        return count;
    }

    @Override
    public Bounds bounds() {
        if (isFloatingPoint()) {
            return floatingPointBounds();
        }
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = 0; i < size; i++) {
            min = Math.min(min, values[i]);
            max = Math.max(max, values[i]);
        }
        return new Bounds(plain(min), plain(max));
    }

    private Bounds floatingPointBounds() {
        double min = Double.POSITIVE_INFINITY;
        double max = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < size; i++) {
            double value = toDouble(values[i]);
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        // Parquet requires a zero bound to cover both zeros.
        return new Bounds(plain(toBits(min == 0 ? -0.0 : min)), plain(toBits(max == 0 ? 0.0 : max)));
    }

    private boolean isFloatingPoint() {
        return kind == TypeID.FLOAT || kind == TypeID.DOUBLE;
    }

    private double toDouble(long bits) {
        return width == 4 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    private long toBits(double value) {
        return width == 4 ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
    }

    private byte[] plain(long value) {
        return Arrays.copyOf(
                ByteBuffer.allocate(8).order(LITTLE_ENDIAN).putLong(value).array(), width);
    }

    @Override
    public Encoding writeValues(SliceOutput output) {
        write(values, size, output);
        return Encoding.PLAIN;
    }

    @Override
    public void writeDictionary(SliceOutput output) {
        write(entries, entryCount, output);
    }

    private void write(long[] source, int count, SliceOutput output) {
        if (width == 8) {
            output.writeLongs(source, 0, count);
        } else if (width == 4) {
            for (int i = 0; i < count; i++) {
                output.writeInt((int) source[i]);
            }
        } else {
            for (int start = 0; start < count; start += 8) {
                int bits = 0;
                for (int i = start; i < Math.min(count, start + 8); i++) {
                    bits |= (int) source[i] << (i - start);
                }
                output.writeByte(bits);
            }
        }
    }

    @Override
    public void visitValues(ValueVisitor visitor) {
        visit(values, size, visitor);
    }

    @Override
    public void visitDictionary(ValueVisitor visitor) {
        visit(entries, entryCount, visitor);
    }

    private void visit(long[] source, int count, ValueVisitor visitor) {
        Slice value = Slices.allocate(8);
        for (int i = 0; i < count; i++) {
            if (i == 0 || source[i] != source[i - 1]) {
                value.setLong(0, source[i]);
                visitor.visit(value.byteArray(), 0, width);
            }
        }
    }

    @Override
    public void clearValues() {
        size = 0;
    }

    @Override
    public boolean lookUp(int[] ids, long maxBytes) {
        if (kind == TypeID.BOOLEAN) {
            return false;
        }
        int before = entryCount;
        for (int i = 0; i < size; i++) {
            if (entryCount == entries.length) {
                grow();
            }
            int slot = find(values[i]);
            if (slots[slot] == 0) {
                if (dictionaryBytes() + width > maxBytes) {
                    entryCount = before;
                    entries = Arrays.copyOf(entries, before);
                    slots = new int[0];
                    return false;
                }
                entries[entryCount++] = values[i];
                slots[slot] = entryCount;
            }
            ids[i] = slots[slot] - 1;
        }
        return true;
    }

    private int find(long value) {
        int mask = slots.length - 1;
        int slot = (int) ((value * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(mask));
        while (slots[slot] != 0 && entries[slots[slot] - 1] != value) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void grow() {
        entries = Arrays.copyOf(entries, Math.max(16, entryCount * 4));
        slots = new int[entries.length * 2];
        for (int id = 0; id < entryCount; id++) {
            slots[find(entries[id])] = id + 1;
        }
    }

    @Override
    public int dictionarySize() {
        return entryCount;
    }

    @Override
    public long dictionaryBytes() {
        return (long) entryCount * width;
    }

    @Override
    public long retainedBytes() {
        return sizeOf(values) + sizeOf(entries) + sizeOf(slots);
    }
}
