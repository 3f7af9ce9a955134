package io.serac.aggregate.lookup;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.serac.aggregate.group.Grouper;
import io.serac.aggregate.summary.GroupTable;
import io.serac.expression.value.NativeValues;
import io.serac.plan.LookupKind;
import io.serac.vector.Dictionary;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LongVector;
import io.serac.vector.Selection;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes a {@link LookupTable} from batches of a dimension's rows. For one thread at a time. */
public final class LookupTableBuilder {
    // Up to this many keys are listed in their domain, and more are enclosed by a range.
    private static final int MAX_LISTED_KEYS = 1024;

    private final LookupKind kind;
    private final List<Type> keyTypes;
    private final List<Type> columnTypes;
    private final LongConsumer reserve;
    private final Grouper keys;
    // A lone integer key is numbered at the end, all at once, so that dense keys need no hashing.
    // A semi join's keys may repeat without limit, and are not kept.
    private final boolean defersKeys;
    private final List<long[]> deferredKeys = new ArrayList<>();
    private final List<int[]> keyIds = new ArrayList<>();
    private final List<EncodedColumn> columns;
    private int rowCount;

    /** A dictionary of a column's values, and each batch's codes. */
    private record EncodedColumn(Grouper values, List<int[]> codes) {
        void add(Vector column) {
            codes.add(Arrays.copyOf(values.group(List.of(column), column.size()).ids(), column.size()));
        }

        DictionaryVector finish() {
            int[] all = Ints.concat(codes.toArray(int[][]::new));
            return new DictionaryVector(new Dictionary(values.keys().getFirst()), all, all.length);
        }
    }

    /** @param reserve is told the bytes that a batch may take beyond {@link #reservedBytes}, before it takes them */
    public LookupTableBuilder(LookupKind kind, List<Type> keyTypes, List<Type> columnTypes, LongConsumer reserve) {
        this.kind = kind;
        this.keyTypes = List.copyOf(keyTypes);
        this.columnTypes = List.copyOf(columnTypes);
        this.reserve = reserve;
        keys = new Grouper(keyTypes);
        defersKeys = kind != LookupKind.SEMI && (keyTypes.equals(List.of(BIGINT)) || keyTypes.equals(List.of(INTEGER)));
        // Floating-point values are told apart by their bits, so that each zero keeps its sign.
        columns = columnTypes.stream()
                .map(type -> new EncodedColumn(
                        new Grouper(List.of(NativeValues.isFloatingPoint(type) ? BIGINT : type)), new ArrayList<>()))
                .toList();
    }

    /** @param vectors the keys, and then the columns. Rows with a null key match nothing, and are left out. */
    public void add(List<Vector> vectors, int rows) {
        Selection kept = withoutNullKeys(vectors, rows);
        if (kept.isEmpty()) {
            return;
        }
        List<Vector> selected =
                vectors.stream().map(vector -> vector.select(kept)).toList();
        reserve.accept(Grouper.maxBytesToAdd(selected, kept.size()));
        if (defersKeys) {
            deferredKeys.add(Arrays.copyOf(((LongVector) Vectors.flatten(selected.getFirst())).values(), kept.size()));
        } else {
            numberKeys(selected.subList(0, keyTypes.size()), kept.size());
        }
        if (kind != LookupKind.SEMI) {
            rowCount = Math.addExact(rowCount, kept.size());
        }
        for (int column = 0; column < columns.size(); column++) {
            columns.get(column).add(selected.get(keyTypes.size() + column));
        }
    }

    /** The bytes held, and room to grow. */
    public long reservedBytes() {
        long bytes = keys.retainedBytes() + (long) rowCount * Integer.BYTES * (1 + columns.size());
        bytes += deferredKeys.isEmpty() ? 0 : (long) rowCount * Long.BYTES;
        for (EncodedColumn column : columns) {
            bytes += column.values().retainedBytes();
        }
        return GroupTable.GROWTH_FACTOR * bytes;
    }

    public LookupTable build() {
        if (!deferredKeys.isEmpty()) {
            List<Vector> all =
                    List.of(new LongVector(Longs.concat(deferredKeys.toArray(long[][]::new)), null, rowCount));
            reserve.accept(Grouper.maxBytesToAdd(all, rowCount));
            deferredKeys.clear();
            numberKeys(all, rowCount);
        }
        Fingerprint fingerprint = new Fingerprint();
        int keyCount = keys.size();
        List<Vector> keyValues = keys.keys();
        keyValues.forEach(fingerprint::add);

        LookupTable.RowLists rowLists = null;
        if (rowCount > keyCount) {
            int[] ids = Ints.concat(keyIds.toArray(int[][]::new));
            fingerprint.add(ids, ids.length);
            rowLists = rowLists(ids, keyCount);
        }

        List<DictionaryVector> encoded = new ArrayList<>();
        for (int column = 0; column < columns.size(); column++) {
            if (kind == LookupKind.LEFT) {
                columns.get(column).add(Vectors.constant(columnTypes.get(column), null, 1));
            }
            encoded.add(columns.get(column).finish());
            fingerprint.add(encoded.getLast());
        }
        List<Domain> domains = Streams.zip(keyValues.stream(), keyTypes.stream(), LookupTableBuilder::domain)
                .toList();
        return new LookupTable(
                keys.toIndex(),
                keyCount,
                domains,
                keyCount <= MAX_LISTED_KEYS,
                rowLists,
                encoded,
                fingerprint.finish());
    }

    private void numberKeys(List<Vector> values, int rows) {
        int[] ids = keys.group(values, rows).ids();
        if (kind != LookupKind.SEMI) {
            keyIds.add(Arrays.copyOf(ids, rows));
        }
    }

    private Selection withoutNullKeys(List<Vector> vectors, int rows) {
        Selection kept = Selection.all(rows);
        for (Vector key : vectors.subList(0, keyTypes.size())) {
            if (!(key instanceof LongVector longs && longs.valid() == null)) {
                int[] positions = Arrays.stream(kept.positions(), 0, kept.size())
                        .filter(row -> !key.isNull(row))
                        .toArray();
                kept = new Selection(positions, positions.length);
            }
        }
        return kept;
    }

    private static LookupTable.RowLists rowLists(int[] keyIds, int keyCount) {
        int[] starts = new int[keyCount + 1];
        for (int id : keyIds) {
            starts[id + 1]++;
        }
        for (int key = 0; key < keyCount; key++) {
            starts[key + 1] += starts[key];
        }
        int[] next = starts.clone();
        int[] rows = new int[keyIds.length];
        for (int row = 0; row < keyIds.length; row++) {
            rows[next[keyIds[row]]++] = row;
        }
        return new LookupTable.RowLists(starts, rows);
    }

    private static Domain domain(Vector values, Type type) {
        if (values.size() <= MAX_LISTED_KEYS) {
            return Domain.create(
                    ValueSet.copyOf(
                            type,
                            IntStream.range(0, values.size())
                                    .mapToObj(row -> Vectors.nativeValue(values, type, row))
                                    .toList()),
                    false);
        }
        Vector candidates = values;
        if (values instanceof LongVector longs) {
            LongSummaryStatistics extremes =
                    Arrays.stream(longs.values(), 0, longs.size()).summaryStatistics();
            candidates = new LongVector(new long[] {extremes.getMin(), extremes.getMax()}, null, 2);
        }
        Vector searched = candidates;
        Supplier<Stream<Object>> all = () -> IntStream.range(0, searched.size())
                .mapToObj(row -> requireNonNull(Vectors.nativeValue(searched, type, row)));
        Comparator<Object> order = NativeValues.order(type);
        return Domain.create(
                ValueSet.ofRanges(Range.range(
                        type,
                        all.get().min(order).orElseThrow(),
                        true,
                        all.get().max(order).orElseThrow(),
                        true)),
                false);
    }
}
