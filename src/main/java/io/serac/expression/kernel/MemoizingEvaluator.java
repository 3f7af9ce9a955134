package io.serac.expression.kernel;

import static java.util.Objects.requireNonNull;

import io.serac.expression.Column;
import io.serac.expression.FunctionCall;
import io.serac.expression.Literal;
import io.serac.expression.value.NativeValues;
import io.serac.expression.value.ResultVectorBuilder;
import io.serac.vector.Batch;
import io.serac.vector.Dictionary;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Calls a costly function of one column once for each distinct key, and gives the results as a dictionary, which stays
 * the same while no new key comes. It stops trying where keys hardly repeat.
 */
final class MemoizingEvaluator implements VectorEvaluator {
    private static final int MAX_ENTRIES = 4096;
    private static final int MIN_ROWS_PER_ENTRY = 3;
    private static final int ABSENT = -1;

    private final FunctionCall call;
    private final Column column;
    private final LongUnaryOperator key;
    private final VectorEvaluator direct;
    private final Long2IntOpenHashMap ids = new Long2IntOpenHashMap();

    private ResultVectorBuilder entries;
    private @Nullable Dictionary dictionary;
    private int entryCount;
    private int nullId = ABSENT;
    private long rowsSeen;

    /** @param call has the column as its first argument, and otherwise only literals */
    MemoizingEvaluator(FunctionCall call, Column column, LongUnaryOperator key, VectorEvaluator direct) {
        this.call = call;
        this.column = column;
        this.key = key;
        this.direct = direct;
        ids.defaultReturnValue(ABSENT);
        entries = new ResultVectorBuilder(call.type(), 1);
    }

    @Override
    public Vector evaluate(Batch batch) {
        if (entryCount > MAX_ENTRIES && rowsSeen >= (long) MIN_ROWS_PER_ENTRY * entryCount) {
            startOver();
        }
        if (entryCount > MAX_ENTRIES
                || !(Vectors.flatten(batch.column(column.fieldId())) instanceof LongVector longs)) {
            return direct.evaluate(batch);
        }
        int size = longs.size();
        int[] rowIds = new int[size];
        for (int i = 0; i < size; i++) {
            if (longs.isNull(i)) {
                nullId = nullId == ABSENT ? add(null) : nullId;
                rowIds[i] = nullId;
            } else {
                long rowKey = key.applyAsLong(longs.values()[i]);
                int id = ids.get(rowKey);
                if (id == ABSENT) {
                    id = add(compute(longs.values()[i]));
                    ids.put(rowKey, id);
                }
                rowIds[i] = id;
            }
        }
        rowsSeen += size;
        if (dictionary == null) {
            dictionary = new Dictionary(entries.build());
        }
        return new DictionaryVector(dictionary, rowIds, size);
    }

    private @Nullable Object compute(long value) {
        Object[] row = new Object[call.arguments().size()];
        row[0] = NativeValues.fromLong(column.type(), value);
        for (int i = 1; i < row.length; i++) {
            row[i] = requireNonNull(((Literal) call.arguments().get(i)).value());
        }
        return call.implementation().row().apply(row);
    }

    private int add(@Nullable Object result) {
        entries.append(result);
        dictionary = null;
        return entryCount++;
    }

    private void startOver() {
        ids.clear();
        entries = new ResultVectorBuilder(call.type(), 1);
        dictionary = null;
        entryCount = 0;
        nullId = ABSENT;
        rowsSeen = 0;
    }
}
