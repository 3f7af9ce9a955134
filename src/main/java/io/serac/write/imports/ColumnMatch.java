package io.serac.write.imports;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import com.google.errorprone.annotations.FormatMethod;
import io.serac.format.FieldMatcher;
import io.serac.format.StoredColumn;
import io.trino.spi.TrinoException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the columns of a file to import with the table's fields, at every depth. An import means columns by their names,
 * but readers go by {@link FieldMatcher}. A file is refused unless the two agree, and every type is one that the
 * specification promotes, so that other engines read the same rows.
 */
final class ColumnMatch {
    private final String location;
    private final TableMetadata table;
    private final FieldMatcher<StoredColumn> reader;
    private final boolean hasIds;
    private final Map<Integer, StoredColumn> byFieldId = new HashMap<>();

    /** @param mapping the table's name mapping as the import leaves it, but for other spellings of its names */
    ColumnMatch(String location, List<StoredColumn> columns, TableMetadata table, NameMapping mapping) {
        this.location = location;
        this.table = table;
        this.reader = new FieldMatcher<>(location, Optional.of(mapping), StoredColumn::fieldId, StoredColumn::name);
        this.hasIds = anyHasId(columns);
        matchMembers(columns, table.schema().columns());
        if (byFieldId.isEmpty()) {
            throw refusal("it has none of the table's columns");
        }
    }

    /** The file's column for each field that it holds. */
    Map<Integer, StoredColumn> byFieldId() {
        return byFieldId;
    }

    /** The file's name for a field, if readers find it by name and the table has that name in another case. */
    Optional<String> spelling(int fieldId) {
        return Optional.ofNullable(hasIds ? null : byFieldId.get(fieldId))
                .map(StoredColumn::name)
                .filter(table.schema().findField(fieldId).name()::equalsIgnoreCase);
    }

    private void matchMembers(List<StoredColumn> members, List<NestedField> fields) {
        for (StoredColumn member : members) {
            NestedField named = fieldNamed(member.name(), fields);
            if (named == null) {
                continue;
            }
            checkId(member, named);
            StoredColumn read = reader.find(members, named.fieldId());
            if (read == null || !(hasIds || read.name().equalsIgnoreCase(member.name()))) {
                throw refusal(
                        "the table's name mapping gives '%s' to another column, which had that name before. Copy the rows with INSERT",
                        read == null ? member.path() : read.path());
            }
            if (!read.equals(member)) {
                throw refusal("its columns %s and %s differ only in letter case", read.path(), member.path());
            }
            match(member, named);
        }
        for (NestedField field : fields) {
            // A file may have a field under the name that it had before a rename
            StoredColumn read = hasIds ? null : reader.find(members, field.fieldId());
            if (read != null && !byFieldId.containsKey(field.fieldId())) {
                match(read, field);
            }
        }
        if (hasIds) {
            members.stream()
                    .filter(member -> fieldNamed(member.name(), fields) == null)
                    .forEach(this::checkUnread);
        }
    }

    private void match(StoredColumn column, NestedField field) {
        byFieldId.put(field.fieldId(), column);
        Type type = field.type();
        if (type.isPrimitiveType()
                && type.typeId() != Type.TypeID.UNKNOWN
                && !column.promotesTo(type.asPrimitiveType())) {
            throw wrongType(column, type);
        }
        if (!type.isNestedType()) {
            return;
        }
        List<NestedField> fields = type.asNestedType().fields();
        List<StoredColumn> parts = column.partsAs(type.asNestedType()).orElseThrow(() -> wrongType(column, type));
        if (type.isStructType()) {
            matchMembers(parts, fields);
            return;
        }
        for (int index = 0; index < parts.size(); index++) {
            checkId(parts.get(index), fields.get(index));
            match(parts.get(index), fields.get(index));
        }
    }

    /** Other engines use no name mapping on a file that has any id. */
    private void checkId(StoredColumn column, NestedField field) {
        if (hasIds && column.fieldId() == null) {
            throw refusal("its column %s has no field id, and others have one", column.path());
        }
        if (hasIds && !Objects.equals(column.fieldId(), field.fieldId())) {
            throw refusal(
                    "its column %s has field id %s, which is not that column's in the table",
                    column.path(), column.fieldId());
        }
    }

    /** Only the id of a dropped column is sure never to be read: a higher one goes to a column that is added later. */
    private void checkUnread(StoredColumn column) {
        Integer id = column.fieldId();
        if (id != null && (id > table.lastColumnId() || table.schema().findField(id) != null)) {
            throw refusal(
                    "its column %s has field id %s, which is or will be another column's in the table",
                    column.path(), id);
        }
        column.children().forEach(this::checkUnread);
    }

    private static @Nullable NestedField fieldNamed(String name, List<NestedField> fields) {
        return fields.stream()
                .filter(field -> field.name().equals(name))
                .findFirst()
                .or(() -> fields.stream()
                        .filter(field -> field.name().equalsIgnoreCase(name))
                        .findFirst())
                .orElse(null);
    }

    private static boolean anyHasId(List<StoredColumn> columns) {
        return columns.stream().anyMatch(column -> column.fieldId() != null || anyHasId(column.children()));
    }

    private TrinoException wrongType(StoredColumn column, Type type) {
        return refusal(
                "its column %s is stored as %s, which Iceberg does not promote to %s",
                column.path(), column.describe(), type);
    }

    @FormatMethod
    private TrinoException refusal(String format, @Nullable Object... arguments) {
        return new TrinoException(NOT_SUPPORTED, "Cannot import " + location + ": " + format.formatted(arguments));
    }
}
