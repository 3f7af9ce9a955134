package io.serac.format;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Keeps the mapping by which readers find a table's columns in files that have no field ids. A name that was once given
 * to a field stays with it, since a file may hold the field under that name. Iceberg's library would hand the name to
 * the next column that is called so, and that column would show the other's values.
 */
public final class NameMappings {
    private NameMappings() {}

    public static Optional<NameMapping> stored(Map<String, String> tableProperties) {
        return Optional.ofNullable(tableProperties.get(TableProperties.DEFAULT_NAME_MAPPING))
                .map(NameMappingParser::fromJson);
    }

    /**
     * The mapping with the schema's names, as far as they are free.
     *
     * @param spellings by field id, further names that files use
     */
    public static NameMapping extend(
            Optional<NameMapping> stored, Schema schema, IntFunction<Collection<String>> spellings) {
        return NameMapping.of(extend(
                stored.map(mapping -> mapping.asMappedFields().fields()).orElse(List.of()),
                schema.columns(),
                spellings));
    }

    public static void store(Transaction transaction, NameMapping mapping) {
        String json = NameMappingParser.toJson(mapping);
        if (!json.equals(transaction.table().properties().get(TableProperties.DEFAULT_NAME_MAPPING))) {
            transaction
                    .updateProperties()
                    .set(TableProperties.DEFAULT_NAME_MAPPING, json)
                    .commit();
        }
    }

    private static List<MappedField> extend(
            List<MappedField> stored, List<NestedField> fields, IntFunction<Collection<String>> spellings) {
        List<MappedField> result = new ArrayList<>(stored);
        for (NestedField field : fields) {
            MappedField known = result.stream()
                    .filter(mapped -> Objects.equals(mapped.id(), field.fieldId()))
                    .findFirst()
                    .orElse(null);
            Set<String> names = new LinkedHashSet<>(known == null ? Set.of() : known.names());
            // Some readers fold names to lower case, so one in another case is taken too
            if (result.stream()
                    .filter(other -> !other.equals(known))
                    .flatMap(other -> other.names().stream())
                    .noneMatch(field.name()::equalsIgnoreCase)) {
                names.add(field.name());
                names.addAll(spellings.apply(field.fieldId()));
            }
            // Not every reader takes an entry that has no name
            if (names.isEmpty()) {
                continue;
            }
            MappedFields members = known == null ? null : known.nestedMapping();
            if (field.type().isNestedType()) {
                members = MappedFields.of(extend(
                        members == null ? List.of() : members.fields(),
                        field.type().asNestedType().fields(),
                        spellings));
            }
            MappedField extended = MappedField.of(field.fieldId(), names, members);
            if (known == null) {
                result.add(extended);
            } else {
                result.set(result.indexOf(known), extended);
            }
        }
        return result;
    }
}
