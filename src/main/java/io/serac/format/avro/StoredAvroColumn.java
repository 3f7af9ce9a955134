package io.serac.format.avro;

import io.serac.avro.AvroContainer;
import io.serac.format.StoredColumn;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * A column of an Avro file that is to be imported.
 *
 * @param enclosing the records around it, since a schema may contain itself
 */
public record StoredAvroColumn(
        String name, String path, @Nullable Integer fieldId, Schema schema, List<String> enclosing)
        implements StoredColumn {
    public static List<StoredColumn> columnsOf(Schema record) {
        return new StoredAvroColumn("", "", null, record, List.of()).children();
    }

    @Override
    public String describe() {
        return schema.getType()
                + (schema.getLogicalType() == null
                        ? ""
                        : " " + schema.getLogicalType().getName());
    }

    @Override
    public List<StoredColumn> children() {
        return switch (schema.getType()) {
            case RECORD ->
                enclosing.contains(schema.getFullName())
                        ? List.of()
                        : schema.getFields().stream()
                                .map(field ->
                                        child(AvroReaders.fieldName(field), AvroReaders.fieldId(field), field.schema()))
                                .toList();
            case ARRAY -> List.of(child("element", idIn("element-id"), schema.getElementType()));
            case MAP ->
                List.of(
                        child("key", idIn("key-id"), Schema.create(Schema.Type.STRING)),
                        child("value", idIn("value-id"), schema.getValueType()));
            default -> List.of();
        };
    }

    @Override
    public Optional<List<StoredColumn>> partsAs(Type.NestedType type) {
        if (type.isMapType() && schema.getType() == Schema.Type.ARRAY) {
            // A map whose keys are not strings is an array of pairs.
            return Optional.of(children().getFirst().children()).filter(pair -> pair.size() == 2);
        }
        Schema.Type kind =
                type.isStructType() ? Schema.Type.RECORD : type.isListType() ? Schema.Type.ARRAY : Schema.Type.MAP;
        return schema.getType() == kind && !enclosing.contains(schema.getFullName())
                ? Optional.of(children())
                : Optional.empty();
    }

    @Override
    public boolean promotesTo(Type.PrimitiveType type) {
        TypeID wanted = type.typeId();
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal stored) {
            return type instanceof Types.DecimalType decimal
                    && decimal.scale() == stored.getScale()
                    && decimal.precision() >= stored.getPrecision();
        }
        String meaning = String.valueOf(schema.getProp("logicalType"));
        return switch (schema.getType()) {
            case BOOLEAN -> wanted == TypeID.BOOLEAN;
            case INT, LONG ->
                switch (meaning) {
                    case "date" -> wanted == TypeID.DATE;
                    case "time-micros" -> wanted == TypeID.TIME;
                    case "timestamp-micros", "timestamp-millis" -> wanted == TypeID.TIMESTAMP;
                    case "timestamp-nanos" -> wanted == TypeID.TIMESTAMP_NANO;
                    case "null" ->
                        wanted == TypeID.LONG || (wanted == TypeID.INTEGER && schema.getType() == Schema.Type.INT);
                    default -> false;
                };
            case FLOAT -> wanted == TypeID.FLOAT || wanted == TypeID.DOUBLE;
            case DOUBLE -> wanted == TypeID.DOUBLE;
            case STRING -> wanted == TypeID.STRING;
            case BYTES -> wanted == TypeID.BINARY;
            case FIXED ->
                meaning.equals("uuid")
                        ? wanted == TypeID.UUID
                        : type instanceof Types.FixedType fixed && fixed.length() == schema.getFixedSize();
            default -> false;
        };
    }

    private StoredColumn child(String childName, @Nullable Integer childId, Schema childSchema) {
        boolean isOptional = childSchema.isUnion()
                && childSchema.isNullable()
                && childSchema.getTypes().size() == 2;
        return new StoredAvroColumn(
                childName,
                path.isEmpty() ? childName : path + "." + childName,
                childId,
                isOptional ? AvroContainer.nonNull(childSchema) : childSchema,
                schema.getType() == Schema.Type.RECORD
                        ? Stream.concat(enclosing.stream(), Stream.of(schema.getFullName()))
                                .toList()
                        : enclosing);
    }

    private @Nullable Integer idIn(String property) {
        return schema.getObjectProp(property) instanceof Number id ? id.intValue() : null;
    }
}
