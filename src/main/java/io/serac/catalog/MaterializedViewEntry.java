package io.serac.catalog;

import static io.serac.error.SeracErrorCode.ICEBERG_INVALID_METADATA;

import io.airlift.json.JsonCodec;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/**
 * A materialized view as the bundled connector stores it in a metastore of Hive's kind. The entry is shaped as a plain
 * view's is. Its parameters either point at the storage's metadata file, or name a table.
 */
public record MaterializedViewEntry(Optional<String> owner, String originalText, Map<String, String> parameters) {
    private static final String COMMENT = "Presto Materialized View";
    public static final String EXPANDED_TEXT = "/* " + COMMENT + " */";

    private static final String PREFIX = "/* " + COMMENT + ": ";
    private static final String SUFFIX = " */";
    private static final String METADATA_LOCATION = "metadata_location";
    private static final JsonCodec<MaterializedViewDefinition> CODEC =
            JsonCodec.jsonCodec(MaterializedViewDefinition.class);

    public MaterializedViewEntry {
        parameters = Map.copyOf(parameters);
    }

    /** @param comment the entry's parameter of that name */
    public static boolean isMaterializedView(@Nullable String tableType, @Nullable String comment) {
        return "VIRTUAL_VIEW".equals(tableType) && COMMENT.equalsIgnoreCase(comment);
    }

    static MaterializedViewEntry of(String owner, MaterializedViewDefinition definition) {
        return new MaterializedViewEntry(
                Optional.of(owner),
                encode(definition),
                Map.of("presto_view", "true", "comment", COMMENT, "trino_created_by", "Trino Iceberg connector"));
    }

    /** Empty if the storage is a table with an entry of its own. */
    Optional<String> metadataLocation() {
        return Optional.ofNullable(parameters.get(METADATA_LOCATION));
    }

    Optional<SchemaTableName> storageTable(SchemaTableName view) {
        return Optional.ofNullable(parameters.get("storage_table"))
                .map(table ->
                        new SchemaTableName(parameters.getOrDefault("storage_schema", view.getSchemaName()), table));
    }

    MaterializedViewDefinition definition(SchemaTableName view) {
        try {
            return CODEC.fromJson(Base64.getDecoder()
                    .decode(originalText.substring(PREFIX.length(), originalText.length() - SUFFIX.length())));
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new TrinoException(
                    ICEBERG_INVALID_METADATA, "The definition of materialized view %s is damaged".formatted(view), e);
        }
    }

    MaterializedViewEntry withDefinition(Optional<String> newOwner, MaterializedViewDefinition definition) {
        return new MaterializedViewEntry(newOwner, encode(definition), parameters);
    }

    MaterializedViewEntry pointingAt(String location, TableMetadata metadata) {
        Map<String, String> changed = new HashMap<>(parameters);
        metadataLocation().ifPresent(previous -> changed.put("previous_metadata_location", previous));
        changed.put(METADATA_LOCATION, location);
        Snapshot snapshot = metadata.currentSnapshot();
        if (snapshot != null) {
            changed.put(TableProperties.CURRENT_SNAPSHOT_ID, Long.toString(snapshot.snapshotId()));
            changed.put(TableProperties.CURRENT_SNAPSHOT_TIMESTAMP, Long.toString(snapshot.timestampMillis()));
        }
        return new MaterializedViewEntry(owner, originalText, changed);
    }

    private static String encode(MaterializedViewDefinition definition) {
        return PREFIX + Base64.getEncoder().encodeToString(CODEC.toJsonBytes(definition)) + SUFFIX;
    }
}
