package io.serac.connector.materialized;

import io.serac.connector.handle.SeracTableHandle;
import io.trino.spi.connector.SchemaTableName;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types.NestedField;

/**
 * A table as a refresh read it. The bundled connector records only the name and the snapshot.
 *
 * @param reference the branch or tag that the query names, unless that is the main branch
 */
public record SourceVersion(
        String schema,
        String table,
        Optional<Long> snapshotId,
        Optional<String> reference,
        Optional<String> uuid,
        Optional<Integer> schemaId) {
    static SourceVersion of(SeracTableHandle handle) {
        TableMetadata metadata = handle.table().metadata();
        return new SourceVersion(
                handle.name().getSchemaName(),
                handle.name().getTableName(),
                handle.version().snapshotId(),
                handle.version().reference().filter(name -> !name.equals(SnapshotRef.MAIN_BRANCH)),
                Optional.ofNullable(metadata.uuid()),
                Optional.of(metadata.currentSchemaId()));
    }

    SchemaTableName name() {
        return new SchemaTableName(schema, table);
    }

    boolean isCurrent(TableMetadata now) {
        return hasSameColumns(now)
                && snapshotId.equals(Optional.ofNullable(now.ref(reference.orElse(SnapshotRef.MAIN_BRANCH)))
                        .map(SnapshotRef::snapshotId));
    }

    /** Whether it is the same table, and each name still means the same column. Such changes make no snapshot. */
    boolean hasSameColumns(TableMetadata now) {
        if (uuid.isPresent() && !uuid.get().equals(now.uuid())) {
            return false;
        }
        Optional<Schema> then = schemaId.or(() -> snapshotId.map(now::snapshot).map(Snapshot::schemaId))
                .map(now.schemasById()::get);
        return then.isPresent()
                && then.get().columns().stream().allMatch(column -> {
                    NestedField current = now.schema().findField(column.fieldId());
                    return current != null
                            && current.name().equals(column.name())
                            && current.type().equals(column.type());
                });
    }

    /** When the table last moved on from this version, if its history tells. */
    Optional<Instant> leftAt(TableMetadata now) {
        if (reference.isPresent() || !hasSameColumns(now)) {
            return Optional.empty();
        }
        List<HistoryEntry> log = now.snapshotLog();
        for (int index = log.size() - 1; index > 0; index--) {
            if (Objects.equals(log.get(index - 1).snapshotId(), snapshotId.orElse(null))) {
                return Optional.of(Instant.ofEpochMilli(log.get(index).timestampMillis()));
            }
        }
        return Optional.empty();
    }
}
