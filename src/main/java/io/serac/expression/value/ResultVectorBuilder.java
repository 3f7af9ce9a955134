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

/**
 * Makes a flat vector, value by value. Strings are not copied while all lie in one array, as the parts of a page's
 * strings do. A vector that it has built stays valid while more values are appended.
 */
public final class ResultVectorBuilder {
    /** Far beyond any batch that is read, unless a function repeats a huge dictionary entry in every row. */
    private static final int MAX_BYTES = 256 << 20;

    private static final long TYPICAL_BYTES = 16;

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
    private boolean ownsData;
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

    @SuppressWarnings("ReferenceEquality")
    private void appendBytes(byte[] source, int start, int length) {
        int position = next(1);
        if (length == 0) {
            return;
        }
        if (!ownsData && (source == data || data.length == 0)) {
            data = source;
            starts[position] = start;
        } else {
            if (!ownsData || length > data.length - end) {
                makeRoom(length);
            }
            System.arraycopy(source, start, data, end, length);
            starts[position] = end;
            end += length;
        }
        lengths[position] = length;
    }

    private void makeRoom(int length) {
        long used =
                ownsData ? end : Arrays.stream(lengths, 0, size).asLongStream().sum();
        int needed = checkedBytes(used + length);
        int room = Math.max(needed, Math.clamp(Math.max(2L * needed, capacity * TYPICAL_BYTES), 0, MAX_BYTES));
        if (ownsData) {
            data = Arrays.copyOf(data, room);
            return;
        }
        byte[] shared = data;
        data = new byte[room];
        starts = starts.clone();
        for (int i = 0; i < size; i++) {
            System.arraycopy(shared, starts[i], data, end, lengths[i]);
            starts[i] = end;
            end += lengths[i];
        }
        ownsData = true;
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
