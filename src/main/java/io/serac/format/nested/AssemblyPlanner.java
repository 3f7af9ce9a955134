package io.serac.format.nested;

import io.serac.format.FieldMatcher;
import io.serac.format.Fields;
import io.serac.format.FileErrors;
import io.serac.format.Geometries;
import io.serac.format.nested.Assembler.Place;
import io.serac.type.TypeMapping;
import io.trino.spi.TrinoException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.BinaryType;
import org.apache.iceberg.types.Types.ListType;
import org.apache.iceberg.types.Types.MapType;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.types.Types.UnknownType;
import org.apache.iceberg.types.Types.VariantType;

/** Lays one field's type over a file's schema, with the older layouts of lists and maps that Parquet still admits. */
final class AssemblyPlanner {
    private final FieldMatcher<SchemaNode> matcher;
    private final TypeMapping types;
    private final LeafUses uses;

    AssemblyPlanner(FieldMatcher<SchemaNode> matcher, TypeMapping types) {
        this.matcher = matcher;
        this.types = types;
        this.uses = new LeafUses(matcher.location(), types);
    }

    ColumnSource field(SchemaNode node, Type type) {
        return finish(node, type, plan(node, type, Slot.ROW));
    }

    ColumnSource missingMember(SchemaNode struct, NestedField member) {
        return finish(struct, member.type(), missing(uses.place(struct, Slot.ROW, struct.definition()), member));
    }

    private ColumnSource finish(SchemaNode node, Type type, Assembler root) {
        return new ColumnSource.Assembled(matcher.location(), node.path(), types.toTrino(type), root, uses.all());
    }

    private Assembler plan(SchemaNode node, Type type, Slot slot) {
        // A repeated node is a list by itself, unless it is being read as the element of that list.
        if (node.repetition() > slot.repetition()) {
            if (!(type instanceof ListType list)) {
                throw wrongType(node, type);
            }
            return list(node, node, list, slot, node.definition() - 1);
        }
        return switch (type) {
            case StructType struct -> struct(node, struct, slot);
            case ListType list -> {
                SchemaNode repeated = repeatedChild(node, type);
                yield list(repeated, node.listElement(list.elementType()), list, slot, node.definition());
            }
            case MapType map -> map(node, map, slot);
            case VariantType _ -> VariantAssembler.plan(matcher.location(), uses, types, node, slot);
            case UnknownType _ ->
                new Assembler.Missing(uses.place(node, slot, node.definition()), types.toTrino(type), null);
            default ->
                new Assembler.Primitive(
                        uses.values(node, Geometries.isSpatial(type) ? BinaryType.get() : type, slot), type);
        };
    }

    private Assembler struct(SchemaNode node, StructType type, Slot slot) {
        if (node.leaf() != null) {
            throw wrongType(node, type);
        }
        Map<Integer, Assembler> stored = new HashMap<>();
        for (NestedField member : type.fields()) {
            SchemaNode child = matcher.find(node.children(), member.fieldId());
            if (child != null) {
                stored.put(member.fieldId(), plan(child, member.type(), slot));
            }
        }
        Place place = uses.place(node, slot, node.definition());
        List<Assembler> members = new ArrayList<>();
        for (NestedField member : type.fields()) {
            Assembler assembler = stored.get(member.fieldId());
            members.add(assembler == null ? missing(place, member) : assembler);
        }
        return new Assembler.Struct(place, members);
    }

    private Assembler missing(Place parent, NestedField member) {
        return new Assembler.Missing(
                parent, types.toTrino(member.type()), Fields.whenMissing(matcher.location(), member));
    }

    private Assembler list(SchemaNode repeated, SchemaNode element, ListType type, Slot slot, int definition) {
        Slot elementSlot = Slot.elementOf(repeated);
        Assembler elements = plan(element, type.elementType(), elementSlot);
        return new Assembler.Array(uses.place(repeated, slot, definition), elementSlot, elements);
    }

    private Assembler map(SchemaNode node, MapType type, Slot slot) {
        SchemaNode repeated = repeatedChild(node, type);
        List<SchemaNode> parts = repeated.children();
        if (parts.isEmpty() || parts.size() > 2) {
            throw wrongType(node, type);
        }
        Slot entry = Slot.elementOf(repeated);
        Assembler keys = plan(parts.getFirst(), type.keyType(), entry);
        Assembler values = parts.size() == 2
                ? plan(parts.getLast(), type.valueType(), entry)
                : missing(uses.place(repeated, entry, repeated.definition()), type.field(type.valueId()));
        return new Assembler.Entries(
                uses.place(repeated, slot, node.definition()),
                entry,
                (io.trino.spi.type.MapType) types.toTrino(type),
                keys,
                values);
    }

    private SchemaNode repeatedChild(SchemaNode node, Type type) {
        if (node.children().size() != 1 || !node.children().getFirst().isRepeated()) {
            throw wrongType(node, type);
        }
        return node.children().getFirst();
    }

    private TrinoException wrongType(SchemaNode node, Type type) {
        return FileErrors.wrongType(matcher.location(), node.path(), node.describe(), type);
    }
}
