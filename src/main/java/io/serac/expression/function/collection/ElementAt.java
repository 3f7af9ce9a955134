package io.serac.expression.function.collection;

import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static io.trino.spi.type.VarcharType.VARCHAR;

import io.airlift.slice.Slice;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.NativeValues;
import io.serac.vector.BlockVector;
import io.serac.vector.BytesVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.ColumnarArray;
import io.trino.spi.block.ColumnarMap;
import io.trino.spi.block.SqlMap;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** {@code element_at} and the subscript, of arrays and maps. Where the first gives null, the second fails. */
public final class ElementAt implements ScalarFunction {
    private static final String SUBSCRIPT = "$operator$subscript";

    @Override
    public Set<String> names() {
        return Set.of("element_at", SUBSCRIPT);
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        boolean mustExist = call.name().equals(SUBSCRIPT);
        Type type = call.type();
        Implementation.Builder builder;
        if (call.argumentType(0) instanceof ArrayType) {
            Long index = call.constantInteger(1);
            builder = Implementation.fallibleIf(
                    mustExist || index == null || index == 0,
                    row -> element(type, (Block) row[0], (long) row[1], mustExist));
            if (index != null && index != 0 && (index > 0 || !mustExist)) {
                builder.vector((arguments, _) -> elements(type, block(arguments), index, mustExist));
            }
        } else if (call.argumentType(0) instanceof MapType map && NativeValues.isOrdered(map.getKeyType())) {
            builder = Implementation.fallibleIf(mustExist, row -> value(map, (SqlMap) row[0], row[1], mustExist));
            if (call.isText(1) && call.constant(1) instanceof Slice key) {
                builder.vector((arguments, _) -> values(type, block(arguments), key, mustExist));
            }
        } else {
            return null;
        }
        if (mustExist) {
            builder.syntax(arguments -> arguments.getFirst() + "[" + arguments.getLast() + "]");
        }
        return builder.mayReturnNull().build();
    }

    private static Block block(List<Vector> arguments) {
        return ((BlockVector) arguments.getFirst()).block();
    }

    private static @Nullable Vector elements(Type type, Block block, long index, boolean mustExist) {
        ColumnarArray arrays = ColumnarArray.toColumnarArray(block);
        return pick(type, block, arrays.getElementsBlock(), mustExist, row -> {
            long position = index > 0 ? index - 1 : arrays.getLength(row) + index;
            return position < 0 || position >= arrays.getLength(row) ? -1 : arrays.getOffset(row) + (int) position;
        });
    }

    /** Compares the keys one by one, which costs less than hashing them all for a single look-up. */
    private static @Nullable Vector values(Type type, Block block, Slice key, boolean mustExist) {
        ColumnarMap maps = ColumnarMap.toColumnarMap(block);
        BytesVector keys = (BytesVector) Vectors.flatten(Vectors.fromBlock(maps.getKeysBlock(), VARCHAR));
        return pick(type, block, maps.getValuesBlock(), mustExist, row -> {
            int end = maps.getOffset(row) + maps.getEntryCount(row);
            for (int entry = maps.getOffset(row); entry < end; entry++) {
                if (keys.lengths()[entry] == key.length() && keys.slice(entry).equals(key)) {
                    return entry;
                }
            }
            return -1;
        });
    }

    /** Each row's item, whose position the function gives or else -1. Null if the row code has an error to raise. */
    private static @Nullable Vector pick(
            Type type, Block rows, Block items, boolean mustExist, IntUnaryOperator positionOfRow) {
        int[] positions = new int[rows.getPositionCount()];
        for (int row = 0; row < positions.length; row++) {
            int position = rows.isNull(row) ? -1 : positionOfRow.applyAsInt(row);
            if (position < 0 && mustExist && !rows.isNull(row)) {
                return null;
            }
            positions[row] = position < 0 ? items.getPositionCount() : position;
        }
        return Vectors.fromBlock(items.copyWithAppendedNull().copyPositions(positions, 0, positions.length), type);
    }

    private static @Nullable Object element(Type type, Block array, long index, boolean mustExist) {
        int size = array.getPositionCount();
        if (index == 0) {
            throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "SQL array indices start at 1");
        }
        if (mustExist && (index < 0 || index > size)) {
            throw new TrinoException(
                    INVALID_FUNCTION_ARGUMENT, "Array subscript %s is outside 1 to %s".formatted(index, size));
        }
        long position = index > 0 ? index - 1 : size + index;
        return position < 0 || position >= size ? null : TypeUtils.readNativeValue(type, array, (int) position);
    }

    private static @Nullable Object value(MapType type, SqlMap map, Object key, boolean mustExist) {
        int position = switch (key) {
            case Long number -> map.seekKeyExact(number.longValue());
            case Double number -> map.seekKeyExact(number.doubleValue());
            case Boolean truth -> map.seekKeyExact(truth.booleanValue());
            default -> map.seekKeyExact(key);
        };
        if (position >= 0) {
            return TypeUtils.readNativeValue(
                    type.getValueType(), map.getRawValueBlock(), map.getRawOffset() + position);
        }
        if (mustExist) {
            throw new TrinoException(
                    INVALID_FUNCTION_ARGUMENT,
                    "Key not present in map: " + NativeValues.format(type.getKeyType(), key));
        }
        return null;
    }
}
