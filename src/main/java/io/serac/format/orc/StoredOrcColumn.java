package io.serac.format.orc;

import static io.trino.orc.reader.ColumnReaders.ICEBERG_LONG_TYPE;

import io.serac.format.StoredColumn;
import io.trino.orc.OrcColumn;
import io.trino.orc.metadata.OrcType;
import io.trino.orc.metadata.OrcType.OrcTypeKind;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A column of an ORC file that is to be imported. */
public record StoredOrcColumn(OrcColumn column) implements StoredColumn {
    @Override
    public String name() {
        return column.getColumnName();
    }

    @Override
    public String path() {
        return column.getPath().replaceFirst("^\\.", "");
    }

    @Override
    public @Nullable Integer fieldId() {
        return OrcColumns.fieldId(column);
    }

    @Override
    public String describe() {
        return column.getColumnType().getOrcTypeKind().name();
    }

    @Override
    public List<StoredColumn> children() {
        return column.getNestedColumns().stream()
                .<StoredColumn>map(StoredOrcColumn::new)
                .toList();
    }

    @Override
    public Optional<List<StoredColumn>> partsAs(Type.NestedType type) {
        OrcTypeKind kind =
                type.isStructType() ? OrcTypeKind.STRUCT : type.isListType() ? OrcTypeKind.LIST : OrcTypeKind.MAP;
        return column.getColumnType().getOrcTypeKind() == kind ? Optional.of(children()) : Optional.empty();
    }

    @Override
    public boolean promotesTo(Type.PrimitiveType type) {
        OrcType stored = column.getColumnType();
        TypeID wanted = type.typeId();
        return switch (stored.getOrcTypeKind()) {
            case BOOLEAN -> wanted == TypeID.BOOLEAN;
            case BYTE, SHORT, INT -> wanted == TypeID.INTEGER || wanted == TypeID.LONG;
            case LONG ->
                wanted == ("TIME".equals(column.getAttributes().get(ICEBERG_LONG_TYPE)) ? TypeID.TIME : TypeID.LONG);
            case FLOAT -> wanted == TypeID.FLOAT || wanted == TypeID.DOUBLE;
            case DOUBLE -> wanted == TypeID.DOUBLE;
            case DECIMAL -> type instanceof Types.DecimalType decimal && OrcPrimitives.fits(stored, decimal);
            case DATE -> wanted == TypeID.DATE;
            // The specification stores both precisions in these types, and only Iceberg's writers say which
            case TIMESTAMP, TIMESTAMP_INSTANT ->
                wanted == TypeID.TIMESTAMP_NANO
                        || (wanted == TypeID.TIMESTAMP
                                && !"NANOS".equals(column.getAttributes().get("iceberg.timestamp-unit")));
            case STRING, VARCHAR, CHAR -> wanted == TypeID.STRING || wanted == TypeID.BINARY;
            case BINARY ->
                List.of(TypeID.STRING, TypeID.BINARY, TypeID.FIXED, TypeID.UUID, TypeID.GEOMETRY, TypeID.GEOGRAPHY)
                        .contains(wanted);
            default -> false;
        };
    }
}
