package io.serac.expression.kernel;

import io.serac.vector.Batch;
import io.serac.vector.LazyBatch;
import io.serac.vector.Selection;
import io.serac.vector.Vector;
import java.util.function.IntFunction;

/** A batch whose columns are vectors that exist already. */
final class VectorBatch extends LazyBatch {
    private final IntFunction<Vector> columns;

    /** The selected rows of the vectors that the function gives by field id. */
    VectorBatch(Selection rows, IntFunction<Vector> columns) {
        super(0, rows);
        this.columns = columns;
    }

    /** Some of a batch's rows, which leaves that batch as it is. */
    static Batch subset(Batch batch, Selection rows) {
        return rows.size() == batch.size() ? batch : new VectorBatch(rows, batch::column);
    }

    @Override
    protected Vector decode(int fieldId, Selection rows) {
        return columns.apply(fieldId).select(rows);
    }
}
