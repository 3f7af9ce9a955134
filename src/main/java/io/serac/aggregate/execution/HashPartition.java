package io.serac.aggregate.execution;

import static io.trino.spi.type.RealType.REAL;

import io.airlift.slice.XxHash64;
import io.serac.aggregate.summary.Summary;
import io.serac.vector.Selection;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The groups whose hash of some keys ends in certain bits. */
record HashPartition(int bitCount, long bits) {
    static final HashPartition ALL = new HashPartition(0, 0);

    HashPartition half(int nextBit) {
        return new HashPartition(bitCount + 1, bits | ((long) nextBit << bitCount));
    }

    /** The summary's groups that are in this partition, by its keys from {@code fromKey} up to {@code toKey}. */
    Summary select(Summary summary, List<Type> keyTypes, int fromKey, int toKey) {
        if (bitCount == 0 || summary.size() == 0) {
            return summary;
        }
        long[] hashes = new long[summary.size()];
        for (int key = fromKey; key < toKey; key++) {
            Type type = keyTypes.get(key);
            Vector values = summary.keys().get(key);
            Arrays.setAll(
                    hashes,
                    group -> XxHash64.hash(hashes[group] + hash(type, Vectors.nativeValue(values, type, group))));
        }
        int[] groups = IntStream.range(0, summary.size())
                .filter(group -> (hashes[group] & ((1L << bitCount) - 1)) == bits)
                .toArray();
        return summary.select(new Selection(groups, groups.length));
    }

    // Adding zero removes the sign of a zero, and hashCode gives all NaNs one hash.
    private static long hash(Type type, @Nullable Object value) {
        return switch (value) {
            case null -> 0;
            case Double number -> Double.hashCode(number + 0.0);
            case Long bits when type.equals(REAL) -> Float.hashCode(Float.intBitsToFloat(bits.intValue()) + 0.0f);
            case Long number -> number;
            default -> value.hashCode();
        };
    }
}
