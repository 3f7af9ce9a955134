package io.serac.expression.kernel;

import io.serac.vector.Batch;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.type.Type;

/** Computes an expression for the selected rows of batches. For one thread. */
public final class Projection {
    private final Type type;
    private final VectorEvaluator evaluator;

    Projection(Type type, VectorEvaluator evaluator) {
        this.type = type;
        this.evaluator = evaluator;
    }

    public Vector evaluate(Batch batch) {
        return batch.size() == 0 ? Vectors.constant(type, null, 0) : evaluator.evaluate(batch);
    }
}
