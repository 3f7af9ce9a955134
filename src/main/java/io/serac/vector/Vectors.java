package io.serac.vector;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Vectors to and from the engine's blocks and native values. */
public final class Vectors {
    /** The engine works once per dictionary entry, which pays only while a few batches use every entry. */
    private static final int MAX_ENTRIES_PER_ROW = 4;

    private static final int SHORT_STRING_BYTES = 64;
    /** Strings that share their bytes are each copied, unless the copies would take more than this. */
    private static final int MAX_EXPANDED_BYTES = 8 << 20;

    private Vectors() {}

    public static ConstantVector constant(Type type, @Nullable Object nativeValue, int size) {
        return new ConstantVector(fromBlock(TypeUtils.writeNativeValue(type, nativeValue), type), size);
    }

    /** A LongVector, BytesVector or BlockVector of the same values. */
    public static Vector flatten(Vector vector) {
        return switch (vector) {
            case DictionaryVector dictionary -> dictionary.flatten();
            case ConstantVector constant -> constant.flatten();
            default -> vector;
        };
    }

    /** One value in Trino's native form. Boxes: not for a loop over a batch. */
    public static @Nullable Object nativeValue(Vector vector, Type type, int position) {
        if (vector.isNull(position)) {
            return null;
        }
        return switch (vector) {
            case LongVector longs -> LongEncoding.of(type).orElseThrow().decode(longs.values()[position]);
            case BytesVector bytes -> bytes.slice(position);
            case DictionaryVector encoded -> nativeValue(encoded.dictionary().values(), type, encoded.ids()[position]);
            case ConstantVector constant -> nativeValue(constant.value(), type, 0);
            case BlockVector block -> TypeUtils.readNativeValue(type, block.block(), position);
        };
    }

    /** Whether two vectors have identical values at a position. Boxes: not for a loop that must be fast. */
    public static boolean sameValue(Vector left, Vector right, Type type, int position) {
        return Objects.equals(nativeValue(left, type, position), nativeValue(right, type, position));
    }

    public static Block toBlock(Vector vector, Type type) {
        return switch (vector) {
            case LongVector longs ->
                LongBlocks.toBlock(longs, LongEncoding.of(type).orElseThrow());
            case BytesVector bytes -> expandsTooFar(bytes) ? copyDistinctToBlock(bytes) : copyToBlock(bytes);
            case DictionaryVector encoded
            when staysEncoded(encoded) ->
                DictionaryBlock.create(encoded.size(), encoded.dictionary().toBlock(type), encoded.ids());
            case DictionaryVector encoded -> toBlock(encoded.flatten(), type);
            case ConstantVector constant ->
                RunLengthEncodedBlock.create(toBlock(constant.value(), type), constant.size());
            case BlockVector block -> block.block();
        };
    }

    public static Vector fromBlock(Block block, Type type) {
        boolean bytes = type instanceof VarcharType || type instanceof VarbinaryType;
        Optional<LongEncoding> encoding = LongEncoding.of(type);
        int size = block.getPositionCount();
        return switch (block) {
            case RunLengthEncodedBlock run -> new ConstantVector(fromBlock(run.getValue(), type), size);
            case DictionaryBlock encoded
            when bytes || encoding.isPresent() -> {
                int[] ids = Arrays.copyOfRange(
                        encoded.getRawIds(), encoded.getRawIdsOffset(), encoded.getRawIdsOffset() + size);
                ValueBlock entries = encoded.getDictionary();
                yield entries.getPositionCount() > size
                        ? fromBlock(entries.copyPositions(ids, 0, size), type)
                        : new DictionaryVector(new Dictionary(fromBlock(entries, type)), ids, size);
            }
            case VariableWidthBlock strings when bytes -> pointInto(strings);
            case ValueBlock values when encoding.isPresent() -> longsIfTheyFit(values, type, encoding.get());
            default -> new BlockVector(block);
        };
    }

    private static boolean staysEncoded(DictionaryVector vector) {
        return vector.dictionary().values() instanceof BytesVector
                && vector.dictionary().size() <= (long) vector.size() * MAX_ENTRIES_PER_ROW;
    }

    private static Vector longsIfTheyFit(ValueBlock block, Type type, LongEncoding encoding) {
        try {
            return LongBlocks.fromBlock(block, type, encoding);
        } catch (ArithmeticException _) {
            return new BlockVector(block);
        }
    }

    private static BytesVector pointInto(VariableWidthBlock block) {
        Slice slice = block.getRawSlice();
        int[] starts = new int[block.getPositionCount()];
        int[] lengths = new int[starts.length];
        for (int i = 0; i < starts.length; i++) {
            starts[i] = slice.byteArrayOffset() + block.getRawSliceOffset(i);
            lengths[i] = block.isNull(i) ? 0 : block.getSliceLength(i);
        }
        return new BytesVector(slice.byteArray(), starts, lengths, Validity.of(block), starts.length);
    }

    private static boolean expandsTooFar(BytesVector vector) {
        long held = vector.data().length;
        return held * vector.size() > MAX_EXPANDED_BYTES && vector.totalLength() > Math.max(held, MAX_EXPANDED_BYTES);
    }

    /** Copies strings that point to the same bytes only once. */
    private static Block copyDistinctToBlock(BytesVector vector) {
        Long2IntMap idsByRange = new Long2IntOpenHashMap();
        int[] ids = new int[vector.size()];
        int[] distinct = new int[vector.size()];
        for (int i = 0; i < ids.length; i++) {
            long range = vector.isNull(i) ? -1 : (long) vector.starts()[i] << Integer.SIZE | vector.lengths()[i];
            ids[i] = idsByRange.getOrDefault(range, idsByRange.size());
            idsByRange.put(range, ids[i]);
            distinct[ids[i]] = i;
        }
        return DictionaryBlock.create(ids.length, copyToBlock(vector.gather(distinct, idsByRange.size())), ids);
    }

    private static Block copyToBlock(BytesVector vector) {
        int size = vector.size();
        int[] starts = vector.starts();
        int[] lengths = vector.lengths();
        int[] offsets = new int[size + 1];
        for (int i = 0; i < size; i++) {
            offsets[i + 1] = Math.addExact(offsets[i], lengths[i]);
        }
        byte[] data = new byte[offsets[size]];
        byte[] source = vector.data();
        for (int i = 0; i < size; i++) {
            // Copies of one length keep the branches predictable. The next value overwrites the excess.
            if (lengths[i] <= SHORT_STRING_BYTES
                    && starts[i] <= source.length - SHORT_STRING_BYTES
                    && offsets[i] <= data.length - SHORT_STRING_BYTES) {
                System.arraycopy(source, starts[i], data, offsets[i], SHORT_STRING_BYTES);
            } else {
                System.arraycopy(source, starts[i], data, offsets[i], lengths[i]);
            }
        }
        return new VariableWidthBlock(size, Slices.wrappedBuffer(data), offsets, Optional.ofNullable(vector.valid()));
    }
}
