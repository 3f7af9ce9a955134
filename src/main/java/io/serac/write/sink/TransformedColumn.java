package io.serac.write.sink;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;

import io.serac.format.Fields;
import io.serac.type.IcebergValues;
import io.serac.type.TypeMapping;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.RowBlock;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A partition or sort field, computed from pages that have the schema's columns. */
final class TransformedColumn {
    private static final long MICROS_PER_HOUR = 3_600_000_000L;
    private static final int EPOCH_YEAR = 1970;

    private static final String TRUNCATE = "truncate[";

    private final String name;
    private final List<Integer> path;
    private final org.apache.iceberg.types.Type source;
    private final org.apache.iceberg.types.Type result;
    private final Type sourceType;
    private final Type type;
    private final @Nullable Function<Object, Object> function;

    TransformedColumn(Schema schema, int sourceId, Transform<?, ?> transform) {
        this.name = transform.isIdentity()
                ? schema.findColumnName(sourceId)
                : transform + " of " + schema.findColumnName(sourceId);
        this.path = positions(schema, sourceId);
        this.source = schema.findType(sourceId);
        this.result = transform.getResultType(source);
        this.sourceType = TypeMapping.flat(source)
                .orElseThrow(() -> new TrinoException(
                        NOT_SUPPORTED, "Cannot partition or sort by " + schema.findColumnName(sourceId)));
        this.type = TypeMapping.flat(result).orElseThrow();
        this.function = switch (transform.toString()) {
            case "identity" -> null;
            case "hour" -> value -> Math.toIntExact(hours(value));
            case "day" -> this::days;
            case "month" ->
                value -> {
                    LocalDate date = LocalDate.ofEpochDay(days(value));
                    return (date.getYear() - EPOCH_YEAR) * 12 + date.getMonthValue() - 1;
                };
            case "year" -> value -> LocalDate.ofEpochDay(days(value)).getYear() - EPOCH_YEAR;
            case String text when text.startsWith(TRUNCATE) -> truncation(transform, source);
            default -> bind(transform, source);
        };
    }

    /** The library's arithmetic on ints overflows for widths above 2^30. The lowest values wrap around, as they do there. */
    private static Function<Object, Object> truncation(Transform<?, ?> transform, org.apache.iceberg.types.Type type) {
        if (type.typeId() != TypeID.INTEGER) {
            return bind(transform, type);
        }
        String text = transform.toString();
        int width = Integer.parseInt(text.substring(TRUNCATE.length(), text.length() - 1));
        return value -> (int) value - Math.floorMod((int) value, width);
    }

    @SuppressWarnings("unchecked") // a transform takes the internal values of the type that it is bound to
    private static Function<Object, Object> bind(Transform<?, ?> transform, org.apache.iceberg.types.Type type) {
        return ((Transform<Object, Object>) transform).bind(type);
    }

    private static List<Integer> positions(Schema schema, int fieldId) {
        List<Integer> positions = new ArrayList<>();
        org.apache.iceberg.types.Type parent = schema.asStruct();
        for (NestedField field : Fields.path(schema, fieldId)) {
            positions.add(parent.asStructType().fields().indexOf(field));
            parent = field.type();
        }
        return positions;
    }

    private long hours(Object timestamp) {
        return Math.floorDiv(
                (long) timestamp, source.typeId() == TypeID.TIMESTAMP_NANO ? MICROS_PER_HOUR * 1000 : MICROS_PER_HOUR);
    }

    private int days(Object value) {
        return value instanceof Integer date ? date : (int) Math.floorDiv(hours(value), 24);
    }

    Type type() {
        return type;
    }

    Block compute(Page page) {
        Block block = page.getBlock(path.getFirst());
        for (int field : path.subList(1, path.size())) {
            block = RowBlock.getRowFieldsFromBlock(block).get(field);
        }
        if (function == null) {
            return block;
        }
        try {
            return transform(block, function);
        } catch (ArithmeticException e) {
            throw outOfRange(e);
        }
    }

    private Block transform(Block block, Function<Object, Object> transform) {
        BlockBuilder results = type.createBlockBuilder(null, block.getPositionCount());
        for (int position = 0; position < block.getPositionCount(); position++) {
            Object value = TypeUtils.readNativeValue(sourceType, block, position);
            Object transformed = value == null ? null : transform.apply(IcebergValues.fromNative(source, value));
            if (transformed instanceof Integer number) {
                type.writeLong(results, number);
            } else {
                TypeUtils.writeNativeValue(
                        type, results, transformed == null ? null : IcebergValues.toNative(result, transformed));
            }
        }
        return results.build();
    }

    /** One value of a computed block, as the Iceberg library holds it. */
    @Nullable
    Object valueAt(Block computed, int position) {
        Object value = TypeUtils.readNativeValue(type, computed, position);
        try {
            Object stored = value == null ? null : IcebergValues.fromNative(result, value);
            if (result instanceof Types.DecimalType decimal
                    && stored instanceof BigDecimal number
                    && number.precision() > decimal.precision()) {
                throw new ArithmeticException("Too many digits: " + number);
            }
            return stored;
        } catch (ArithmeticException e) {
            throw outOfRange(e);
        }
    }

    private TrinoException outOfRange(ArithmeticException cause) {
        return new TrinoException(
                NUMERIC_VALUE_OUT_OF_RANGE,
                "Cannot partition or sort by %s: a value is outside the range of Iceberg's %s".formatted(name, result),
                cause);
    }
}
