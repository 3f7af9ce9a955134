package io.serac.format.orc;

import static io.trino.orc.metadata.OrcMetadataWriter.PRESTO_WRITER_ID;
import static io.trino.orc.metadata.OrcMetadataWriter.TRINO_WRITER_ID;
import static io.trino.orc.reader.ColumnReaders.ICEBERG_VARIANT_TYPE_KIND;
import static io.trino.spi.type.VariantType.VARIANT;

import io.serac.format.FieldMatcher;
import io.serac.format.Fields;
import io.serac.format.FileErrors;
import io.serac.format.ReadRequest;
import io.serac.type.TypeMapping;
import io.serac.vector.Validity;
import io.trino.orc.OrcColumn;
import io.trino.orc.OrcReader;
import io.trino.orc.metadata.OrcType.OrcTypeKind;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Block;
import io.trino.spi.block.ColumnarArray;
import io.trino.spi.block.ColumnarMap;
import io.trino.spi.block.RowBlock;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Lays a table's types over an ORC file's columns. */
final class OrcColumns {
    static final String FIELD_ID = "iceberg.id";

    private final Schema schema;
    private final OrcColumn root;
    private final TypeMapping types;
    private final FieldMatcher<OrcColumn> matcher;
    private final OrcPrimitives primitives;

    OrcColumns(ReadRequest request, OrcReader reader, TypeMapping types) {
        this.schema = request.schema();
        this.root = reader.getRootColumn();
        this.types = types;
        this.matcher = FieldMatcher.of(request, OrcColumns::fieldId, OrcColumn::getColumnName);
        int writer = reader.getFooter().getWriterId().orElse(0);
        this.primitives = new OrcPrimitives(writer != TRINO_WRITER_ID && writer != PRESTO_WRITER_ID);
    }

    static @Nullable Integer fieldId(OrcColumn column) {
        String id = column.getAttributes().get(FIELD_ID);
        return id == null ? null : Integer.valueOf(id);
    }

    /** The column of a top-level field or struct member. */
    @Nullable
    OrcColumn find(int fieldId) {
        OrcColumn column = root;
        for (NestedField step : Fields.path(schema, fieldId)) {
            column = matcher.find(column.getNestedColumns(), step.fieldId());
            if (column == null) {
                return null;
            }
        }
        return column;
    }

    OrcRead read(OrcColumn stored, String name, org.apache.iceberg.types.Type type) {
        OrcTypeKind kind = stored.getColumnType().getOrcTypeKind();
        return switch (type) {
            case Types.StructType struct when kind == OrcTypeKind.STRUCT -> struct(stored, name, struct);
            case Types.ListType list when kind == OrcTypeKind.LIST -> list(stored, name, list);
            case Types.MapType map when kind == OrcTypeKind.MAP -> map(stored, name, map);
            case Types.VariantType _
            when kind == OrcTypeKind.STRUCT && isVariant(stored) ->
                new OrcRead(
                        copy(stored, name, stored.getNestedColumns(), Map.of(ICEBERG_VARIANT_TYPE_KIND, "true")),
                        VARIANT,
                        UnaryOperator.identity());
            default ->
                primitives
                        .read(copy(stored, name, List.of(), OrcPrimitives.ATTRIBUTES), type, types.toTrino(type))
                        .orElseThrow(() -> FileErrors.wrongType(matcher.location(), stored.getPath(), kind, type));
        };
    }

    private static boolean isVariant(OrcColumn stored) {
        return stored.getColumnType().getFieldNames().equals(List.of("metadata", "value"));
    }

    private OrcRead struct(OrcColumn stored, String name, Types.StructType type) {
        List<OrcColumn> children = new ArrayList<>();
        List<RowType.Field> fields = new ArrayList<>();
        List<Member> members = new ArrayList<>();
        for (NestedField field : type.fields()) {
            String memberName = "field_" + field.fieldId();
            OrcColumn child = matcher.find(stored.getNestedColumns(), field.fieldId());
            if (child == null) {
                Type memberType = types.toTrino(field.type());
                Object value = Fields.whenMissing(matcher.location(), field);
                fields.add(RowType.field(memberName, memberType));
                members.add((nulls, valid) -> Fields.repeated(memberType, value, nulls.getPositionCount(), valid));
            } else {
                OrcRead read = read(child, memberName, field.type());
                children.add(read.column());
                fields.add(RowType.field(memberName, read.type()));
                members.add((block, _) -> read.convert().apply(block));
            }
        }
        return new OrcRead(copy(stored, name, children, Map.of()), RowType.from(fields), block -> {
            long[] valid = Validity.of(block);
            List<Block> read = RowBlock.getRowFieldsFromBlock(block);
            Block[] converted = new Block[read.size()];
            for (int index = 0; index < converted.length; index++) {
                converted[index] = members.get(index).convert(read.get(index), valid);
            }
            return RowBlock.fromNotNullSuppressedFieldBlocks(
                    block.getPositionCount(), Optional.ofNullable(valid), converted);
        });
    }

    private OrcRead list(OrcColumn stored, String name, Types.ListType type) {
        OrcRead element = read(stored.getNestedColumns().getFirst(), "element", type.elementType());
        return new OrcRead(
                copy(stored, name, List.of(element.column()), Map.of()), new ArrayType(element.type()), block -> {
                    ColumnarArray arrays = ColumnarArray.toColumnarArray(block);
                    return ArrayBlock.fromElementBlock(
                            block.getPositionCount(),
                            Optional.ofNullable(Validity.of(block)),
                            offsets(block, arrays::getOffset),
                            element.convert().apply(arrays.getElementsBlock()));
                });
    }

    private OrcRead map(OrcColumn stored, String name, Types.MapType type) {
        OrcRead key = read(stored.getNestedColumns().getFirst(), "key", type.keyType());
        OrcRead value = read(stored.getNestedColumns().getLast(), "value", type.valueType());
        MapType target = (MapType) types.toTrino(type);
        return new OrcRead(
                copy(stored, name, List.of(key.column(), value.column()), Map.of()),
                new MapType(key.type(), value.type(), types.typeManager().getTypeOperators()),
                block -> {
                    ColumnarMap maps = ColumnarMap.toColumnarMap(block);
                    return target.createBlockFromKeyValue(
                            Optional.ofNullable(Validity.of(block)),
                            offsets(block, maps::getOffset),
                            key.convert().apply(maps.getKeysBlock()),
                            value.convert().apply(maps.getValuesBlock()));
                });
    }

    private static int[] offsets(Block block, IntUnaryOperator offset) {
        return IntStream.rangeClosed(0, block.getPositionCount()).map(offset).toArray();
    }

    private static OrcColumn copy(
            OrcColumn stored, String name, List<OrcColumn> children, Map<String, String> attributes) {
        return new OrcColumn(
                stored.getPath(),
                stored.getColumnId(),
                name,
                stored.getColumnType(),
                stored.getOrcDataSourceId(),
                children,
                attributes);
    }

    private interface Member {
        Block convert(Block read, long @Nullable [] structValid);
    }
}
