package io.serac.vector;

import static com.google.common.base.Preconditions.checkArgument;

import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * The entries that {@link DictionaryVector}s point to. Equal only to itself, so that work done once per entry can be
 * remembered for as long as batches bring the same dictionary. Entries may repeat, be null, or belong to no live row.
 */
public final class Dictionary {
    private final Vector values;

    private volatile @Nullable TypedBlock block;
    private volatile long magnitude = -1;

    public Dictionary(Vector values) {
        checkArgument(!(values instanceof DictionaryVector), "A dictionary cannot be dictionary-encoded");
        this.values = values;
    }

    public Vector values() {
        return values;
    }

    public int size() {
        return values.size();
    }

    /** The bound that {@link Magnitudes} gives for entries that are longs. */
    public long magnitude() {
        if (magnitude < 0) {
            magnitude = Magnitudes.of((LongVector) values);
        }
        return magnitude;
    }

    /** Counts strings twice, for the copy that the engine may be given. */
    public long retainedBytes() {
        return values.retainedBytes() * (values instanceof BytesVector ? 2 : 1);
    }

    /** The same block each time: the engine, too, remembers its work by a dictionary's identity. */
    Block toBlock(Type type) {
        TypedBlock current = block;
        if (current == null || !current.type().equals(type)) {
            current = new TypedBlock(type, Vectors.toBlock(values, type));
            block = current;
        }
        return current.block();
    }

    private record TypedBlock(Type type, Block block) {}
}
