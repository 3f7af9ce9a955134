package io.serac.aggregate.state;

import static io.airlift.slice.SizeOf.sizeOf;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

import io.airlift.slice.Slice;
import io.serac.aggregate.group.Groups;
import io.serac.vector.BytesVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.TypeUtils;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One sketch per group, or none. Asking a sketch for its size is too slow for each row, so each is charged the most that
 * its input can add, up to the most that it can hold.
 *
 * @param <S> a mutable sketch
 */
public final class GroupSketches<S> {
    /** See {@link Measure#bytesPerGroup}. */
    public static final int BYTES_PER_GROUP = 16;

    private final Kind<S> kind;
    private final List<@Nullable S> sketches = new ArrayList<>();
    private long[] charges = new long[0];
    private long totalCharge;

    /**
     * How to handle one kind of sketch.
     *
     * @param emptyBytes the most that a sketch with no values takes
     * @param bytesPerValue the most that a sketch takes for each value added
     * @param bytesPerSerializedByte the most that a sketch takes for each serialized byte merged
     * @param maxBytes the most that a sketch ever takes
     */
    public record Kind<S>(
            Supplier<S> create,
            Function<S, Slice> serialize,
            Function<Slice, S> deserialize,
            BiConsumer<S, S> merge,
            int emptyBytes,
            int bytesPerValue,
            int bytesPerSerializedByte,
            int maxBytes) {
        /** See {@link Measure#maxObjectBytes}. The vector holds values to add, or serialized sketches. */
        public long maxObjectBytes(int groupCount, Vector values) {
            long bytes = (long) Math.min(groupCount, values.size()) * emptyBytes + (long) values.size() * bytesPerValue;
            if (values instanceof BytesVector serialized) {
                for (int row = 0; row < serialized.size(); row++) {
                    bytes += (long) serialized.lengths()[row] * bytesPerSerializedByte;
                }
            }
            return Math.min(bytes, (long) groupCount * maxBytes);
        }
    }

    public GroupSketches(Kind<S> kind) {
        this.kind = kind;
    }

    /** Prepares for each of the batch's rows to add at most one value to {@link #get its group's sketch}. */
    public void expect(Groups groups) {
        grow(groups.count());
        if (groups.count() <= groups.rows()) {
            int[] sizes = groups.sizes();
            for (int group = 0; group < sizes.length; group++) {
                charge(group, (long) sizes[group] * kind.bytesPerValue());
            }
        } else {
            for (int row = 0; row < groups.rows(); row++) {
                charge(groups.ids()[row], kind.bytesPerValue());
            }
        }
    }

    public S get(int group) {
        S sketch = sketches.get(group);
        if (sketch == null) {
            sketch = kind.create().get();
            sketches.set(group, sketch);
        }
        return sketch;
    }

    /** Takes in what {@link #serialize} gave. */
    public void merge(Groups groups, Vector state) {
        grow(groups.count());
        BytesVector serialized = (BytesVector) state;
        for (int row = 0; row < groups.rows(); row++) {
            if (!serialized.isNull(row)) {
                int group = groups.ids()[row];
                charge(group, (long) serialized.lengths()[row] * kind.bytesPerSerializedByte());
                S other = kind.deserialize().apply(serialized.slice(row));
                S sketch = sketches.get(group);
                if (sketch == null) {
                    sketches.set(group, other);
                } else {
                    kind.merge().accept(sketch, other);
                }
            }
        }
    }

    /** A {@code varbinary} vector, which is null for the groups that have no sketch. */
    public Vector serialize(int groupCount) {
        BlockBuilder builder = VARBINARY.createBlockBuilder(null, groupCount, 0);
        for (int group = 0; group < groupCount; group++) {
            S sketch = group < sketches.size() ? sketches.get(group) : null;
            TypeUtils.writeNativeValue(
                    VARBINARY, builder, sketch == null ? null : kind.serialize().apply(sketch));
        }
        // The copy drops the builder's spare room, which the cache would be charged for.
        return Vectors.fromBlock(builder.buildValueBlock().copyRegion(0, groupCount), VARBINARY);
    }

    public long retainedBytes() {
        return 2 * sizeOf(charges) + totalCharge;
    }

    private void grow(int groupCount) {
        charges = GroupArrays.atLeast(charges, groupCount);
        while (sketches.size() < groupCount) {
            sketches.add(null);
        }
    }

    private void charge(int group, long bytes) {
        if (bytes > 0) {
            long before = charges[group];
            charges[group] = Math.min(Math.max(before, kind.emptyBytes()) + bytes, kind.maxBytes());
            totalCharge += charges[group] - before;
        }
    }
}
