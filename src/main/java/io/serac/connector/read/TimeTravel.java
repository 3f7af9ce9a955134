package io.serac.connector.read;

import static io.serac.error.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.IntegerType.INTEGER;

import io.airlift.slice.Slice;
import io.serac.catalog.LoadedTable;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.manifest.TableSnapshot;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.PointerType;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.type.DateType;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.VarcharType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;

/** Resolves {@code FOR VERSION AS OF} and {@code FOR TIMESTAMP AS OF} to a snapshot and its schema. */
final class TimeTravel {
    private TimeTravel() {}

    static SeracTableHandle resolve(
            ConnectorSession session, SchemaTableName name, LoadedTable table, ConnectorTableVersion version) {
        TableMetadata metadata = table.metadata();
        Optional<String> reference = Optional.empty();
        boolean isBranch = false;
        long snapshotId;
        if (version.getPointerType() == PointerType.TEMPORAL) {
            snapshotId = snapshotAt(name, metadata, instant(session, version));
        } else if (version.getVersionType() instanceof VarcharType) {
            reference = Optional.of(((Slice) version.getVersion()).toStringUtf8());
            SnapshotRef ref = metadata.ref(reference.get());
            if (ref == null && reference.get().equals(SnapshotRef.MAIN_BRANCH)) {
                // Main has no reference until the first commit.
                return SeracTableHandle.create(
                        name, table, TableSnapshot.current(metadata, table.storage()), reference);
            }
            if (ref == null) {
                throw new TrinoException(
                        INVALID_ARGUMENTS, "Cannot find snapshot with reference name: " + reference.get());
            }
            snapshotId = ref.snapshotId();
            isBranch = ref.isBranch();
        } else if (version.getVersionType().equals(BIGINT)
                || version.getVersionType().equals(INTEGER)) {
            snapshotId = (long) version.getVersion();
        } else {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    "Unsupported type for table version: "
                            + version.getVersionType().getDisplayName());
        }

        Snapshot snapshot = metadata.snapshot(snapshotId);
        if (snapshot == null) {
            throw new TrinoException(
                    INVALID_ARGUMENTS, "Table %s has no snapshot with ID %s".formatted(name, snapshotId));
        }
        // Branches share the table's schema, as in Iceberg's library; a tag or a snapshot keeps its own.
        Schema schema = isBranch ? metadata.schema() : schemaOf(name, metadata, snapshot);
        return SeracTableHandle.create(
                name, table, new TableSnapshot(metadata, schema, Optional.of(snapshot), table.storage()), reference);
    }

    private static Schema schemaOf(SchemaTableName name, TableMetadata metadata, Snapshot snapshot) {
        if (snapshot.schemaId() == null) {
            return metadata.schema();
        }
        Schema schema = metadata.schemasById().get(snapshot.schemaId());
        if (schema == null) {
            throw new TrinoException(
                    ICEBERG_INVALID_METADATA,
                    "Snapshot %s of table %s has schema %s, which %s lacks"
                            .formatted(
                                    snapshot.snapshotId(), name, snapshot.schemaId(), metadata.metadataFileLocation()));
        }
        return schema;
    }

    /** By the log of what was current when, so that a rollback counts and another branch's commit does not. */
    private static long snapshotAt(SchemaTableName name, TableMetadata metadata, Instant instant) {
        return metadata.snapshotLog().reversed().stream()
                .filter(entry -> !Instant.ofEpochMilli(entry.timestampMillis()).isAfter(instant))
                .findFirst()
                .orElseThrow(() -> new TrinoException(
                        INVALID_ARGUMENTS, "No version history table %s at or before %s".formatted(name, instant)))
                .snapshotId();
    }

    private static Instant instant(ConnectorSession session, ConnectorTableVersion version) {
        ZoneId zone = session.getTimeZoneKey().getZoneId();
        Object value = version.getVersion();
        return switch (version.getVersionType()) {
            case DateType _ ->
                LocalDate.ofEpochDay((long) value).atStartOfDay(zone).toInstant();
            case TimestampType _ -> {
                long micros = value instanceof LongTimestamp precise ? precise.getEpochMicros() : (long) value;
                yield LocalDateTime.ofInstant(Instant.ofEpochMilli(Math.floorDiv(micros, 1_000)), ZoneOffset.UTC)
                        .atZone(zone)
                        .toInstant();
            }
            case TimestampWithTimeZoneType _ ->
                Instant.ofEpochMilli(
                        value instanceof LongTimestampWithTimeZone precise
                                ? precise.getEpochMillis()
                                : unpackMillisUtc((long) value));
            default ->
                throw new TrinoException(
                        NOT_SUPPORTED,
                        "Unsupported type for temporal table version: "
                                + version.getVersionType().getDisplayName());
        };
    }
}
