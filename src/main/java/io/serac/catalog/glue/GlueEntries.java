package io.serac.catalog.glue;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.serac.catalog.HiveTypes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

/** Glue's entries for Iceberg tables, in the shape that other engines expect. */
final class GlueEntries {
    static final String METADATA_LOCATION = "metadata_location";
    static final String VIEW_TYPE = "VIRTUAL_VIEW";
    static final String COMMENT = "comment";
    static final int MAX_NAME_LENGTH = 255;

    private static final String PREVIOUS_METADATA_LOCATION = "previous_metadata_location";
    private static final String TABLE_TYPE = "table_type";
    // With it, the bundled connector lists the entry's columns in place of the metadata file's
    private static final String TRUSTED_COLUMNS = "trino_table_metadata_info_valid_for";

    // Glue refuses an entry with more bytes, or with other characters in a column's texts
    private static final int MAX_PARAMETER = 512_000;
    private static final int MAX_COLUMN_TEXT = 255;
    private static final int MAX_COLUMN_TYPE = 131_072;
    private static final Pattern SINGLE_LINE =
            Pattern.compile("[\\t\\x{20}-\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]*");

    private GlueEntries() {}

    static boolean isIceberg(Table entry) {
        return "iceberg".equalsIgnoreCase(entry.parameters().get(TABLE_TYPE));
    }

    static Optional<String> parameter(Table entry, String name) {
        return Optional.ofNullable(entry.parameters().get(name));
    }

    static TableInput asTable(TableInput entry) {
        return with(entry, TABLE_TYPE, "ICEBERG").toBuilder()
                .tableType("EXTERNAL_TABLE")
                .build();
    }

    /** An update replaces the whole entry, so it starts from all that others have stored there. */
    static TableInput copy(Table entry) {
        return TableInput.builder()
                .description(entry.description())
                .owner(entry.owner())
                .retention(entry.retention())
                .storageDescriptor(entry.storageDescriptor())
                .partitionKeys(entry.partitionKeys())
                .viewOriginalText(entry.viewOriginalText())
                .viewExpandedText(entry.viewExpandedText())
                .tableType(entry.tableType())
                .parameters(entry.parameters())
                .build();
    }

    /** @param value null removes the parameter */
    static TableInput with(TableInput entry, String name, @Nullable String value) {
        Map<String, String> parameters = new HashMap<>(entry.parameters());
        parameters.compute(name, (_, _) -> value);
        return entry.toBuilder().parameters(parameters).build();
    }

    /** @param location null leaves the entry without a pointer */
    static TableInput point(TableInput entry, @Nullable String location) {
        return with(
                with(entry, PREVIOUS_METADATA_LOCATION, entry.parameters().get(METADATA_LOCATION)),
                METADATA_LOCATION,
                location);
    }

    /** Shows the table to those who browse Glue, as far as it fits. Readers go by the metadata file. */
    static TableInput describe(TableInput entry, TableMetadata metadata) {
        String comment = metadata.properties().get(COMMENT);
        boolean commentFits = comment != null && comment.getBytes(UTF_8).length <= MAX_PARAMETER;
        StorageDescriptor.Builder storage =
                entry.storageDescriptor() == null ? StorageDescriptor.builder() : entry.storageDescriptor().toBuilder();
        return with(with(entry, TRUSTED_COLUMNS, null), COMMENT, commentFits ? comment : null).toBuilder()
                .storageDescriptor(storage.location(metadata.location())
                        .columns(columns(metadata))
                        .build())
                .build();
    }

    private static List<Column> columns(TableMetadata metadata) {
        return metadata.schema().columns().stream()
                .map(field -> Column.builder()
                        .name(field.name())
                        .type(HiveTypes.of(field.type()))
                        .comment(fits(field.doc(), MAX_COLUMN_TEXT) ? field.doc() : null)
                        .build())
                .filter(column -> fits(column.name(), MAX_COLUMN_TEXT) && fits(column.type(), MAX_COLUMN_TYPE))
                .toList();
    }

    private static boolean fits(@Nullable String text, int maxBytes) {
        return text != null
                && text.getBytes(UTF_8).length <= maxBytes
                && SINGLE_LINE.matcher(text).matches();
    }
}
