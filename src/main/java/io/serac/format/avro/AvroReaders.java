package io.serac.format.avro;

import io.airlift.slice.Slice;
import io.serac.format.FieldMatcher;
import io.serac.format.Fields;
import io.serac.format.FileErrors;
import io.serac.format.ReadRequest;
import io.serac.type.TypeMapping;
import io.trino.spi.block.ArrayBlockBuilder;
import io.trino.spi.block.MapBlockBuilder;
import io.trino.spi.block.RowBlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariantBlockBuilder;
import io.trino.spi.type.TypeUtils;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.ListType;
import org.apache.iceberg.types.Types.MapType;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.types.Types.VariantType;
import org.jspecify.annotations.Nullable;

/** Lays a table's types over an Avro file's schema. */
final class AvroReaders {
    private final FieldMatcher<Field> matcher;
    private final TypeMapping types;

    AvroReaders(ReadRequest request, TypeMapping types) {
        this.matcher = FieldMatcher.of(request, AvroReaders::fieldId, AvroReaders::fieldName);
        this.types = types;
    }

    static @Nullable Integer fieldId(Field field) {
        Object id = field.getObjectProp("field-id");
        return id == null ? null : Integer.valueOf(id.toString());
    }

    // Iceberg keeps a name that Avro does not allow in a property.
    static String fieldName(Field field) {
        String original = field.getProp("iceberg-field-name");
        return original == null ? field.name() : original;
    }

    RecordReader record(Schema schema, List<NestedField> wanted) {
        List<RecordReader.Step> steps = new ArrayList<>();
        for (Field field : schema.getFields()) {
            steps.add((input, _) -> input.skip(field.schema()));
        }
        for (int index = 0; index < wanted.size(); index++) {
            int target = index;
            NestedField field = wanted.get(index);
            Field stored = matcher.find(schema.getFields(), field.fieldId());
            if (stored == null) {
                ValueBlock value = TypeUtils.writeNativeValue(
                        types.toTrino(field.type()), Fields.whenMissing(matcher.location(), field));
                steps.add((_, builders) -> builders.get(target).append(value, 0));
            } else {
                ValueReader reader = value(stored.name(), stored.schema(), field.type());
                steps.set(stored.pos(), (input, builders) -> reader.read(input, builders.get(target)));
            }
        }
        return new RecordReader(steps);
    }

    private ValueReader value(String name, Schema schema, Type type) {
        Optional<ValueReader> reader = switch (schema.getType()) {
            case NULL -> Optional.of((_, output) -> output.appendNull());
            case UNION -> Optional.of(union(name, schema, type));
            case RECORD -> group(schema, type);
            case ARRAY -> array(name, schema.getElementType(), type);
            case MAP ->
                type instanceof MapType map
                        ? Optional.of(map(name, Schema.create(Schema.Type.STRING), schema.getValueType(), map))
                        : Optional.empty();
            default -> AvroPrimitives.reader(schema, type, types.toTrino(type));
        };
        return reader.orElseThrow(() -> FileErrors.wrongType(matcher.location(), name, schema.getType(), type));
    }

    private ValueReader union(String name, Schema schema, Type type) {
        ValueReader[] branches = schema.getTypes().stream()
                .map(branch -> value(name, branch, type))
                .toArray(ValueReader[]::new);
        return (input, output) -> branches[input.readInt()].read(input, output);
    }

    private Optional<ValueReader> group(Schema schema, Type type) {
        if (type instanceof StructType struct) {
            RecordReader members = record(schema, struct.fields());
            return Optional.of(
                    (input, output) -> ((RowBlockBuilder) output).buildEntry(fields -> members.read(input, fields)));
        }
        List<String> parts = schema.getFields().stream()
                .map(field -> field.name() + " " + field.schema().getType())
                .toList();
        if (type instanceof VariantType && parts.equals(List.of("metadata BYTES", "value BYTES"))) {
            return Optional.of((input, output) -> {
                Slice metadata = input.readBytes();
                ((VariantBlockBuilder) output).writeEntry(metadata, input.readBytes());
            });
        }
        return Optional.empty();
    }

    private Optional<ValueReader> array(String name, Schema item, Type type) {
        if (type instanceof ListType list) {
            ValueReader element = value(name, item, list.elementType());
            return Optional.of((input, output) -> ((ArrayBlockBuilder) output)
                    .buildEntry(elements -> input.readItems(() -> element.read(input, elements))));
        }
        // A map whose keys are not strings is an array of pairs.
        if (type instanceof MapType map
                && item.getType() == Schema.Type.RECORD
                && item.getFields().size() == 2) {
            List<Field> pair = item.getFields();
            return Optional.of(
                    map(name, pair.getFirst().schema(), pair.getLast().schema(), map));
        }
        return Optional.empty();
    }

    private ValueReader map(String name, Schema keySchema, Schema valueSchema, MapType type) {
        ValueReader key = value(name, keySchema, type.keyType());
        ValueReader value = value(name, valueSchema, type.valueType());
        return (input, output) -> ((MapBlockBuilder) output)
                .buildEntry((keys, values) -> input.readItems(() -> {
                    key.read(input, keys);
                    value.read(input, values);
                }));
    }
}
