package io.serac.format;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.jspecify.annotations.Nullable;

/**
 * The rule for which member of a file's struct holds a table's field, for reading and for importing. A member that has a
 * field id is that field. One without is the field that the table's name mapping gives its name to. List elements and
 * map entries need no matching.
 *
 * @param <T> how a format describes a member
 */
public record FieldMatcher<T>(
        String location,
        Optional<NameMapping> nameMapping,
        Function<T, @Nullable Integer> id,
        Function<T, String> name) {
    public static <T> FieldMatcher<T> of(
            ReadRequest request, Function<T, @Nullable Integer> id, Function<T, String> name) {
        return new FieldMatcher<>(request.file().location(), request.nameMapping(), id, name);
    }

    public @Nullable T find(List<T> members, int fieldId) {
        boolean anyId = false;
        for (T member : members) {
            Integer memberId = id.apply(member);
            if (memberId != null && memberId == fieldId) {
                return member;
            }
            anyId |= memberId != null;
        }
        if (nameMapping.isEmpty()) {
            if (!anyId
                    && !members.isEmpty()
                    && !MetadataColumns.metadataFieldIds().contains(fieldId)) {
                throw FileErrors.unsupported(
                        location, "it has no field ids, and the table has no schema.name-mapping.default property");
            }
            return null;
        }
        MappedField mapped = nameMapping.get().find(fieldId);
        if (mapped == null) {
            return null;
        }
        // A rename adds a name, so the first that a file has is the one under which it was imported.
        for (String wanted : mapped.names()) {
            for (T member : members) {
                if (id.apply(member) == null && name.apply(member).equals(wanted)) {
                    return member;
                }
            }
        }
        return findInAnotherCase(members, mapped, nameMapping.get());
    }

    /** Hive folds names to lower case in its catalog, but the files keep their writer's case. */
    private @Nullable T findInAnotherCase(List<T> members, MappedField mapped, NameMapping mapping) {
        for (String wanted : mapped.names()) {
            List<T> found = members.stream()
                    .filter(member ->
                            id.apply(member) == null && name.apply(member).equalsIgnoreCase(wanted))
                    .filter(member -> !hasSiblingNamed(mapping.asMappedFields(), mapped, name.apply(member)))
                    .toList();
            if (found.size() > 1) {
                throw FileErrors.unsupported(
                        location,
                        "its columns %s differ only in letter case"
                                .formatted(found.stream().map(name).toList()));
            }
            if (!found.isEmpty()) {
                return found.getFirst();
            }
        }
        return null;
    }

    private static boolean hasSiblingNamed(MappedFields level, MappedField field, String name) {
        if (level.field(field.id()) != null) {
            return level.id(name) != null;
        }
        return level.fields().stream()
                .anyMatch(
                        other -> other.nestedMapping() != null && hasSiblingNamed(other.nestedMapping(), field, name));
    }
}
