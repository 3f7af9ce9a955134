package io.serac.connector.plan;

import io.serac.type.IcebergValues;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.SqlRow;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Gives a row the hash of its partition values, which is the same on every node, and the same as its split's. */
final class PartitionHasher {
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private record Source(
            SeracPartitioning.Key key,
            Type type,
            org.apache.iceberg.types.Type icebergType,
            Function<Object, ?> transform) {}

    private final List<Source> sources;

    PartitionHasher(SeracPartitioning partitioning, List<Type> channelTypes) {
        sources = partitioning.keys().stream()
                .map(key -> source(key, channelTypes.get(key.channel())))
                .toList();
    }

    // A transform is given values of the type that it is bound to
    @SuppressWarnings("unchecked")
    private static Source source(SeracPartitioning.Key key, Type channelType) {
        Type type = channelType;
        for (int position : key.memberPath()) {
            type = ((RowType) type).getFields().get(position).getType();
        }
        org.apache.iceberg.types.Type icebergType = Types.fromPrimitiveString(key.icebergType());
        Transform<Object, ?> transform = (Transform<Object, ?>) Transforms.fromString(key.transform());
        return new Source(key, type, icebergType, transform.bind(icebergType));
    }

    /** For a single key, the hash is the bucket itself. */
    static long hashOfBuckets(List<Integer> buckets) {
        long hash = 0;
        for (int bucket : buckets) {
            hash = hash * MULTIPLIER + bucket;
        }
        return hash;
    }

    long hash(Page page, int position) {
        long hash = 0;
        for (Source source : sources) {
            Object value = read(source, page, position);
            Object partition = value == null ? null : partitionOf(source, value);
            // Numbers, strings, UUIDs and byte buffers all hash by content
            hash = hash * MULTIPLIER + Objects.hashCode(partition);
        }
        return hash;
    }

    /** A value that the Iceberg type cannot hold is in no file, and the writer that it reaches refuses it by name. */
    private static @Nullable Object partitionOf(Source source, Object value) {
        try {
            return source.transform().apply(IcebergValues.fromNative(source.icebergType(), value));
        } catch (ArithmeticException _) {
            return null;
        }
    }

    private static @Nullable Object read(Source source, Page page, int row) {
        Block block = page.getBlock(source.key().channel());
        int position = row;
        for (int member : source.key().memberPath()) {
            if (block.isNull(position)) {
                return null;
            }
            SqlRow struct =
                    ((RowBlock) block.getUnderlyingValueBlock()).getRow(block.getUnderlyingValuePosition(position));
            block = struct.getRawFieldBlock(member);
            position = struct.getRawIndex();
        }
        return TypeUtils.readNativeValue(source.type(), block, position);
    }
}
