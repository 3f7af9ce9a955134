package io.serac.catalog.hive;

import static io.serac.error.SeracErrorCode.ICEBERG_INVALID_METADATA;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import io.airlift.json.JsonCodec;
import io.serac.catalog.MaterializedViewEntry;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.SerDeInfo;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.trino.hive.thrift.metastore.Table;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The metastore's entries for Iceberg tables and Trino views, in the shape that other engines expect. */
final class HiveEntries {
    static final String METADATA_LOCATION = "metadata_location";
    static final String VIEW_TYPE = "VIRTUAL_VIEW";
    static final String EXTERNAL_TYPE = "EXTERNAL_TABLE";
    static final String COMMENT = "comment";

    static final String TABLE_TYPE = "table_type";
    private static final String VIEW_FLAG = "presto_view";
    private static final String VIEW_COMMENT = "Presto View";
    private static final String VIEW_PREFIX = "/* Presto View: ";
    private static final String VIEW_SUFFIX = " */";
    private static final int MAX_COLUMN_COMMENT = 255;
    private static final JsonCodec<ConnectorViewDefinition> VIEW_CODEC =
            JsonCodec.jsonCodec(ConnectorViewDefinition.class);

    private HiveEntries() {}

    static boolean isIceberg(Table entry) {
        return "iceberg".equalsIgnoreCase(parameter(entry, TABLE_TYPE).orElse(null));
    }

    static boolean isTrinoView(Table entry) {
        return parameter(entry, VIEW_FLAG).equals(Optional.of("true"))
                && Strings.nullToEmpty(entry.getViewOriginalText()).startsWith(VIEW_PREFIX);
    }

    static boolean isMaterializedView(Table entry) {
        return MaterializedViewEntry.isMaterializedView(
                entry.getTableType(), parameter(entry, COMMENT).orElse(null));
    }

    static Optional<String> parameter(Table entry, String name) {
        return Optional.ofNullable(entry.getParameters()).map(parameters -> parameters.get(name));
    }

    /** External, since the metastore moves and deletes the folders of its own tables. */
    static void markAsIceberg(Table entry) {
        entry.setTableType(EXTERNAL_TYPE);
        entry.putToParameters("EXTERNAL", "TRUE");
        entry.putToParameters(TABLE_TYPE, "ICEBERG");
    }

    static Table newTable(SchemaTableName name, String owner) {
        Table entry = newEntry(name, owner, EXTERNAL_TYPE);
        markAsIceberg(entry);
        entry.getSd()
                .setInputFormat("org.apache.hadoop.mapred.FileInputFormat")
                .setOutputFormat("org.apache.hadoop.mapred.FileOutputFormat")
                .getSerdeInfo()
                .setSerializationLib("org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe");
        return entry;
    }

    static void point(Table entry, String location, TableMetadata metadata) {
        Optional<Snapshot> snapshot = Optional.ofNullable(metadata.currentSnapshot());
        set(entry, "previous_metadata_location", parameter(entry, METADATA_LOCATION));
        set(entry, METADATA_LOCATION, Optional.of(location));
        set(entry, TableProperties.UUID, Optional.ofNullable(metadata.uuid()));
        set(entry, COMMENT, Optional.ofNullable(metadata.properties().get(COMMENT)));
        set(entry, TableProperties.HIVE_LOCK_ENABLED, lockSetting(entry, metadata));
        set(entry, TableProperties.CURRENT_SNAPSHOT_ID, snapshot.map(current -> Long.toString(current.snapshotId())));
        set(
                entry,
                TableProperties.CURRENT_SNAPSHOT_TIMESTAMP,
                snapshot.map(current -> Long.toString(current.timestampMillis())));
        // A migrated table keeps its partition keys, which the metastore lets nobody remove
        List<String> keys = Stream.ofNullable(entry.getPartitionKeys())
                .flatMap(List::stream)
                .map(FieldSchema::getName)
                .toList();
        List<FieldSchema> columns = metadata.schema().columns().stream()
                .filter(field -> !keys.contains(field.name()))
                .map(field -> new FieldSchema(
                        field.name(),
                        hiveType(field.type()),
                        field.doc() == null ? null : Ascii.truncate(field.doc(), MAX_COLUMN_COMMENT, "")))
                .toList();
        entry.getSd().setLocation(metadata.location()).setCols(columns);
    }

    /** Spark reads it from the table's properties, and Trino from its entry. */
    static Optional<String> lockSetting(Table entry, TableMetadata metadata) {
        return Optional.ofNullable(metadata.properties().get(TableProperties.HIVE_LOCK_ENABLED))
                .or(() -> parameter(entry, TableProperties.HIVE_LOCK_ENABLED));
    }

    static Table newView(SchemaTableName name, String owner, ConnectorViewDefinition definition) {
        Table entry = newViewEntry(name, owner, "/* " + VIEW_COMMENT + VIEW_SUFFIX);
        entry.putToParameters(VIEW_FLAG, "true");
        entry.putToParameters(COMMENT, VIEW_COMMENT);
        define(entry, definition);
        return entry;
    }

    /** What the entries of views and materialized views have in common. */
    static Table newViewEntry(SchemaTableName name, String owner, String expandedText) {
        Table entry = newEntry(name, owner, VIEW_TYPE).setViewExpandedText(expandedText);
        entry.getSd().setCols(List.of(new FieldSchema("dummy", "string", null)));
        return entry;
    }

    static void define(Table entry, ConnectorViewDefinition definition) {
        entry.setViewOriginalText(
                VIEW_PREFIX + Base64.getEncoder().encodeToString(VIEW_CODEC.toJsonBytes(definition)) + VIEW_SUFFIX);
    }

    /** The view runs as the entry's owner, whom an administrator may have changed since it was defined. */
    static ConnectorViewDefinition definition(Table entry) {
        String text = entry.getViewOriginalText();
        ConnectorViewDefinition view;
        try {
            view = VIEW_CODEC.fromJson(Base64.getDecoder()
                    .decode(text.substring(VIEW_PREFIX.length(), text.length() - VIEW_SUFFIX.length())));
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new TrinoException(
                    ICEBERG_INVALID_METADATA,
                    "The definition of view %s.%s is damaged".formatted(entry.getDbName(), entry.getTableName()),
                    e);
        }
        if (view.isRunAsInvoker() || Strings.isNullOrEmpty(entry.getOwner())) {
            return view;
        }
        return new ConnectorViewDefinition(
                view.getOriginalSql(),
                view.getCatalog(),
                view.getSchema(),
                view.getColumns(),
                view.getComment(),
                Optional.of(entry.getOwner()),
                false,
                view.getPath());
    }

    private static Table newEntry(SchemaTableName name, String owner, String type) {
        StorageDescriptor storage = new StorageDescriptor()
                .setSerdeInfo(new SerDeInfo().setName(name.getTableName()).setParameters(Map.of()))
                .setParameters(Map.of());
        return new Table()
                .setDbName(name.getSchemaName())
                .setTableName(name.getTableName())
                .setOwner(owner)
                .setTableType(type)
                .setPartitionKeys(List.of())
                .setSd(storage);
    }

    private static void set(Table entry, String name, Optional<String> value) {
        value.ifPresentOrElse(
                text -> entry.putToParameters(name, text),
                () -> entry.getParameters().remove(name));
    }

    /** Only for those who browse the metastore: readers take the types from the metadata file. */
    private static String hiveType(Type type) {
        return switch (type) {
            case Types.BooleanType _, Types.IntegerType _, Types.FloatType _, Types.DoubleType _, Types.DateType _ ->
                type.toString();
            case Types.LongType _ -> "bigint";
            case Types.DecimalType decimal -> "decimal(%s,%s)".formatted(decimal.precision(), decimal.scale());
            case Types.TimestampType _, Types.TimestampNanoType _ -> "timestamp";
            case Types.StringType _, Types.TimeType _, Types.UUIDType _ -> "string";
            case Types.ListType list -> "array<%s>".formatted(hiveType(list.elementType()));
            case Types.MapType map -> "map<%s,%s>".formatted(hiveType(map.keyType()), hiveType(map.valueType()));
            case Types.StructType struct ->
                struct.fields().stream()
                        .map(field -> field.name().replaceAll("\\W", "_") + ":" + hiveType(field.type()))
                        .collect(Collectors.joining(",", "struct<", ">"));
            default -> "binary";
        };
    }
}
