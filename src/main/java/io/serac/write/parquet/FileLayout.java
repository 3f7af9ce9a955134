package io.serac.write.parquet;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import com.google.common.collect.ImmutableList;
import io.trino.spi.TrinoException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** An Iceberg schema as Parquet lays it out: the footer's schema elements, the columns, and how to fill them. */
final class FileLayout {
    private static final int MAX_LEVEL = Byte.MAX_VALUE;

    private final List<SchemaElement> elements = new ArrayList<>();
    private final List<LeafColumn> leaves = new ArrayList<>();
    private final Shredder.Group root;

    FileLayout(Schema schema) {
        SchemaElement message = new SchemaElement("table");
        elements.add(message);
        root = new Shredder.Group(addFields(message, schema.columns(), new Place(List.of(), 0, 0)), false, 0, "");
    }

    List<SchemaElement> elements() {
        return elements;
    }

    List<LeafColumn> leaves() {
        return leaves;
    }

    Shredder.Group root() {
        return root;
    }

    private record Place(List<String> path, int definition, int repetition) {
        Place child(SchemaElement element) {
            FieldRepetitionType kind = element.getRepetition_type();
            Place child = new Place(
                    ImmutableList.<String>builder()
                            .addAll(path)
                            .add(element.getName())
                            .build(),
                    definition + (kind == FieldRepetitionType.REQUIRED ? 0 : 1),
                    repetition + (kind == FieldRepetitionType.REPEATED ? 1 : 0));
            if (child.definition > MAX_LEVEL) {
                throw new TrinoException(
                        NOT_SUPPORTED,
                        "Column %s is nested more than %s levels deep".formatted(path.getFirst(), MAX_LEVEL));
            }
            return child;
        }

        String name() {
            return String.join(".", path);
        }
    }

    private List<@Nullable Shredder> addFields(SchemaElement parent, List<NestedField> fields, Place place) {
        List<@Nullable Shredder> children = new ArrayList<>();
        for (NestedField field : fields) {
            // The specification keeps columns of the unknown type out of data files.
            children.add(field.type().typeId() == TypeID.UNKNOWN ? null : addField(field, place));
        }
        parent.setNum_children((int) children.stream().filter(Objects::nonNull).count());
        if (parent.getNum_children() == 0) {
            throw new TrinoException(
                    NOT_SUPPORTED, "Parquet cannot store a group without columns: " + parent.getName());
        }
        return children;
    }

    private Shredder addField(NestedField field, Place parent) {
        SchemaElement element = add(
                        field.name(), field.isOptional() ? FieldRepetitionType.OPTIONAL : FieldRepetitionType.REQUIRED)
                .setField_id(field.fieldId());
        Place place = parent.child(element);
        Type type = field.type();
        if (type.isPrimitiveType()) {
            return addLeaf(OptionalInt.of(field.fieldId()), type, element, place);
        }
        List<@Nullable Shredder> children = new ArrayList<>();
        if (type.isVariantType()) {
            element.setNum_children(2)
                    .setLogicalType(LogicalType.VARIANT(
                            new org.apache.parquet.format.VariantType().setSpecification_version((byte) 1)));
            for (String name : List.of("metadata", "value")) {
                SchemaElement half = add(name, FieldRepetitionType.REQUIRED);
                children.add(addLeaf(OptionalInt.empty(), Types.BinaryType.get(), half, place.child(half)));
            }
        } else if (type.isStructType()) {
            children = addFields(element, type.asStructType().fields(), place);
        } else {
            element.setNum_children(1);
            if (type.isListType()) {
                element.setConverted_type(ConvertedType.LIST).setLogicalType(LogicalType.LIST(new ListType()));
            } else {
                element.setConverted_type(ConvertedType.MAP)
                        .setLogicalType(LogicalType.MAP(new org.apache.parquet.format.MapType()));
            }
            SchemaElement repeated = add(type.isListType() ? "list" : "key_value", FieldRepetitionType.REPEATED);
            children = addFields(repeated, type.asNestedType().fields(), place.child(repeated));
        }
        return new Shredder.Group(children, field.isOptional(), place.repetition() + 1, place.name());
    }

    private Shredder addLeaf(OptionalInt fieldId, Type type, SchemaElement element, Place place) {
        PhysicalTypes.describe(type, element);
        leaves.add(new LeafColumn(fieldId, type, element, place.path(), place.definition(), place.repetition()));
        return new Shredder.Primitive(
                leaves.size() - 1, element.getRepetition_type() == FieldRepetitionType.OPTIONAL, place.name());
    }

    private SchemaElement add(String name, FieldRepetitionType repetition) {
        SchemaElement element = new SchemaElement(name).setRepetition_type(repetition);
        elements.add(element);
        return element;
    }
}
