package io.serac.type;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import io.trino.spi.TrinoException;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Finds fields by name in any letter case. Iceberg's own look-up fails if any two names of the schema differ only so. */
public final class FieldNames {
    private FieldNames() {}

    /** @param name dotted, for a member of a struct */
    public static @Nullable NestedField find(Schema schema, String name) {
        NestedField exact = schema.findField(name);
        if (exact != null) {
            return exact;
        }
        List<String> found = TypeUtil.indexByName(schema.asStruct()).keySet().stream()
                .filter(name::equalsIgnoreCase)
                .toList();
        if (found.size() > 1) {
            throw new TrinoException(
                    NOT_SUPPORTED, "'%s' may mean any of %s, which differ only in letter case".formatted(name, found));
        }
        return found.isEmpty() ? null : schema.findField(found.getFirst());
    }
}
