package io.serac.format.nested;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.serac.format.FileErrors.MAX_NESTING_DEPTH;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/** The tree of a Parquet file's schema. Immutable. */
public final class ParquetSchema {
    private final List<Leaf> leaves = new ArrayList<>();
    private final List<SchemaNode> columns;

    private ParquetSchema(Iterator<SchemaElement> elements) {
        checkArgument(elements.hasNext(), "the schema is empty");
        columns = children(elements, elements.next(), "", 0, 0, 1);
        checkArgument(!elements.hasNext(), "the schema has elements outside of its root");
    }

    /**
     * @param elements the footer's schema: the tree in depth-first order
     * @throws IllegalArgumentException if they are no tree
     * @throws UnsupportedOperationException if the tree is too deep
     */
    public static ParquetSchema of(List<SchemaElement> elements) {
        return new ParquetSchema(elements.iterator());
    }

    /** In the order of a row group's chunks. */
    public List<Leaf> leaves() {
        return Collections.unmodifiableList(leaves);
    }

    /** The leaves that have a field id. */
    public Map<Integer, Leaf> leavesByFieldId() {
        return leaves.stream()
                .filter(leaf -> leaf.element().isSetField_id())
                .collect(toImmutableMap(leaf -> leaf.element().getField_id(), leaf -> leaf));
    }

    public List<SchemaNode> columns() {
        return columns;
    }

    private List<SchemaNode> children(
            Iterator<SchemaElement> elements,
            SchemaElement parent,
            String prefix,
            int parentDefinition,
            int parentRepetition,
            int depth) {
        if (depth > MAX_NESTING_DEPTH) {
            throw new UnsupportedOperationException(
                    "the schema is nested deeper than the limit of " + MAX_NESTING_DEPTH);
        }
        List<SchemaNode> children = new ArrayList<>();
        for (int index = 0; index < parent.getNum_children(); index++) {
            checkArgument(elements.hasNext(), "the schema ends inside group %s", parent.getName());
            SchemaElement element = elements.next();
            FieldRepetitionType kind = element.getRepetition_type();
            checkArgument(kind != null && element.getName() != null, "a field of the schema has no name or repetition");
            String path = prefix + element.getName();
            int definition = parentDefinition + (kind == FieldRepetitionType.REQUIRED ? 0 : 1);
            int repetition = parentRepetition + (kind == FieldRepetitionType.REPEATED ? 1 : 0);
            if (element.isSetType() && element.getNum_children() == 0) {
                Leaf leaf = new Leaf(leaves.size(), element, definition, repetition, path);
                leaves.add(leaf);
                children.add(new SchemaNode(element, path, definition, repetition, List.of(), leaf));
            } else {
                List<SchemaNode> members = children(elements, element, path + ".", definition, repetition, depth + 1);
                children.add(new SchemaNode(element, path, definition, repetition, members, null));
            }
        }
        return List.copyOf(children);
    }
}
