package io.serac.expression.value;

import static io.trino.spi.StandardErrorCode.EXCEEDED_FUNCTION_MEMORY_LIMIT;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

import io.airlift.slice.Slice;
import io.serac.vector.BlockVector;
import io.serac.vector.BytesVector;
import io.serac.vector.LongEncoding;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trino.spi.type.VarcharType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes a flat vector, value by value. A vector that it has built stays valid while more values are appended. */
public final class ResultVectorBuilder {
    /** Far beyond any batch that is read, unless a function repeats a huge dictionary entry in every row. */
    private static final int MAX_BYTES = 256 << 20;

    private final Type type;
    private final @Nullable LongEncoding encoding;
    private final boolean isBytes;
    /** Set for types with no primitive form, and once a value is too large for its long form. */
    private @Nullable BlockBuilder block;

    private long[] longs = {};
    private byte[] data = {};
    private int[] starts = {};
    private int[] lengths = {};
    private long[] valid = {};
    private boolean hasNull;
    private int capacity;
    private int size;
    private int end;

    public ResultVectorBuilder(Type type, int expectedSize) {
        this.type = type;
        encoding = LongEncoding.of(type).orElse(null);
        isBytes = type instanceof VarcharType || type.equals(VARBINARY);
        if (encoding == null && !isBytes) {
            block = type.createBlockBuilder(null, expectedSize);
        } else {
            grow(Math.max(expectedSize, 1));
        }
    }

    public void append(@Nullable Object nativeValue) {
        if (block != null) {
            TypeUtils.writeNativeValue(type, block, nativeValue);
        } else if (nativeValue == null) {
            hasNull = true;
            next(0);
        } else if (encoding == null) {
            Slice bytes = (Slice) nativeValue;
            appendBytes(bytes.byteArray(), bytes.byteArrayOffset(), bytes.length());
        } else {
            try {
                appendLong(encoding.encode(nativeValue));
            } catch (ArithmeticException _) {
                switchToBlock();
                append(nativeValue);
            }
        }
    }

    /** Appends one value of a vector of the same type. */
    public void append(Vector vector, int position) {
        if (block == null && vector instanceof BytesVector bytes && !bytes.isNull(position)) {
            appendBytes(bytes.data(), bytes.starts()[position], bytes.lengths()[position]);
        } else if (block == null && vector instanceof LongVector values && !values.isNull(position)) {
            appendLong(values.values()[position]);
        } else {
            append(Vectors.nativeValue(vector, type, position));
        }
    }

    public Vector build() {
        if (block != null) {
            return new BlockVector(block.buildValueBlock());
        }
        long[] validity = hasNull ? valid : null;
        return isBytes ? new BytesVector(data, starts, lengths, validity, size) : new LongVector(longs, validity, size);
    }

    /** The size of an array for the strings of one batch, unless it would endanger the heap. */
    public static int checkedBytes(long bytes) {
        if (bytes > MAX_BYTES) {
            throw new TrinoException(
                    EXCEEDED_FUNCTION_MEMORY_LIMIT,
                    "The strings computed for one batch of rows exceed 256 MB. Turn off the session properties "
                            + "projection_pushdown_enabled and filter_pushdown_enabled to leave them to Trino");
        }
        return (int) bytes;
    }

    private void appendLong(long value) {
        int position = next(1);
        longs[position] = value;
    }

    private void appendBytes(byte[] source, int start, int length) {
        if (length > data.length - end) {
            int needed = checkedBytes((long) end + length);
            data = Arrays.copyOf(data, Math.max(needed, Math.clamp(2L * data.length, 8 * 1024, MAX_BYTES)));
        }
        System.arraycopy(source, start, data, end, length);
        int position = next(1);
        starts[position] = end;
        lengths[position] = length;
        end += length;
    }

    private int next(long validBit) {
        if (size == capacity) {
            grow(2 * capacity);
        }
        valid[size >>> 6] |= validBit << size;
        return size++;
    }

    private void grow(int newCapacity) {
        capacity = newCapacity;
        valid = Arrays.copyOf(valid, Bitmap.wordsForBits(capacity));
        if (isBytes) {
            starts = Arrays.copyOf(starts, capacity);
            lengths = Arrays.copyOf(lengths, capacity);
        } else {
            longs = Arrays.copyOf(longs, capacity);
        }
    }

    private void switchToBlock() {
        Vector earlier = build();
        block = type.createBlockBuilder(null, capacity);
        for (int i = 0; i < earlier.size(); i++) {
            append(earlier, i);
        }
    }
}
