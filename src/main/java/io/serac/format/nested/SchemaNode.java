package io.serac.format.nested;

import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * A group or a primitive of a Parquet schema.
 *
 * @param definition the definition level from which the node is present
 * @param repetition the number of repeated nodes from the root down to and including this one
 * @param leaf the column of a primitive; null for a group
 */
public record SchemaNode(
        SchemaElement element,
        String path,
        int definition,
        int repetition,
        List<SchemaNode> children,
        @Nullable Leaf leaf) {
    String name() {
        return element.getName();
    }

    @Nullable
    Integer id() {
        return element.isSetField_id() ? element.getField_id() : null;
    }

    public boolean isRepeated() {
        return element.getRepetition_type() == FieldRepetitionType.REPEATED;
    }

    @Nullable
    SchemaNode child(String name) {
        return children.stream()
                .filter(child -> child.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    /** The element of a list whose one child is repeated. In the older layouts of two levels, that child is the element. */
    public SchemaNode listElement(Type elementType) {
        SchemaNode repeated = children.getFirst();
        boolean olderName = repeated.name().equals("array") || repeated.name().equals(name() + "_tuple");
        boolean wraps = repeated.children().size() == 1
                && !repeated.children().getFirst().isRepeated()
                && !(olderName && elementType.isStructType());
        return wraps ? repeated.children().getFirst() : repeated;
    }

    /** Any column at or below this node, since the levels of each tell where the node is null. */
    @Nullable
    Leaf anyLeaf() {
        Leaf found = leaf;
        for (int index = 0; found == null && index < children.size(); index++) {
            found = children.get(index).anyLeaf();
        }
        return found;
    }

    String describe() {
        return (isRepeated() ? "a repeated " : "a ") + (leaf == null ? "group" : element.getType());
    }
}
