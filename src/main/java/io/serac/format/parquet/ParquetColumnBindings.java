package io.serac.format.parquet;

import io.serac.format.ReadRequest;
import io.serac.format.nested.ColumnSource;
import io.serac.format.nested.Leaf;
import io.serac.format.nested.NestedParquetColumns;
import io.serac.format.parquet.column.StoredType;
import io.serac.format.parquet.column.TypedLeaf;
import io.serac.format.parquet.page.ParquetFile;
import io.serac.type.HiddenColumn;
import io.serac.type.TypeMapping;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.types.Type;

/**
 * A request's fields by id, sorted by where their values come from in one file.
 *
 * @param prunable the flat columns whose stored values are final: row lineage fills in its nulls later
 * @param constants one value each
 */
record ParquetColumnBindings(
        Map<Integer, TypedLeaf> flat,
        Map<Integer, TypedLeaf> prunable,
        Map<Integer, ColumnSource.Assembled> assembled,
        Map<Integer, Vector> constants) {
    static ParquetColumnBindings bind(ParquetFile file, TypeMapping types) {
        ReadRequest request = file.request();
        NestedParquetColumns sources =
                NestedParquetColumns.bind(file.footer().schema().tree(), request, types);
        ParquetColumnBindings columns =
                new ParquetColumnBindings(new HashMap<>(), new HashMap<>(), new HashMap<>(), new HashMap<>());
        for (int fieldId : request.fieldIds()) {
            switch (sources.source(fieldId)) {
                case ColumnSource.Flat(Leaf leaf) -> {
                    Type type = request.schema().findType(fieldId);
                    if (StoredType.of(leaf.element()).meaning() == StoredType.Meaning.NULL) {
                        columns.constants.put(
                                fieldId,
                                Vectors.constant(types.toTrino(type), null, 1).value());
                    } else {
                        columns.addFlat(fieldId, TypedLeaf.of(request.file().location(), leaf, type));
                    }
                }
                case ColumnSource.Constant constant ->
                    columns.constants.put(
                            fieldId,
                            Vectors.constant(constant.type(), constant.value(), 1)
                                    .value());
                case ColumnSource.Assembled nested -> columns.assembled.put(fieldId, nested);
            }
        }
        return columns;
    }

    private void addFlat(int fieldId, TypedLeaf column) {
        flat.put(fieldId, column);
        if (fieldId != HiddenColumn.ROW_ID.fieldId()
                && fieldId != HiddenColumn.LAST_UPDATED_SEQUENCE_NUMBER.fieldId()) {
            prunable.put(fieldId, column);
        }
    }
}
