package io.serac.catalog.hive;

import com.google.common.base.Ascii;
import io.serac.catalog.HiveTypes;
import io.serac.catalog.HiveViewText;
import io.serac.catalog.MaterializedViewEntry;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.SerDeInfo;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.trino.hive.thrift.metastore.Table;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** The metastore's entries for Iceberg tables and Trino views, in the shape that other engines expect. */
final class HiveEntries {
    static final String METADATA_LOCATION = "metadata_location";
    static final String VIEW_TYPE = "VIRTUAL_VIEW";
    static final String EXTERNAL_TYPE = "EXTERNAL_TABLE";
    static final String COMMENT = "comment";

    static final String TABLE_TYPE = "table_type";
    private static final int MAX_COLUMN_COMMENT = 255;

    private HiveEntries() {}

    static boolean isIceberg(Table entry) {
        return "iceberg".equalsIgnoreCase(parameter(entry, TABLE_TYPE).orElse(null));
    }

    static boolean isTrinoView(Table entry) {
        return HiveViewText.isView(entry.getParameters(), entry.getViewOriginalText());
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
                        HiveTypes.of(field.type()),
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
        Table entry = newViewEntry(name, owner, HiveViewText.EXPANDED_TEXT);
        HiveViewText.PARAMETERS.forEach(entry::putToParameters);
        return entry.setViewOriginalText(HiveViewText.encode(definition));
    }

    /** What the entries of views and materialized views have in common. */
    static Table newViewEntry(SchemaTableName name, String owner, String expandedText) {
        Table entry = newEntry(name, owner, VIEW_TYPE).setViewExpandedText(expandedText);
        entry.getSd().setCols(List.of(new FieldSchema("dummy", "string", null)));
        return entry;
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
}
