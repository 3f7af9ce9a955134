package io.serac.aggregate.summarizer;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import io.serac.format.ReadOptions;
import io.serac.plan.TableShape;
import io.serac.scan.TableScanner;
import io.serac.type.HiddenColumn;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/**
 * What decides the values that a file is read as, besides the file and its deletes.
 *
 * @param initialDefaults by field id. A table that is put back to older metadata can give an id again, with another
 *     default.
 * @param partitioning if {@code $partition} is read, the specs and schemas that its text is made from
 * @param joins what the rows are joined with
 * @param options what was summed while a faulty file's statistics were believed is no answer once they are not
 * @param countsFromMetadata the same for its record count
 */
record ReadContext(
        Optional<String> nameMapping,
        Map<Integer, Object> initialDefaults,
        Optional<TableShape> partitioning,
        List<Object> joins,
        ReadOptions options,
        boolean countsFromMetadata) {
    static ReadContext of(TableScanner scanner, ReadOptions options, Set<Integer> fieldIds) {
        Schema schema = scanner.schema();
        return new ReadContext(
                scanner.shape().nameMappingJson(),
                schema.idToName().keySet().stream()
                        .map(schema::findField)
                        .filter(field -> field.initialDefault() != null)
                        .collect(toImmutableMap(Types.NestedField::fieldId, Types.NestedField::initialDefault)),
                Optional.of(scanner.shape()).filter(_ -> fieldIds.contains(HiddenColumn.PARTITION.fieldId())),
                scanner.joins().identity(),
                options.withoutDataCache(),
                scanner.countsFromMetadata());
    }
}
