package io.serac.aggregate.lookup;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.serac.aggregate.group.Grouper;
import io.serac.vector.BlockVector;
import io.serac.vector.BytesVector;
import io.serac.vector.ConstantVector;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.trino.spi.block.Block;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.Int128ArrayBlock;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A hash of vectors. It is cryptographic, since users who can write a dimension share summaries with all others. */
final class Fingerprint {
    private final Hasher hasher = Hashing.sha256().newHasher();

    void add(int[] numbers, int count) {
        ByteBuffer bytes = ByteBuffer.allocate(count * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asIntBuffer().put(numbers, 0, count);
        hasher.putInt(count).putBytes(bytes);
    }

    /** @param vector from a {@link Grouper}, and so with zero under a null */
    void add(Vector vector) {
        hasher.putInt(vector.size());
        switch (vector) {
            case DictionaryVector encoded -> {
                add(encoded.ids(), encoded.size());
                add(encoded.dictionary().values());
            }
            case LongVector longs -> {
                addLongs(longs.values(), longs.size());
                addValidity(longs.valid());
            }
            case BytesVector strings -> {
                add(strings.lengths(), strings.size());
                for (int row = 0; row < strings.size(); row++) {
                    hasher.putBytes(strings.data(), strings.starts()[row], strings.lengths()[row]);
                }
                addValidity(strings.valid());
            }
            case BlockVector wide -> addWide(wide.block());
            case ConstantVector constant -> add(constant.value());
        }
    }

    HashCode finish() {
        return hasher.hash();
    }

    private void addLongs(long[] numbers, int count) {
        ByteBuffer bytes = ByteBuffer.allocate(count * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asLongBuffer().put(numbers, 0, count);
        hasher.putInt(count).putBytes(bytes);
    }

    private void addValidity(long @Nullable [] valid) {
        addLongs(valid == null ? new long[0] : valid, valid == null ? 0 : valid.length);
    }

    private void addWide(Block block) {
        for (int row = 0; row < block.getPositionCount(); row++) {
            int position = block.getUnderlyingValuePosition(row);
            hasher.putBoolean(block.isNull(row));
            if (block.isNull(row)) {
                continue;
            }
            switch (block.getUnderlyingValueBlock()) {
                case Int128ArrayBlock values ->
                    hasher.putLong(values.getInt128High(position)).putLong(values.getInt128Low(position));
                case Fixed12Block values ->
                    hasher.putLong(values.getFixed12First(position)).putInt(values.getFixed12Second(position));
                default ->
                    throw new IllegalArgumentException(
                            "Not a block of keys: " + block.getClass().getSimpleName());
            }
        }
    }
}
