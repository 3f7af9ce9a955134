package io.serac.connector.read;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import com.google.inject.Inject;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.expression.Column;
import io.serac.expression.InLookup;
import io.serac.manifest.TableSnapshot;
import io.serac.type.HiddenColumn;
import io.serac.type.TypeMapping;
import io.serac.write.ddl.DefaultValues;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorTableHandle;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** A table's columns as Trino sees them, the hidden ones included. */
public final class TableColumns {
    private final TypeMapping types;

    @Inject
    TableColumns(TypeMapping types) {
        this.types = types;
    }

    public Map<String, ColumnHandle> getColumnHandles(ConnectorTableHandle handle) {
        SeracTableHandle scan = SeracTableHandle.from(handle);
        TableSnapshot table = scan.snapshot();
        Map<String, ColumnHandle> handles = new LinkedHashMap<>();
        for (Types.NestedField field : table.schema().columns()) {
            if (handles.put(field.name().toLowerCase(Locale.ENGLISH), SeracColumnHandle.of(field, types)) != null) {
                throw new TrinoException(
                        NOT_SUPPORTED,
                        "Table %s has columns whose names differ only in letter case: %s"
                                .formatted(scan.name(), field.name()));
            }
        }
        hiddenColumns(table.schema(), table.metadata().formatVersion())
                .forEach(hidden -> handles.put(hidden.columnName(), SeracColumnHandle.of(hidden)));
        // The engine checks a pushed join's columns against these, so they include what the scan computes.
        for (SeracColumnHandle column : scan.columns().orElse(Set.of())) {
            if (column.expression() instanceof Column added && InLookup.isLookedUp(added.fieldId())) {
                handles.putIfAbsent(column.name(), column);
            }
            for (int number = handles.size(); !handles.containsValue(column); number++) {
                handles.putIfAbsent("$pushed_" + number, column);
            }
        }
        return handles;
    }

    public ColumnMetadata getColumnMetadata(ConnectorTableHandle handle, ColumnHandle columnHandle) {
        SeracTableHandle table = SeracTableHandle.from(handle);
        SeracColumnHandle column = (SeracColumnHandle) columnHandle;
        if (table.spec().aggregation().isEmpty() && column.expression() instanceof Column plain) {
            Types.NestedField field = table.snapshot().schema().asStruct().field(plain.fieldId());
            if (field != null) {
                return column(field);
            }
            Optional<HiddenColumn> hidden = HiddenColumn.byFieldId(plain.fieldId());
            if (hidden.isPresent()) {
                return column(hidden.get());
            }
        }
        return new ColumnMetadata(column.name(), column.type());
    }

    public List<ColumnMetadata> of(SeracTableHandle table) {
        return of(table.snapshot().schema(), table.snapshot().metadata().formatVersion());
    }

    public List<ColumnMetadata> of(Schema schema, int formatVersion) {
        return Stream.concat(
                        schema.columns().stream().map(this::column),
                        hiddenColumns(schema, formatVersion).map(TableColumns::column))
                .toList();
    }

    private static Stream<HiddenColumn> hiddenColumns(Schema schema, int formatVersion) {
        return HiddenColumn.selectable(formatVersion).stream()
                .filter(hidden -> schema.columns().stream()
                        .noneMatch(column -> column.name().equalsIgnoreCase(hidden.columnName())));
    }

    private ColumnMetadata column(Types.NestedField field) {
        return ColumnMetadata.builder()
                .setName(field.name())
                .setType(types.toTrino(field.type()))
                .setNullable(field.isOptional())
                .setComment(Optional.ofNullable(field.doc()))
                .setDefaultValue(DefaultValues.format(field))
                .build();
    }

    private static ColumnMetadata column(HiddenColumn hidden) {
        return ColumnMetadata.builder()
                .setName(hidden.columnName())
                .setType(hidden.type())
                .setHidden(true)
                .build();
    }
}
