package io.serac.aggregate.group;

import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fixed-width keys that may need more than a long, such as UUIDs and long decimals, held as native values. */
final class BoxedKeyColumn extends KeyColumn {
    private static final int BYTES_PER_ENTRY = 128;

    private final Type type;
    private final Map<@Nullable Object, Integer> codes = new LinkedHashMap<>();

    BoxedKeyColumn(Type type) {
        this.type = type;
    }

    @Override
    int size() {
        return codes.size();
    }

    @Override
    Vector values() {
        BlockBuilder builder = type.createBlockBuilder(null, size());
        for (Object value : codes.keySet()) {
            TypeUtils.writeNativeValue(type, builder, value);
        }
        return Vectors.fromBlock(builder.buildValueBlock(), type);
    }

    @Override
    long indexBytes() {
        return (long) size() * BYTES_PER_ENTRY;
    }

    @Override
    int find(Vector flat, int position) {
        return flat.isNull(position)
                ? GroupIndex.NOT_FOUND
                : codes.getOrDefault(Vectors.nativeValue(flat, type, position), GroupIndex.NOT_FOUND);
    }

    @Override
    int codeOf(Vector flat, int position) {
        int next = codes.size();
        Integer known = codes.putIfAbsent(Vectors.nativeValue(flat, type, position), next);
        return known == null ? next : known;
    }
}
