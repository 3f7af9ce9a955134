package io.serac.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;
import static org.apache.iceberg.TableProperties.DEFAULT_NAME_MAPPING;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.serac.manifest.DataFileEntry;
import io.serac.manifest.PartitionTuple;
import io.serac.manifest.StoredValues;
import io.serac.manifest.TableSnapshot;
import io.serac.type.IcebergValues;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * What a worker must know of a table to read its files. It travels as text, and is parsed once per node.
 *
 * @param schemaJsons the schema to read with, then other schemas that hold fields which it lacks, newest first
 */
public record TableShape(List<String> schemaJsons, List<PartitionLayout> layouts, Optional<String> nameMappingJson) {
    private static final long MAX_PARSED_CHARACTERS = 4 << 20;

    private static final Cache<TableMetadata, Map<Integer, TableShape>> SHAPES =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();
    private static final Cache<TableShape, Parsed> PARSED = Caffeine.newBuilder()
            .maximumWeight(MAX_PARSED_CHARACTERS)
            .<TableShape, Parsed>weigher((shape, _) ->
                    shape.schemaJsons.stream().mapToInt(String::length).sum())
            .executor(Runnable::run)
            .build();

    private record Parsed(List<Schema> schemas, Optional<NameMapping> nameMapping) {}

    public TableShape {
        schemaJsons = List.copyOf(schemaJsons);
        layouts = List.copyOf(layouts);
    }

    public static TableShape of(TableSnapshot table) {
        return SHAPES.get(table.metadata(), _ -> new ConcurrentHashMap<>())
                .computeIfAbsent(table.schema().schemaId(), _ -> describe(table.metadata(), table.schema()));
    }

    private static TableShape describe(TableMetadata metadata, Schema schema) {
        List<String> schemas = new ArrayList<>(List.of(SchemaParser.toJson(schema)));
        Set<Integer> fieldIds =
                new HashSet<>(TypeUtil.indexById(schema.asStruct()).keySet());
        List<Schema> newestFirst = new ArrayList<>(metadata.schemas());
        newestFirst.sort(comparingInt(Schema::schemaId).reversed());
        for (Schema other : newestFirst) {
            if (fieldIds.addAll(TypeUtil.indexById(other.asStruct()).keySet())) {
                schemas.add(SchemaParser.toJson(other));
            }
        }
        return new TableShape(
                schemas,
                metadata.specs().stream().map(PartitionLayout::of).toList(),
                Optional.ofNullable(metadata.properties().get(DEFAULT_NAME_MAPPING)));
    }

    /** The schema to read with. */
    public Schema schema() {
        return schemas().getFirst();
    }

    /** The schema to read with, then those that hold dropped fields. */
    public List<Schema> schemas() {
        return parsed().schemas();
    }

    public Optional<NameMapping> nameMapping() {
        return parsed().nameMapping();
    }

    public PartitionLayout layout(int specId) {
        for (PartitionLayout layout : layouts) {
            if (layout.specId() == specId) {
                return layout;
            }
        }
        throw new IllegalArgumentException("The table has no partition spec " + specId);
    }

    /** The native values, by field id, of the columns by which the file is identity-partitioned. Some may be null. */
    public Map<Integer, @Nullable Object> identityValues(DataFileEntry file) {
        return identityValues(file, schemas());
    }

    /** For a caller that has the {@link #schemas} at hand, which are costly to look up for each of many small files. */
    public Map<Integer, @Nullable Object> identityValues(DataFileEntry file, List<Schema> schemas) {
        List<PartitionLayout.Field> fields = layout(file.specId()).fields();
        Map<Integer, @Nullable Object> values = new HashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            PartitionLayout.Field field = fields.get(i);
            Type type = field.hasIdentityTransform() ? findType(schemas, field.sourceId()) : null;
            if (type != null) {
                Object value = internalValue(type, file.partition().get(i));
                values.put(field.sourceId(), value == null ? null : IcebergValues.toNative(type, value));
            }
        }
        return values;
    }

    /** The value of the hidden column {@code $partition}, such as {@code ts_day=2024-01-31/region=eu}. */
    public String partitionPath(int specId, PartitionTuple partition) {
        List<PartitionLayout.Field> fields = layout(specId).fields();
        StringJoiner path = new StringJoiner("/");
        for (int i = 0; i < fields.size(); i++) {
            PartitionLayout.Field field = fields.get(i);
            String text = display(Transforms.fromString(field.transform()), field.sourceId(), partition.get(i));
            path.add(URLEncoder.encode(field.name(), UTF_8) + "=" + URLEncoder.encode(text, UTF_8));
        }
        return path.toString();
    }

    // A stored value converted for a transform's result type is of the transform's result class
    @SuppressWarnings("unchecked")
    private <T> String display(Transform<?, T> transform, int sourceId, @Nullable Object stored) {
        Type sourceType = findType(schemas(), sourceId);
        if (sourceType == null || stored == null) {
            return "null";
        }
        Type resultType = transform.getResultType(sourceType);
        return transform.toHumanString(resultType, (T) internalValue(resultType, stored));
    }

    private static @Nullable Object internalValue(Type type, @Nullable Object stored) {
        return stored == null ? null : StoredValues.toInternal(type, stored);
    }

    private static @Nullable Type findType(List<Schema> schemas, int fieldId) {
        for (Schema schema : schemas) {
            Type type = schema.findType(fieldId);
            if (type != null) {
                return type;
            }
        }
        return null;
    }

    private Parsed parsed() {
        return PARSED.get(
                this,
                _ -> new Parsed(
                        schemaJsons.stream().map(SchemaParser::fromJson).toList(),
                        nameMappingJson.map(NameMappingParser::fromJson)));
    }
}
