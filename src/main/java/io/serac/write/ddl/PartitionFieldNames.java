package io.serac.write.ddl;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.JsonUtil;

/**
 * Frees the names of partition fields for columns. Iceberg's library cannot load a table in which a field of any
 * partition spec, old ones included, has the name of a column other than its source. Manifests refer to the fields by id.
 */
final class PartitionFieldNames {
    private PartitionFieldNames() {}

    /** The partition fields whose names the schema gives to other columns. */
    static List<PartitionField> conflicts(TableMetadata metadata, Schema schema) {
        return Partitioning.allFields(metadata.specs()).stream()
                .filter(field ->
                        schema.findField(field.sourceId()) != null && namesOtherColumn(schema, field.name(), field))
                .toList();
    }

    /** Renames these fields in every spec. The library only renames by adding a spec, so the JSON is edited. */
    static TableMetadata rename(TableMetadata metadata, Schema schema, List<PartitionField> fields) {
        Map<Integer, String> newNames = new HashMap<>();
        for (PartitionField field : fields) {
            newNames.put(field.fieldId(), freeName(metadata, schema, field));
        }
        JsonNode json = JsonUtil.parse(TableMetadataParser.toJson(metadata), node -> node);
        for (JsonNode spec : json.get("partition-specs")) {
            for (JsonNode field : spec.get("fields")) {
                String name = newNames.get(field.get("field-id").intValue());
                if (name != null) {
                    ((ObjectNode) field).put("name", name);
                }
            }
        }
        return TableMetadataParser.fromJson(metadata.metadataFileLocation(), json);
    }

    /** Free in the earlier schemas too, since time travel binds the specs to those. */
    private static String freeName(TableMetadata metadata, Schema schema, PartitionField field) {
        List<PartitionField> others = Partitioning.allFields(metadata.specs());
        return Stream.iterate(field.name() + "_" + field.fieldId(), name -> name + "_")
                .filter(name -> Stream.concat(Stream.of(schema), metadata.schemas().stream())
                        .noneMatch(each -> namesOtherColumn(each, name, field)))
                .filter(name -> others.stream().noneMatch(other -> other.name().equals(name)))
                .findFirst()
                .orElseThrow();
    }

    private static boolean namesOtherColumn(Schema schema, String name, PartitionField field) {
        NestedField column = schema.findField(name);
        return column != null && column.fieldId() != field.sourceId();
    }
}
