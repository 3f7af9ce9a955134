package io.serac.connector.write;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Enums;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.serac.type.FieldNames;
import io.serac.type.TypeMapping;
import io.serac.write.ddl.Partitioning;
import io.serac.write.ddl.Sorting;
import io.serac.write.parquet.Compression;
import io.trino.spi.TrinoException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** Translates between the table properties of SQL and Iceberg's own. */
public final class TableSettings {
    static final String FORMAT = "format";
    static final String COMPRESSION = "compression_codec";
    static final String LOCATION = "location";
    static final String FORMAT_VERSION = "format_version";
    static final String MAX_COMMIT_RETRY = "max_commit_retry";
    static final String DELETE_AFTER_COMMIT = "delete_after_commit_enabled";
    static final String MAX_PREVIOUS_VERSIONS = "max_previous_versions";
    static final String ORC_BLOOM_COLUMNS = "orc_bloom_filter_columns";
    static final String ORC_BLOOM_FPP = "orc_bloom_filter_fpp";
    static final String PARQUET_BLOOM_COLUMNS = "parquet_bloom_filter_columns";
    static final String TARGET_FILE_SIZE = "target_max_file_size";
    static final String ROW_GROUP_SIZE = "parquet_writer_row_group_size";
    static final String OBJECT_STORE_LAYOUT = "object_store_layout_enabled";
    static final String DATA_LOCATION = "data_location";
    static final String EXTRA = "extra_properties";

    private static final String BLOOM_PREFIX = TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX;

    /** A property with one Iceberg counterpart. Either function gives null for a value that is left out. */
    private record Setting(
            String name,
            String key,
            Function<Object, @Nullable String> store,
            Function<String, @Nullable Object> show) {}

    private static final List<Setting> SETTINGS = List.of(
            new Setting(
                    FORMAT,
                    TableProperties.DEFAULT_FILE_FORMAT,
                    Object::toString,
                    text -> Enums.getIfPresent(Format.class, text.toUpperCase(ENGLISH))
                            .orNull()),
            new Setting(
                    COMPRESSION,
                    TableProperties.PARQUET_COMPRESSION,
                    value -> ((Compression) value).icebergName(),
                    text -> Compression.fromIcebergName(text).orElse(null)),
            new Setting(FORMAT_VERSION, TableProperties.FORMAT_VERSION, Object::toString, Ints::tryParse),
            new Setting(MAX_COMMIT_RETRY, TableProperties.COMMIT_NUM_RETRIES, Object::toString, Ints::tryParse),
            new Setting(
                    DELETE_AFTER_COMMIT,
                    TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
                    Object::toString,
                    Boolean::valueOf),
            new Setting(
                    MAX_PREVIOUS_VERSIONS,
                    TableProperties.METADATA_PREVIOUS_VERSIONS_MAX,
                    Object::toString,
                    Ints::tryParse),
            new Setting(
                    ORC_BLOOM_COLUMNS,
                    TableProperties.ORC_BLOOM_FILTER_COLUMNS,
                    value -> Strings.emptyToNull(String.join(",", strings(value))),
                    Splitter.on(',').trimResults()::splitToList),
            new Setting(ORC_BLOOM_FPP, TableProperties.ORC_BLOOM_FILTER_FPP, Object::toString, Doubles::tryParse),
            new Setting(
                    TARGET_FILE_SIZE,
                    TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
                    TableSettings::storeSize,
                    TableSettings::showSize),
            new Setting(
                    ROW_GROUP_SIZE,
                    TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
                    TableSettings::storeSize,
                    TableSettings::showSize),
            new Setting(
                    OBJECT_STORE_LAYOUT,
                    TableProperties.OBJECT_STORE_ENABLED,
                    value -> (boolean) value ? "true" : null,
                    text -> Boolean.parseBoolean(text) ? true : null),
            new Setting(DATA_LOCATION, TableProperties.WRITE_DATA_LOCATION, Object::toString, text -> text));

    /** The format in which a table asks to be written. */
    public enum Format {
        PARQUET,
        ORC,
        AVRO
    }

    private final WriteConfig config;

    @Inject
    TableSettings(WriteConfig config) {
        this.config = config;
    }

    /** The Iceberg properties of a new table. */
    Map<String, String> forNewTable(Map<String, Object> given, Schema schema) {
        Map<String, String> properties = new HashMap<>();
        properties.put(
                TableProperties.PARQUET_COMPRESSION, config.getCompression().icebergName());
        translate(Maps.transformValues(given, Optional::of), schema, Set.of(), properties::put, _ -> {});
        return properties;
    }

    /** Stages ALTER TABLE SET PROPERTIES. An empty value resets the property. */
    void update(Transaction transaction, Map<String, Optional<Object>> given) {
        if (given.containsKey(LOCATION)) {
            throw new TrinoException(NOT_SUPPORTED, "The following properties cannot be updated: " + LOCATION);
        }
        UpdateProperties update = transaction.updateProperties();
        translate(
                given,
                transaction.table().schema(),
                transaction.table().properties().keySet(),
                update::set,
                update::remove);
        try {
            update.commit();
            if (given.containsKey(Partitioning.PROPERTY)) {
                Partitioning.update(
                        transaction, strings(given.get(Partitioning.PROPERTY).orElse(null)));
            }
            if (given.containsKey(Sorting.PROPERTY)) {
                Sorting.update(transaction, strings(given.get(Sorting.PROPERTY).orElse(null)));
            }
        } catch (IllegalArgumentException | ValidationException e) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, e.getMessage(), e);
        }
    }

    private void translate(
            Map<String, Optional<Object>> given,
            Schema schema,
            Set<String> existing,
            BiConsumer<String, String> set,
            Consumer<String> remove) {
        for (Setting setting : SETTINGS) {
            if (given.containsKey(setting.name())) {
                given.get(setting.name())
                        .map(setting.store())
                        .ifPresentOrElse(value -> set.accept(setting.key(), value), () -> remove.accept(setting.key()));
            }
        }
        if (given.containsKey(PARQUET_BLOOM_COLUMNS)) {
            Set<String> keys = strings(given.get(PARQUET_BLOOM_COLUMNS).orElse(null)).stream()
                    .map(name -> BLOOM_PREFIX + bloomColumn(schema, name))
                    .collect(toImmutableSet());
            existing.stream()
                    .filter(key -> key.startsWith(BLOOM_PREFIX) && !keys.contains(key))
                    .forEach(remove);
            keys.forEach(key -> set.accept(key, "true"));
        }
        if (given.containsKey(EXTRA) && given.get(EXTRA).isEmpty()) {
            throw new TrinoException(
                    INVALID_TABLE_PROPERTY, EXTRA + " cannot be set to DEFAULT: it only adds and changes properties");
        }
        if (given.getOrDefault(EXTRA, Optional.empty()).orElse(null) instanceof Map<?, ?> extra) {
            extra.forEach((key, value) -> {
                if (value == null) {
                    throw new TrinoException(
                            INVALID_TABLE_PROPERTY, "Extra table property '%s' cannot be null".formatted(key));
                }
                set.accept(checkExtra(key.toString()), value.toString());
            });
        }
    }

    private static String bloomColumn(Schema schema, String name) {
        NestedField field = name.isEmpty() ? null : FieldNames.find(schema, name);
        if (field == null) {
            throw new TrinoException(
                    INVALID_TABLE_PROPERTY, "Parquet Bloom filter column %s not present in schema".formatted(name));
        }
        if (field.type().typeId() == TypeID.BOOLEAN
                || TypeMapping.flat(field.type()).isEmpty()) {
            throw new TrinoException(
                    INVALID_TABLE_PROPERTY,
                    "Parquet Bloom filter column %s has unsupported type %s".formatted(name, field.type()));
        }
        return schema.findColumnName(field.fieldId());
    }

    private String checkExtra(String key) {
        boolean reserved = TableProperties.RESERVED_PROPERTIES.contains(key)
                || key.equals(TableProperties.ENCRYPTION_TABLE_KEY)
                || SETTINGS.stream()
                        .anyMatch(setting ->
                                setting.name().equals(key) || setting.key().equals(key));
        if (reserved) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Illegal keys in extra_properties: [%s]".formatted(key));
        }
        if (!config.getAllowedExtraProperties().contains("*")
                && !config.getAllowedExtraProperties().contains(key)) {
            throw new TrinoException(
                    INVALID_TABLE_PROPERTY,
                    "Illegal keys in extra_properties: [%s]; the catalog property iceberg.allowed-extra-properties lists the allowed ones"
                            .formatted(key));
        }
        return key;
    }

    /** What SHOW CREATE TABLE lists. */
    public Map<String, Object> show(TableMetadata metadata) {
        Map<String, Object> shown = new HashMap<>(Map.of(
                FORMAT, Format.PARQUET, LOCATION, metadata.location(), FORMAT_VERSION, metadata.formatVersion()));
        for (Setting setting : SETTINGS) {
            Optional.ofNullable(metadata.properties().get(setting.key()))
                    .map(setting.show())
                    .ifPresent(value -> shown.put(setting.name(), value));
        }
        // A table that is created without the property gets this one anyway.
        shown.remove(COMPRESSION, config.getCompression());
        shown.put(Partitioning.PROPERTY, Partitioning.format(metadata.schema(), metadata.spec()));
        shown.put(Sorting.PROPERTY, Sorting.format(metadata.schema(), metadata.sortOrder()));
        shown.put(
                PARQUET_BLOOM_COLUMNS,
                Maps.filterValues(
                                PropertyUtil.propertiesWithPrefix(metadata.properties(), BLOOM_PREFIX),
                                Boolean::parseBoolean)
                        .keySet()
                        .stream()
                        .sorted()
                        .toList());
        shown.values().removeIf(List.of()::equals);
        return shown;
    }

    public static List<String> strings(@Nullable Object list) {
        return list == null
                ? List.of()
                : ((List<?>) list).stream().map(String.class::cast).toList();
    }

    static int formatVersion(Map<String, Object> given) {
        return (int) requireNonNull(given.get(FORMAT_VERSION), "format_version has a default");
    }

    private static String storeSize(Object size) {
        return Long.toString(((DataSize) size).toBytes());
    }

    private static @Nullable DataSize showSize(String text) {
        Long bytes = Longs.tryParse(text);
        return bytes == null || bytes < 0 ? null : DataSize.succinctBytes(bytes);
    }
}
