package io.serac.expression.kernel;

import io.serac.vector.Batch;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;

/** Evaluates one expression on batches that have rows. For one thread. */
interface VectorEvaluator {
    Vector evaluate(Batch batch);

    /** Writes the positions for which a predicate is true, and returns their number. */
    default int select(Batch batch, int[] positions) {
        return select(evaluate(batch), positions);
    }

    static int select(Vector booleans, int[] positions) {
        LongVector truths = (LongVector) Vectors.flatten(booleans);
        int count = 0;
        for (int i = 0; i < truths.size(); i++) {
            positions[count] = i;
            count += truths.isNull(i) ? 0 : (int) truths.values()[i];
        }
        return count;
    }
}
