package io.serac.format.parquet;

import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.format.Type.INT32;

import io.serac.format.StoredColumn;
import io.serac.format.nested.SchemaNode;
import io.serac.format.parquet.column.StoredType;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * A column of a Parquet file that is to be imported.
 *
 * @param isList whether the node is repeated and stands for the list, not for its element
 */
public record StoredParquetColumn(SchemaNode node, boolean isList) implements StoredColumn {
    private static final int UUID_BYTES = 16;

    public static List<StoredColumn> of(List<SchemaNode> members) {
        return members.stream()
                .<StoredColumn>map(member -> new StoredParquetColumn(member, member.isRepeated()))
                .toList();
    }

    @Override
    public String name() {
        return node.element().getName();
    }

    @Override
    public String path() {
        return node.path();
    }

    @Override
    public @Nullable Integer fieldId() {
        return node.element().isSetField_id() ? node.element().getField_id() : null;
    }

    @Override
    public String describe() {
        return (isList ? "a repeated " : "") + (node.leaf() == null ? "group" : StoredType.of(node.element()));
    }

    @Override
    public List<StoredColumn> children() {
        return of(node.children());
    }

    @Override
    public Optional<List<StoredColumn>> partsAs(Type.NestedType type) {
        if (isList) {
            return type.isListType() ? Optional.of(List.of(new StoredParquetColumn(node, false))) : Optional.empty();
        }
        if (type.isStructType()) {
            return node.leaf() == null ? Optional.of(children()) : Optional.empty();
        }
        if (node.children().size() != 1 || !node.children().getFirst().isRepeated()) {
            return Optional.empty();
        }
        if (type instanceof Types.ListType list) {
            return Optional.of(List.of(new StoredParquetColumn(node.listElement(list.elementType()), false)));
        }
        return Optional.of(of(node.children().getFirst().children())).filter(entry -> entry.size() == 2);
    }

    @Override
    public boolean promotesTo(Type.PrimitiveType type) {
        if (isList || node.leaf() == null) {
            return false;
        }
        StoredType stored = StoredType.of(node.element());
        TypeID wanted = type.typeId();
        return switch (stored.meaning()) {
            case PLAIN -> plainPromotesTo(type);
            case UNSIGNED -> stored.physical() == INT32 && isShort(node.element()) && plainPromotesTo(type);
            case DECIMAL ->
                type instanceof Types.DecimalType decimal
                        && decimal.scale() == stored.scale()
                        && decimal.precision() >= stored.precision();
            case DATE -> wanted == TypeID.DATE;
            // Milliseconds lose nothing, and are what Hive and Trino write
            case TIME -> wanted == TypeID.TIME && stored.scale() <= 6;
            case TIMESTAMP -> wanted == (stored.scale() <= 6 ? TypeID.TIMESTAMP : TypeID.TIMESTAMP_NANO);
            case NULL -> true;
        };
    }

    private boolean plainPromotesTo(Type.PrimitiveType type) {
        SchemaElement element = node.element();
        TypeID wanted = type.typeId();
        return switch (element.getType()) {
            case BOOLEAN -> wanted == TypeID.BOOLEAN;
            case INT32 -> wanted == TypeID.INTEGER || wanted == TypeID.LONG;
            case INT64 -> wanted == TypeID.LONG;
            // Spark's, Hive's and Impala's timestamps, which Iceberg's readers take too
            case INT96 -> wanted == TypeID.TIMESTAMP;
            case FLOAT -> wanted == TypeID.FLOAT || wanted == TypeID.DOUBLE;
            case DOUBLE -> wanted == TypeID.DOUBLE;
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY ->
                switch (wanted) {
                    case STRING, BINARY, GEOMETRY, GEOGRAPHY -> true;
                    case FIXED -> hasLength(((Types.FixedType) type).length());
                    case UUID -> hasLength(UUID_BYTES);
                    default -> false;
                };
        };
    }

    private boolean hasLength(int bytes) {
        return node.element().getType() == FIXED_LEN_BYTE_ARRAY
                && node.element().getType_length() == bytes;
    }

    /** Unsigned values of 8 and 16 bits are the same when they are read as signed ones of 32. */
    private static boolean isShort(SchemaElement unsigned) {
        return unsigned.isSetLogicalType()
                ? unsigned.getLogicalType().getINTEGER().getBitWidth() < Integer.SIZE
                : unsigned.getConverted_type() == ConvertedType.UINT_8
                        || unsigned.getConverted_type() == ConvertedType.UINT_16;
    }
}
