package io.serac.write.sink;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import com.google.common.collect.Maps;
import io.serac.storage.StorageAccess;
import io.serac.type.TypeMapping;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Types.NestedField;

/**
 * All that a worker needs to write a table's files. It is serializable as JSON and holds no secret.
 *
 * @param properties the table's {@code write.*} properties
 * @param rowLineage whether pages end with two more channels, the row id and the last updated sequence number
 * @param sketchedFields the fields whose distinct values are estimated on the way
 */
public record WriteTarget(
        SchemaTableName name,
        String schemaJson,
        String specJson,
        String sortOrderJson,
        String location,
        Map<String, String> properties,
        StorageAccess access,
        WriteOptions options,
        boolean rowLineage,
        Set<Integer> sketchedFields) {
    public WriteTarget {
        properties = Map.copyOf(properties);
        sketchedFields = Set.copyOf(sketchedFields);
    }

    /** For rows of the table's current schema, in its current partitioning and sort order. Refuses a table that Serac cannot write. */
    public static WriteTarget of(SchemaTableName name, Table table, WriteOptions options) {
        for (String property :
                List.of(TableProperties.ENCRYPTION_TABLE_KEY, TableProperties.WRITE_LOCATION_PROVIDER_IMPL)) {
            if (table.properties().containsKey(property)) {
                throw new TrinoException(
                        NOT_SUPPORTED,
                        "Cannot write to table %s: its property %s is not supported".formatted(name, property));
            }
        }
        for (PartitionField field : table.spec().fields()) {
            if (field.transform() instanceof UnknownTransform) {
                throw new TrinoException(
                        NOT_SUPPORTED,
                        "Cannot write to table %s: its partition transform %s is not supported"
                                .formatted(name, field.transform()));
            }
        }
        boolean sorted = options.sorted()
                && table.sortOrder().fields().stream().allMatch(field -> canSortBy(table.schema(), field));
        return new WriteTarget(
                name,
                SchemaParser.toJson(table.schema()),
                PartitionSpecParser.toJson(table.spec()),
                SortOrderParser.toJson(sorted ? table.sortOrder() : SortOrder.unsorted()),
                table.location(),
                Maps.filterKeys(table.properties(), key -> key.startsWith("write.")),
                StorageAccess.inPlace(String.valueOf(
                        ((HasTableOperations) table).operations().current().uuid())),
                options.forTable(table.properties(), table.schema()),
                false,
                Set.of());
    }

    /** Other engines record orders by fields inside lists and maps, which have no one value for a row. */
    private static boolean canSortBy(Schema schema, SortField field) {
        return !(field.transform() instanceof UnknownTransform)
                && schema.accessorForField(field.sourceId()) != null
                && TypeMapping.flat(schema.findType(field.sourceId())).isPresent();
    }

    public WriteTarget withRowLineage() {
        return new WriteTarget(
                name, schemaJson, specJson, sortOrderJson, location, properties, access, options, true, sketchedFields);
    }

    public WriteTarget withSketchedFields(Set<Integer> fieldIds) {
        return new WriteTarget(
                name, schemaJson, specJson, sortOrderJson, location, properties, access, options, rowLineage, fieldIds);
    }

    /** The columns of the pages and of the files. */
    public Schema fileSchema() {
        Schema schema = SchemaParser.fromJson(schemaJson);
        if (!rowLineage) {
            return schema;
        }
        List<NestedField> columns = new ArrayList<>(schema.columns());
        for (NestedField lineage : List.of(MetadataColumns.ROW_ID, MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER)) {
            // Readers find these by their ids, so the name can give way to a column of the table.
            String name = lineage.name();
            while (schema.asStruct().caseInsensitiveField(name) != null) {
                name += "_";
            }
            columns.add(NestedField.from(lineage).withName(name).build());
        }
        return new Schema(columns);
    }

    public DataLocations locations(String queryId) {
        return new DataLocations(location, properties, queryId);
    }

    @Override
    public String toString() {
        return name.toString();
    }
}
