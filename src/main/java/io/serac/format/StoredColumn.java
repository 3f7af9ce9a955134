package io.serac.format;

import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** A column of a data file, or a part of one, as an import compares it with a table's field. */
public interface StoredColumn {
    String name();

    /** Its dotted name, for messages. */
    String path();

    @Nullable
    Integer fieldId();

    /** How it is stored, for messages. */
    String describe();

    /** All that lies directly below it in the file's schema. */
    List<StoredColumn> children();

    /**
     * A struct's members, a list's element, or a map's key and value, as the reader finds them for a field of that type.
     * Empty if the column has another shape.
     */
    Optional<List<StoredColumn>> partsAs(Type.NestedType type);

    /** Whether the Iceberg specification stores the type so, or promotes to it from a type that it stores so. */
    boolean promotesTo(Type.PrimitiveType type);
}
