package io.serac.expression.kernel;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import io.serac.vector.Batch;
import io.serac.vector.BytesVector;
import io.serac.vector.ConstantVector;
import io.serac.vector.Dictionary;
import io.serac.vector.DictionaryVector;
import io.serac.vector.Selection;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.TrinoException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates an expression once for each dictionary entry of its column, or for each combination of entries if it has
 * several. A constant counts as a dictionary of one entry.
 */
final class DictionaryAwareEvaluator implements VectorEvaluator {
    /** Entries are worth evaluating once this many times the rows seen would cover them. */
    private static final int ENTRIES_PER_ROW = 2;

    private static final int MAX_COMBINATIONS = 1 << 14;
    /** Combinations repeat their entries, and so would results that are made of them. */
    private static final long MAX_COMBINED_BYTES = 4 << 20;

    private final List<Integer> fieldIds;
    private final VectorEvaluator rows;
    private final Vector[] columns;
    /** Each column's entries, which the fields below belong to. */
    private final Vector[] entries;

    private long rowsSeen;
    private int combinations;
    private boolean unusable;
    private @Nullable Dictionary results;
    private byte @Nullable [] truths;
    private int trueCount;

    DictionaryAwareEvaluator(List<Integer> fieldIds, VectorEvaluator rows) {
        this.fieldIds = fieldIds;
        this.rows = rows;
        columns = new Vector[fieldIds.size()];
        entries = new Vector[columns.length];
    }

    @Override
    public Vector evaluate(Batch batch) {
        boolean encoded = load(batch);
        if (encoded && results == null) {
            attempt(each -> results = new Dictionary(Vectors.flatten(rows.evaluate(each))));
        }
        if (!encoded || results == null) {
            return rows.evaluate(batch);
        }
        return combinations == 1
                ? new ConstantVector(results.values(), batch.size())
                : new DictionaryVector(results, ids(batch.size()), batch.size());
    }

    @Override
    public int select(Batch batch, int[] positions) {
        boolean encoded = load(batch);
        if (encoded && truths == null) {
            attempt(this::testEntries);
        }
        if (!encoded || truths == null) {
            return rows.select(batch, positions);
        }
        if (trueCount == 0 || trueCount == truths.length) {
            int count = trueCount == 0 ? 0 : batch.size();
            System.arraycopy(Selection.all(count).positions(), 0, positions, 0, count);
            return count;
        }
        return select(truths, ids(batch.size()), batch.size(), positions);
    }

    private static int select(byte[] truths, int[] ids, int size, int[] positions) {
        int count = 0;
        for (int i = 0; i < size; i++) {
            positions[count] = i;
            count += truths[ids[i]];
        }
        return count;
    }

    private void testEntries(Batch each) {
        int[] passing = new int[each.size()];
        trueCount = rows.select(each, passing);
        byte[] table = new byte[each.size()];
        for (int i = 0; i < trueCount; i++) {
            table[passing[i]] = 1;
        }
        truths = table;
    }

    /** Each row's combination. The first column's entry varies fastest. */
    private int[] ids(int size) {
        if (columns.length == 1) {
            return ((DictionaryVector) columns[0]).ids();
        }
        int[] combined = new int[size];
        int stride = 1;
        for (Vector column : columns) {
            if (column instanceof DictionaryVector encoded) {
                int[] ids = encoded.ids();
                for (int i = 0; i < size; i++) {
                    combined[i] += ids[i] * stride;
                }
                stride *= encoded.dictionary().size();
            }
        }
        return combined;
    }

    private void attempt(Consumer<Batch> work) {
        Map<Integer, Vector> combined = new HashMap<>();
        int stride = 1;
        for (int column = 0; column < entries.length; column++) {
            Vector values = entries[column];
            if (values.size() < combinations) {
                int[] ids = new int[combinations];
                for (int i = 0; i < ids.length; i++) {
                    ids[i] = i / stride % values.size();
                }
                values = values.gather(ids, ids.length);
            }
            combined.put(fieldIds.get(column), values);
            stride *= entries[column].size();
        }
        try {
            work.accept(new VectorBatch(Selection.all(combinations), id -> requireNonNull(combined.get(id))));
        } catch (TrinoException _) {
            // The entry that fails may belong to no live row.
            unusable = true;
        }
    }

    /** Whether all columns of the batch are encoded, and evaluating their entries pays. */
    @SuppressWarnings("ReferenceEquality")
    private boolean load(Batch batch) {
        for (int i = 0; i < columns.length; i++) {
            columns[i] = batch.column(fieldIds.get(i));
            Vector values = switch (columns[i]) {
                case DictionaryVector encoded -> encoded.dictionary().values();
                case ConstantVector constant -> constant.value();
                default -> null;
            };
            if (values == null) {
                return false;
            }
            if (values != entries[i]) {
                entries[i] = values;
                rowsSeen = 0;
            }
        }
        if (rowsSeen == 0) {
            startOver();
        }
        rowsSeen += batch.size();
        return !unusable && rowsSeen * ENTRIES_PER_ROW >= combinations;
    }

    private void startOver() {
        results = null;
        truths = null;
        long product = 1;
        for (Vector values : entries) {
            product = LongMath.saturatedMultiply(product, values.size());
        }
        combinations = Ints.saturatedCast(product);
        unusable = entries.length > 1 && (product > MAX_COMBINATIONS || product * widestRow() > MAX_COMBINED_BYTES);
    }

    private long widestRow() {
        long bytes = 0;
        for (Vector values : entries) {
            if (values instanceof BytesVector strings) {
                bytes += Arrays.stream(strings.lengths(), 0, strings.size())
                        .max()
                        .orElse(0);
            }
        }
        return bytes;
    }
}
