package io.serac.connector.materialized;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MICROS;
import static io.trino.spi.type.VarcharType.VARCHAR;

import com.google.common.collect.Streams;
import io.serac.catalog.MaterializedViewDefinition;
import io.serac.type.TypeMapping;
import io.serac.write.ddl.ColumnTypes;
import io.serac.write.ddl.Partitioning;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorViewDefinition.ViewColumn;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.CharType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.NumberType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.SmallintType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimeWithTimeZoneType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.TinyintType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The columns of a storage table, as the bundled connector chooses them. Trino casts each value to its column's type
 * and back, so what Iceberg cannot hold exactly is stored as text.
 */
record StorageColumns(TypeMapping types) {
    private static final int MICROSECOND_DIGITS = 6;
    private static final Set<String> TIME_TRANSFORMS = Set.of("year", "month", "day", "hour");

    /** A timestamp by whose time the table is partitioned is stored as an instant, and loses its zone. */
    List<ColumnMetadata> of(MaterializedViewDefinition view, List<String> partitioning) {
        Schema schema = ColumnTypes.schemaOf(columns(view, _ -> true), 3, ZoneOffset.UTC);
        Set<String> instants = Partitioning.parse(schema, partitioning, List.of()).fields().stream()
                .filter(field -> TIME_TRANSFORMS.contains(field.transform().toString()))
                .map(field -> schema.findColumnName(field.sourceId()))
                .collect(toImmutableSet());
        return columns(view, column -> instants.stream().anyMatch(column.getName()::equalsIgnoreCase));
    }

    /** Whether the table has the columns that {@link #of} gives for some partitioning. */
    boolean fit(MaterializedViewDefinition view, Schema storage) {
        return view.columns().size() == storage.columns().size()
                && Streams.zip(view.columns().stream(), storage.columns().stream(), this::fits)
                        .allMatch(Boolean::booleanValue);
    }

    private boolean fits(ViewColumn column, NestedField field) {
        String stored = types.toTrino(field.type()).getDisplayName();
        return column.getName().equalsIgnoreCase(field.name())
                && (stored.equalsIgnoreCase(typeOf(column, false).getDisplayName())
                        || stored.equalsIgnoreCase(typeOf(column, true).getDisplayName()));
    }

    private List<ColumnMetadata> columns(MaterializedViewDefinition view, Predicate<ViewColumn> asInstant) {
        return view.columns().stream()
                .map(column -> new ColumnMetadata(column.getName(), typeOf(column, asInstant.test(column))))
                .toList();
    }

    private Type typeOf(ViewColumn column, boolean asInstant) {
        Type type = types.typeManager().getType(column.getType());
        return asInstant && type instanceof TimestampWithTimeZoneType time && time.getPrecision() <= MICROSECOND_DIGITS
                ? TIMESTAMP_TZ_MICROS
                : stored(type);
    }

    private Type stored(Type type) {
        return switch (type) {
            case TinyintType _, SmallintType _ -> IntegerType.INTEGER;
            case VarcharType _, CharType _, NumberType _, TimeWithTimeZoneType _, TimestampWithTimeZoneType _ ->
                VARCHAR;
            case TimeType time -> time.getPrecision() <= MICROSECOND_DIGITS ? TimeType.TIME_MICROS : VARCHAR;
            case TimestampType time ->
                time.getPrecision() <= MICROSECOND_DIGITS ? TimestampType.TIMESTAMP_MICROS : VARCHAR;
            case ArrayType array -> new ArrayType(stored(array.getElementType()));
            case MapType map ->
                new MapType(
                        stored(map.getKeyType()),
                        stored(map.getValueType()),
                        types.typeManager().getTypeOperators());
            case RowType row ->
                RowType.from(row.getFields().stream()
                        .map(field -> new RowType.Field(field.getName(), stored(field.getType())))
                        .toList());
            default -> type;
        };
    }
}
