package io.serac.expression.formula;

import java.lang.invoke.MethodHandles;
import java.util.function.LongBinaryOperator;

/** Never used as it is: see {@link PrimitiveLoops}. */
final class PrimitiveLoopsTemplate implements PrimitiveLoops {
    private static final LongBinaryOperator FUNCTION =
            HiddenClasses.data(MethodHandles.lookup(), LongBinaryOperator.class);

    @Override
    public void apply(long[] left, long[] right, long[] result, int size) {
        for (int i = 0; i < size; i++) {
            result[i] = FUNCTION.applyAsLong(left[i], right[i]);
        }
    }

    @Override
    public void apply(long[] left, long right, long[] result, int size) {
        for (int i = 0; i < size; i++) {
            result[i] = FUNCTION.applyAsLong(left[i], right);
        }
    }

    @Override
    public void apply(long left, long[] right, long[] result, int size) {
        for (int i = 0; i < size; i++) {
            result[i] = FUNCTION.applyAsLong(left, right[i]);
        }
    }
}
