package io.serac.aggregate.state;

import static io.airlift.slice.SizeOf.sizeOf;
import static java.util.Objects.requireNonNull;

import io.serac.vector.ConstantVector;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LongEncoding;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One chosen value of a scalar type per group, or null. Those from long vectors stay primitive. */
public final class GroupValues {
    private final Type type;
    private final @Nullable LongEncoding encoding;
    private final BoxedValues boxed;
    private long[] longs = new long[0];
    private boolean[] isLong = new boolean[0];

    public GroupValues(Type type) {
        this.type = type;
        encoding = LongEncoding.of(type).orElse(null);
        boxed = new BoxedValues(type);
    }

    /** See {@link Measure#bytesPerGroup}. */
    public static int bytesPerGroup(Type type) {
        return Long.BYTES + 1 + BoxedValues.bytesPerGroup(type);
    }

    /** See {@link Measure#maxObjectBytes}. */
    public static long maxObjectBytes(int groupCount, Vector values) {
        return BoxedValues.maxObjectBytes(groupCount, values);
    }

    /** Makes room for the groups. It must precede any use of them. */
    public void grow(int groupCount) {
        longs = GroupArrays.atLeast(longs, groupCount);
        isLong = GroupArrays.atLeast(isLong, groupCount);
    }

    public boolean isNull(int group) {
        return !isLong[group] && boxed.get(group) == null;
    }

    /** Whether {@link #getLong} holds every value that is not null. */
    public boolean holdsOnlyLongs() {
        return boxed.isUnused();
    }

    public long getLong(int group) {
        return longs[group];
    }

    public @Nullable Object getNative(int group) {
        return isLong[group] ? requireNonNull(encoding).decode(longs[group]) : boxed.get(group);
    }

    /** Copies a row's value, which may be null. */
    public void set(int group, Vector values, int row) {
        if (values instanceof LongVector vector) {
            longs[group] = vector.values()[row];
            isLong[group] = !vector.isNull(row);
            if (boxed.get(group) != null) {
                boxed.set(group, null);
            }
        } else if (values instanceof DictionaryVector encoded) {
            set(group, encoded.dictionary().values(), encoded.ids()[row]);
        } else if (values instanceof ConstantVector constant) {
            set(group, constant.value(), 0);
        } else {
            isLong[group] = false;
            boxed.grow(group + 1);
            boxed.set(group, Vectors.nativeValue(values, type, row));
        }
    }

    public Vector toVector(int groupCount) {
        grow(groupCount);
        if (encoding != null && holdsOnlyLongs()) {
            long[] valid = new long[Math.ceilDiv(groupCount, Long.SIZE)];
            for (int group = 0; group < groupCount; group++) {
                valid[group >>> 6] |= (isLong[group] ? 1L : 0L) << group;
            }
            return new LongVector(Arrays.copyOf(longs, groupCount), valid, groupCount);
        }
        BlockBuilder builder = type.createBlockBuilder(null, groupCount);
        for (int group = 0; group < groupCount; group++) {
            TypeUtils.writeNativeValue(type, builder, getNative(group));
        }
        return Vectors.fromBlock(builder.buildValueBlock(), type);
    }

    public long retainedBytes() {
        return sizeOf(longs) + sizeOf(isLong) + boxed.retainedBytes();
    }
}
