package io.serac.expression.function;

import io.serac.vector.LongVector;
import io.serac.vector.Validity;
import io.serac.vector.Vector;
import java.util.List;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** A function over all rows of a batch. */
@FunctionalInterface
public interface VectorCode {
    /** The results for flat vectors, whose nulls it must heed; or null to leave this batch to the row code. */
    @Nullable
    Vector apply(List<Vector> arguments, int size);

    /** For a function from the long forms of two arguments, which may be the same one, to a long form. */
    static VectorCode onLongs(int first, int second, LongBinaryOperator function) {
        return (arguments, size) -> {
            if (!(arguments.get(first) instanceof LongVector left)
                    || !(arguments.get(second) instanceof LongVector right)) {
                return null;
            }
            long[] valid = Validity.and(left.valid(), right.valid(), size);
            long[] results = new long[size];
            for (int i = 0; i < size; i++) {
                if (Validity.isValid(valid, i)) {
                    results[i] = function.applyAsLong(left.values()[i], right.values()[i]);
                }
            }
            return new LongVector(results, valid, size);
        };
    }
}
