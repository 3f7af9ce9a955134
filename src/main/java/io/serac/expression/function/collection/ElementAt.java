package io.serac.expression.function.collection;

import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;

import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.NativeValues;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.SqlMap;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.util.Set;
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
        } else if (call.argumentType(0) instanceof MapType map && NativeValues.isOrdered(map.getKeyType())) {
            builder = Implementation.fallibleIf(mustExist, row -> value(map, (SqlMap) row[0], row[1], mustExist));
        } else {
            return null;
        }
        if (mustExist) {
            builder.syntax(arguments -> arguments.getFirst() + "[" + arguments.getLast() + "]");
        }
        return builder.mayReturnNull().build();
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
