package io.serac.expression.function.collection;

import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.RangeMapping;
import io.serac.expression.function.ScalarFunction;
import io.serac.vector.BlockVector;
import io.serac.vector.LongVector;
import io.serac.vector.Validity;
import io.serac.vector.Vector;
import io.trino.spi.block.Block;
import io.trino.spi.block.ColumnarArray;
import io.trino.spi.block.ColumnarMap;
import io.trino.spi.block.SqlMap;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import java.util.Arrays;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** {@code cardinality} of an array or a map. */
public final class Cardinality implements ScalarFunction {
    @Override
    public Set<String> names() {
        return Set.of("cardinality");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        if (!(call.argumentType(0) instanceof ArrayType || call.argumentType(0) instanceof MapType)) {
            return null;
        }
        return Implementation.infallible(row ->
                        (long) (row[0] instanceof SqlMap map ? map.getSize() : ((Block) row[0]).getPositionCount()))
                .range(RangeMapping.fixed(0, Integer.MAX_VALUE))
                .vector((arguments, size) -> counts(((BlockVector) arguments.getFirst()).block(), call, size))
                .build();
    }

    private static Vector counts(Block block, CallSite call, int size) {
        IntUnaryOperator count = call.argumentType(0) instanceof ArrayType
                ? ColumnarArray.toColumnarArray(block)::getLength
                : ColumnarMap.toColumnarMap(block)::getEntryCount;
        long[] counts = new long[size];
        Arrays.setAll(counts, count::applyAsInt);
        return new LongVector(counts, Validity.of(block), size);
    }
}
