package io.serac.aggregate.function;

import io.serac.vector.Vector;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Builds the column of a call's results. */
final class ResultBlocks {
    private ResultBlocks() {}

    /** @param result a group's result as a native value, or null */
    static Block build(Type type, int groupCount, IntFunction<@Nullable Object> result) {
        BlockBuilder builder = type.createBlockBuilder(null, groupCount);
        for (int group = 0; group < groupCount; group++) {
            TypeUtils.writeNativeValue(type, builder, result.apply(group));
        }
        return builder.build();
    }

    /** The same, but null for the groups that are null in the state's first vector. */
    static Block buildWhereNotNull(Type type, List<Vector> state, IntFunction<Object> result) {
        Vector first = state.getFirst();
        return build(type, first.size(), group -> first.isNull(group) ? null : result.apply(group));
    }
}
