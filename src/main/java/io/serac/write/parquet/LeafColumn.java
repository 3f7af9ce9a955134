package io.serac.write.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.parquet.format.SchemaElement;

/**
 * A Parquet column, and the Iceberg field whose values it holds.
 *
 * @param fieldId absent for the two halves of a variant
 */
record LeafColumn(
        OptionalInt fieldId,
        Type type,
        SchemaElement element,
        List<String> path,
        int maxDefinition,
        int maxRepetition) {
    String name() {
        return String.join(".", path);
    }

    /** Whether Parquet defines an order for the values. */
    boolean isOrdered() {
        return fieldId.isPresent() && type.typeId() != TypeID.GEOMETRY && type.typeId() != TypeID.GEOGRAPHY;
    }

    /** Compares two plain-encoded values in Parquet's order for the type. */
    int compare(byte[] left, byte[] right) {
        return switch (element.getType()) {
            case INT32 -> Integer.compare(read(left).getInt(), read(right).getInt());
            case INT64 -> Long.compare(read(left).getLong(), read(right).getLong());
            case FLOAT -> Float.compare(read(left).getFloat(), read(right).getFloat());
            case DOUBLE -> Double.compare(read(left).getDouble(), read(right).getDouble());
            default ->
                type.typeId() == TypeID.DECIMAL && left[0] != right[0]
                        ? Byte.compare(left[0], right[0])
                        : Arrays.compareUnsigned(left, right);
        };
    }

    private static ByteBuffer read(byte[] value) {
        return ByteBuffer.wrap(value).order(LITTLE_ENDIAN);
    }
}
