package io.serac.write.ddl;

import static io.trino.spi.StandardErrorCode.COLUMN_ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.COLUMN_NOT_FOUND;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import io.serac.format.NameMappings;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ColumnPosition;
import io.trino.spi.type.Type;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** One ALTER TABLE on columns. Fields are named by id, so that a concurrent rename cannot redirect a change. */
public final class SchemaChange {
    private final Table table;
    private final Schema schema;
    private final UpdateSchema update;
    private final int formatVersion;
    private final ColumnTypes types;
    private final ZoneId zone;

    private SchemaChange(Table table, ZoneId zone) {
        this.table = table;
        this.schema = table.schema();
        this.update = table.updateSchema();
        this.formatVersion = TableUtil.formatVersion(table);
        this.types = new ColumnTypes(formatVersion);
        this.zone = zone;
    }

    /** @param specsAreEditable whether the catalog stores metadata as it is given; a REST catalog only adds specs */
    public static void apply(
            Transaction transaction, ZoneId zone, boolean specsAreEditable, Consumer<SchemaChange> change) {
        try {
            TableOperations operations = ((HasTableOperations) transaction.table()).operations();
            SchemaChange trial = new SchemaChange(
                    new BaseTable(operations, transaction.table().name()), zone);
            change.accept(trial);
            freePartitionNames(operations, trial.update.apply(), specsAreEditable);

            SchemaChange pending = new SchemaChange(transaction.table(), zone);
            change.accept(pending);
            Optional<NameMapping> mapping = NameMappings.stored(pending.table.properties());
            pending.update.commit();
            if (mapping.isPresent()) {
                NameMappings.store(transaction, NameMappings.extend(mapping, pending.table.schema(), _ -> List.of()));
            }
        } catch (IllegalArgumentException | ValidationException e) {
            throw new TrinoException(NOT_SUPPORTED, e.getMessage(), e);
        }
    }

    private static void freePartitionNames(TableOperations staged, Schema schema, boolean specsAreEditable) {
        TableMetadata metadata = staged.current();
        List<PartitionField> conflicts = PartitionFieldNames.conflicts(metadata, schema);
        if (conflicts.isEmpty()) {
            return;
        }
        if (!specsAreEditable) {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    "A column cannot be named '%s': a partition field of the table has that name, and a REST catalog cannot rename it in the specs that files were written with"
                            .formatted(conflicts.getFirst().name()));
        }
        staged.commit(metadata, PartitionFieldNames.rename(metadata, schema, conflicts));
    }

    /** Finds a field by the names that lead to it, in any case. An array's is {@code element}, a map's are {@code key} and {@code value}. */
    public static int fieldId(Schema schema, List<String> path) {
        org.apache.iceberg.types.Type type = schema.asStruct();
        int fieldId = -1;
        for (String name : path) {
            NestedField field = child(type, name)
                    .orElseThrow(() -> new TrinoException(
                            COLUMN_NOT_FOUND, "Field '%s' does not exist".formatted(String.join(".", path))));
            type = field.type();
            fieldId = field.fieldId();
        }
        return fieldId;
    }

    private static Optional<NestedField> child(org.apache.iceberg.types.Type parent, String name) {
        return parent.isNestedType()
                ? parent.asNestedType().fields().stream()
                        .filter(field -> field.name().equalsIgnoreCase(name))
                        .findFirst()
                : Optional.empty();
    }

    public void addColumn(ColumnMetadata column, ColumnPosition position) {
        if (!column.isNullable()) {
            throw new TrinoException(NOT_SUPPORTED, "This connector does not support adding not null columns");
        }
        NestedField field = types.field(column, zone);
        // Iceberg makes the default the value of the existing rows too.
        update.addColumn(null, field.name(), field.type(), field.doc(), field.writeDefaultLiteral());
        switch (position) {
            case ColumnPosition.First _ -> update.moveFirst(field.name());
            case ColumnPosition.After after ->
                update.moveAfter(field.name(), name(fieldId(schema, List.of(after.columnName()))));
            case ColumnPosition.Last _ -> {}
        }
    }

    public void addField(int parentId, String name, Type type, boolean ignoreExisting) {
        String parent = name(parentId);
        org.apache.iceberg.types.Type container = schema.findType(parentId);
        if (child(container.isListType() ? container.asListType().elementType() : container, name)
                .isEmpty()) {
            update.addColumn(parent, name, types.toIceberg(type));
        } else if (!ignoreExisting) {
            throw new TrinoException(COLUMN_ALREADY_EXISTS, "Field '%s' already exists".formatted(name));
        }
    }

    public void rename(int fieldId, String newName) {
        update.renameColumn(name(fieldId), newName);
    }

    public void drop(int fieldId) {
        String name = name(fieldId);
        Set<Integer> dropped =
                TypeUtil.indexById(StructType.of(schema.findField(fieldId))).keySet();
        if (table.spec().fields().stream().anyMatch(field -> dropped.contains(field.sourceId()))) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot drop partition field: " + name);
        }
        if (table.sortOrder().fields().stream().anyMatch(field -> dropped.contains(field.sourceId()))) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot drop sort field: " + name);
        }
        // Other engines fail on a table that has such a spec.
        if (Partitioning.allFields(table.specs().values()).stream()
                .anyMatch(field -> dropped.contains(field.sourceId()))) {
            throw new TrinoException(
                    NOT_SUPPORTED, "Cannot drop column which is used by an old partition spec: " + name);
        }
        update.deleteColumn(name);
    }

    public void setComment(int fieldId, Optional<String> comment) {
        update.updateColumnDoc(name(fieldId), comment.orElse(null));
    }

    public void setDefault(int fieldId, String sql) {
        update.updateColumnDefault(
                name(fieldId), DefaultValues.parse(sql, schema.findType(fieldId), formatVersion, zone));
    }

    public void dropNotNull(int fieldId) {
        update.makeColumnOptional(name(fieldId));
    }

    public void setType(int fieldId, Type type) {
        changeType(fieldId, types.toIceberg(type));
    }

    private void changeType(int fieldId, org.apache.iceberg.types.Type wanted) {
        String name = name(fieldId);
        org.apache.iceberg.types.Type current = schema.findType(fieldId);
        if (current.equals(wanted) || (current.typeId() == TypeID.FIXED && wanted.typeId() == TypeID.BINARY)) {
            return;
        }
        if (current.isPrimitiveType() && wanted.isPrimitiveType()) {
            update.updateColumn(name, wanted.asPrimitiveType());
        } else if (current.typeId() != wanted.typeId()) {
            throw new TrinoException(
                    NOT_SUPPORTED, "Cannot change column type: %s: %s -> %s".formatted(name, current, wanted));
        } else {
            changeMembers(name, current.asNestedType(), wanted.asNestedType());
        }
    }

    /** Members are matched by name: the others are added or dropped. */
    private void changeMembers(
            String parent,
            org.apache.iceberg.types.Type.NestedType current,
            org.apache.iceberg.types.Type.NestedType wanted) {
        for (NestedField member : current.fields()) {
            child(wanted, member.name())
                    .ifPresentOrElse(kept -> changeType(member.fieldId(), kept.type()), () -> drop(member.fieldId()));
        }
        if (!wanted.isStructType()) {
            return;
        }
        for (NestedField member : wanted.fields().reversed()) {
            Optional<NestedField> existing = child(current, member.name());
            if (existing.isEmpty()) {
                update.addColumn(parent, member.name(), member.type());
            }
            update.moveFirst(parent + "." + existing.orElse(member).name());
        }
    }

    private String name(int fieldId) {
        String name = schema.findColumnName(fieldId);
        if (name == null) {
            throw new TrinoException(COLUMN_NOT_FOUND, "The column has been dropped from " + table.name());
        }
        return name;
    }
}
