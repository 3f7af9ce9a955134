package io.serac.scan;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DateTimeEncoding.packDateTimeWithZone;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.VarcharType.VARCHAR;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.manifest.DataFileEntry;
import io.serac.plan.TableShape;
import io.serac.storage.StoredFile;
import io.serac.type.HiddenColumn;
import io.serac.type.TypeMapping;
import io.serac.vector.Batch;
import io.serac.vector.BlockVector;
import io.serac.vector.ConstantVector;
import io.serac.vector.LongVector;
import io.serac.vector.Selection;
import io.serac.vector.Unnarrowed;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.type.Type;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Where each requested column of one file comes from: the file itself, its manifest entry, or both. */
final class FileColumns {
    private static final List<HiddenColumn> LINEAGE =
            List.of(HiddenColumn.ROW_ID, HiddenColumn.LAST_UPDATED_SEQUENCE_NUMBER);

    private final Schema schema;
    private final DataFileEntry entry;
    private final Set<Integer> stored = new HashSet<>();
    private final Map<Integer, Function<Batch, Vector>> derived = new HashMap<>();

    FileColumns(TableShape shape, List<Schema> schemas, DataFileEntry entry, StoredFile file, Set<Integer> fieldIds) {
        this.schema = schemas.getFirst();
        this.entry = entry;
        Map<Integer, @Nullable Object> identityValues = shape.identityValues(entry, schemas);
        for (int fieldId : fieldIds) {
            Optional<HiddenColumn> hidden = HiddenColumn.byFieldId(fieldId);
            if (hidden.isPresent()) {
                derived.put(fieldId, hidden(hidden.get(), shape, file));
            } else if (identityValues.containsKey(fieldId)) {
                derived.put(
                        fieldId,
                        constant(
                                TypeMapping.flat(schema.findType(fieldId)).orElseThrow(), identityValues.get(fieldId)));
            } else {
                stored.add(fieldId);
            }
        }
    }

    Set<Integer> storedFieldIds() {
        return stored;
    }

    /** The table's schema, and the lineage columns if they are read. */
    Schema readSchema() {
        List<Types.NestedField> lineage = LINEAGE.stream()
                .filter(column -> stored.contains(column.fieldId()))
                .map(column -> Types.NestedField.optional(column.fieldId(), column.columnName(), Types.LongType.get()))
                .toList();
        return lineage.isEmpty()
                ? schema
                : new Schema(ImmutableList.copyOf(Iterables.concat(schema.columns(), lineage)));
    }

    /** The conjuncts that the file's own statistics can speak of. A stored null lineage value stands for another value. */
    List<Expression> onStoredValues(Iterable<Expression> conjuncts) {
        return Streams.stream(conjuncts)
                .filter(conjunct ->
                        derived.isEmpty() || Collections.disjoint(Expressions.fieldIds(conjunct), derived.keySet()))
                .toList();
    }

    Batch complete(Batch rows) {
        return derived.isEmpty() ? rows : new Completed(rows, derived);
    }

    private Function<Batch, Vector> hidden(HiddenColumn column, TableShape shape, StoredFile file) {
        return switch (column) {
            case PATH -> constant(VARCHAR, utf8Slice(file.location()));
            case PARTITION -> constant(VARCHAR, utf8Slice(shape.partitionPath(entry.specId(), entry.partition())));
            case FILE_MODIFIED_TIME ->
                constant(column.type(), packDateTimeWithZone(file.lastModified().toEpochMilli(), UTC_KEY));
            case ROW_ID -> lineage(column, position -> entry.firstRowId().orElseThrow() + position);
            case LAST_UPDATED_SEQUENCE_NUMBER -> lineage(column, _ -> entry.sequenceNumber());
            case MERGE_ROW_ID -> {
                Function<Batch, Vector> path = constant(VARCHAR, utf8Slice(entry.path()));
                Function<Batch, Vector> rowId = hidden(HiddenColumn.ROW_ID, shape, file);
                yield rows -> new BlockVector(RowBlock.fromFieldBlocks(rows.size(), new Block[] {
                    Vectors.toBlock(path.apply(rows), VARCHAR),
                    Vectors.toBlock(rows.rowPositions(), BIGINT),
                    Vectors.toBlock(rowId.apply(rows), BIGINT)
                }));
            }
        };
    }

    /** The stored value, or else the one inherited by the row's position. A file from before lineage has neither. */
    private Function<Batch, Vector> lineage(HiddenColumn column, LongUnaryOperator inherited) {
        if (entry.firstRowId().isEmpty()) {
            return constant(BIGINT, null);
        }
        stored.add(column.fieldId());
        return rows -> {
            LongVector written = (LongVector) Vectors.flatten(rows.column(column.fieldId()));
            long[] positions = rows.rowPositions().values();
            long[] values = new long[rows.size()];
            Arrays.setAll(values, i -> written.isNull(i) ? inherited.applyAsLong(positions[i]) : written.values()[i]);
            return new LongVector(values, null, values.length);
        };
    }

    private static Function<Batch, Vector> constant(Type type, @Nullable Object value) {
        ConstantVector constant = Vectors.constant(type, value, 1);
        return rows -> constant.withSize(rows.size());
    }

    private record Completed(Batch rows, Map<Integer, Function<Batch, Vector>> derived) implements Batch {
        @Override
        public int size() {
            return rows.size();
        }

        @Override
        public Vector column(int fieldId) {
            Function<Batch, Vector> derivation = derived.get(fieldId);
            return derivation == null ? rows.column(fieldId) : derivation.apply(rows);
        }

        @Override
        public @Nullable Unnarrowed unnarrowed(List<Integer> fieldIds) {
            return Collections.disjoint(fieldIds, derived.keySet()) ? rows.unnarrowed(fieldIds) : null;
        }

        @Override
        public Block block(int fieldId, Type type) {
            return derived.containsKey(fieldId) ? Vectors.toBlock(column(fieldId), type) : rows.block(fieldId, type);
        }

        @Override
        public void retain(Selection selection) {
            rows.retain(selection);
        }

        @Override
        public @Nullable Batch splitOffExcess() {
            Batch excess = rows.splitOffExcess();
            return excess == null ? null : new Completed(excess, derived);
        }

        @Override
        public LongVector rowPositions() {
            return rows.rowPositions();
        }
    }
}
