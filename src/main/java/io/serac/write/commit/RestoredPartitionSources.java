package io.serac.write.commit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * Shows Iceberg a table with the dropped columns that old partition specs are built on. Without them it knows no type
 * for those partition values: it misses the files that it is told to remove (apache/iceberg#14343), and writes nulls
 * for the values when it rewrites a manifest, which parts data files from their deletes. The columns are never
 * committed.
 */
final class RestoredPartitionSources implements TableOperations {
    private final TableOperations delegate;
    // Iceberg compares metadata by identity, so each state is restored once
    private @Nullable TableMetadata real;
    private @Nullable TableMetadata shown;

    RestoredPartitionSources(TableOperations delegate) {
        this.delegate = delegate;
    }

    @Override
    public TableMetadata current() {
        return show(delegate.current());
    }

    @Override
    public TableMetadata refresh() {
        return show(delegate.refresh());
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void commit(TableMetadata base, TableMetadata next) {
        TableMetadata realBase = base == shown ? requireNonNull(real) : base;
        if (realBase == base) {
            delegate.commit(base, next);
            return;
        }
        TableMetadata.Builder builder = TableMetadata.buildFrom(realBase);
        for (MetadataUpdate change : next.changes()) {
            if (change instanceof MetadataUpdate.AddSnapshot added) {
                builder.addSnapshot(withSchema(added.snapshot(), realBase.currentSchemaId()));
            } else {
                change.applyTo(builder);
            }
        }
        delegate.commit(realBase, builder.build());
    }

    @Override
    public FileIO io() {
        return delegate.io();
    }

    @Override
    public String metadataFileLocation(String fileName) {
        return delegate.metadataFileLocation(fileName);
    }

    @Override
    public LocationProvider locationProvider() {
        return delegate.locationProvider();
    }

    @Override
    public TableOperations temp(TableMetadata uncommitted) {
        return delegate.temp(uncommitted);
    }

    @SuppressWarnings("ReferenceEquality")
    private TableMetadata show(TableMetadata metadata) {
        if (metadata != real || shown == null) {
            real = metadata;
            shown = restore(metadata);
        }
        return shown;
    }

    private static TableMetadata restore(TableMetadata metadata) {
        List<NestedField> dropped = metadata.specs().stream()
                .flatMap(spec -> spec.fields().stream())
                .map(PartitionField::sourceId)
                .distinct()
                .filter(fieldId -> metadata.schema().findField(fieldId) == null)
                .flatMap(fieldId -> metadata.schemas().stream()
                        .filter(schema -> schema.findField(fieldId) != null)
                        .max(Comparator.comparingInt(Schema::schemaId))
                        .map(schema -> NestedField.optional(fieldId, "$dropped_" + fieldId, schema.findType(fieldId)))
                        .stream())
                .toList();
        if (dropped.isEmpty()) {
            return metadata;
        }
        Schema schema = new Schema(
                Stream.concat(metadata.schema().columns().stream(), dropped.stream())
                        .toList(),
                metadata.schema().identifierFieldIds());
        return TableMetadata.buildFrom(metadata)
                .setCurrentSchema(schema, metadata.lastColumnId())
                .discardChanges()
                .build();
    }

    private static Snapshot withSchema(Snapshot snapshot, int schemaId) {
        return SnapshotParser.fromJson(JsonUtil.parse(
                SnapshotParser.toJson(snapshot),
                json -> ((ObjectNode) json).put("schema-id", schemaId).toString()));
    }
}
