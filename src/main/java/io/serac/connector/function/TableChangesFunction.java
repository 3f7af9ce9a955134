package io.serac.connector.function;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static io.trino.spi.function.table.ReturnTypeSpecification.GenericTable.GENERIC_TABLE;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.serac.catalog.LoadedTable;
import io.serac.catalog.SeracCatalog;
import io.serac.connector.catalog.RowRestrictions;
import io.serac.connector.handle.SeracTransactionHandle;
import io.serac.manifest.TableSnapshot;
import io.serac.plan.TableShape;
import io.serac.type.TypeMapping;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ColumnSchema;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.function.table.AbstractConnectorTableFunction;
import io.trino.spi.function.table.Argument;
import io.trino.spi.function.table.ArgumentSpecification;
import io.trino.spi.function.table.Descriptor;
import io.trino.spi.function.table.ScalarArgument;
import io.trino.spi.function.table.ScalarArgumentSpecification;
import io.trino.spi.function.table.TableFunctionAnalysis;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/** {@code table_changes}: the rows that each snapshot of a range inserted or deleted. */
final class TableChangesFunction extends AbstractConnectorTableFunction {
    private static final String SCHEMA_NAME = "SCHEMA_NAME";
    private static final String TABLE_NAME = "TABLE_NAME";
    private static final String START = "START_SNAPSHOT_ID";
    private static final String END = "END_SNAPSHOT_ID";

    private final SeracCatalog catalog;
    private final TypeMapping types;

    @Inject
    TableChangesFunction(SeracCatalog catalog, TypeMapping types) {
        super(
                CatalogFunctions.SCHEMA,
                "table_changes",
                List.of(
                        argument(SCHEMA_NAME, VARCHAR),
                        argument(TABLE_NAME, VARCHAR),
                        argument(START, BIGINT),
                        argument(END, BIGINT)),
                GENERIC_TABLE,
                "The rows that were inserted or deleted after one snapshot, up to another");
        this.catalog = catalog;
        this.types = types;
    }

    @Override
    public TableFunctionAnalysis analyze(
            ConnectorSession session,
            ConnectorTransactionHandle transaction,
            Map<String, Argument> arguments,
            ConnectorAccessControl accessControl) {
        SchemaTableName name = new SchemaTableName(text(arguments, SCHEMA_NAME), text(arguments, TABLE_NAME));
        LoadedTable table = catalog.loadTable(session, name).orElseThrow(() -> new TableNotFoundException(name));
        TableMetadata metadata = table.metadata();
        Snapshot start = snapshot(metadata, (long) value(arguments, START));
        Snapshot end = snapshot(metadata, (long) value(arguments, END));
        Schema schema = SnapshotUtil.schemaFor(table.staticTable(), end.snapshotId());
        checkCanRead(accessControl, name, schema);
        if (!SnapshotUtil.isParentAncestorOf(table.staticTable(), end.snapshotId(), start.snapshotId())) {
            throw new TrinoException(
                    INVALID_FUNCTION_ARGUMENT,
                    "Starting snapshot (exclusive) %s is not a parent ancestor of end snapshot %s"
                            .formatted(start.snapshotId(), end.snapshotId()));
        }

        List<Descriptor.Field> columns = new ArrayList<>();
        schema.columns().forEach(column -> columns.add(field(column.name(), types.toTrino(column.type()))));
        columns.addAll(List.of(
                field("_change_type", VARCHAR),
                field("_change_version_id", BIGINT),
                field("_change_timestamp", TIMESTAMP_TZ_MILLIS),
                field("_change_ordinal", INTEGER)));
        TableSnapshot last = new TableSnapshot(metadata, schema, Optional.of(end), table.storage());
        return TableFunctionAnalysis.builder()
                .returnedType(new Descriptor(columns))
                .handle(new TableChangesHandle(
                        table.access(),
                        TableShape.of(last),
                        ((SeracTransactionHandle) transaction).lastFlush(),
                        new TableChangesHandle.SnapshotRange(table, start.snapshotId(), last)))
                .build();
    }

    private void checkCanRead(ConnectorAccessControl accessControl, SchemaTableName name, Schema schema) {
        List<ColumnSchema> columns = schema.columns().stream()
                .map(column -> new ColumnMetadata(column.name(), types.toTrino(column.type())).getColumnSchema())
                .toList();
        accessControl.checkCanSelectFromColumns(
                null,
                name,
                Optional.empty(),
                columns.stream().map(ColumnSchema::getName).collect(toImmutableSet()));
        RowRestrictions.checkNone(accessControl, name, columns);
    }

    private static Snapshot snapshot(TableMetadata table, long snapshotId) {
        Snapshot snapshot = table.snapshot(snapshotId);
        if (snapshot == null) {
            throw new TrinoException(
                    INVALID_FUNCTION_ARGUMENT, "Snapshot not found in Iceberg table history: " + snapshotId);
        }
        return snapshot;
    }

    private static String text(Map<String, Argument> arguments, String name) {
        String text = ((Slice) value(arguments, name)).toStringUtf8();
        if (text.isEmpty()) {
            throw new TrinoException(INVALID_FUNCTION_ARGUMENT, name.toLowerCase(ENGLISH) + " cannot be empty");
        }
        return text;
    }

    private static Object value(Map<String, Argument> arguments, String name) {
        Object value = ((ScalarArgument) requireNonNull(arguments.get(name))).getValue();
        if (value == null) {
            throw new TrinoException(INVALID_FUNCTION_ARGUMENT, name.toLowerCase(ENGLISH) + " cannot be null");
        }
        return value;
    }

    private static ArgumentSpecification argument(String name, Type type) {
        return ScalarArgumentSpecification.builder().name(name).type(type).build();
    }

    private static Descriptor.Field field(String name, Type type) {
        return new Descriptor.Field(name, Optional.of(type));
    }
}
