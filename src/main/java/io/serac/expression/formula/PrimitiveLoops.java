package io.serac.expression.formula;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One {@link Primitive} over arrays. */
interface PrimitiveLoops {
    void apply(long[] left, long[] right, long[] result, int size);

    void apply(long[] left, long right, long[] result, int size);

    void apply(long left, long[] right, long[] result, int size);

    static PrimitiveLoops of(Primitive primitive) {
        return Copies.LOOPS.computeIfAbsent(primitive, Copies::define);
    }

    /** Each primitive gets its own copy of the template, in which the JIT sees it as a constant and inlines it. */
    final class Copies {
        private static final Map<Primitive, PrimitiveLoops> LOOPS = new ConcurrentHashMap<>();

        private Copies() {}

        private static PrimitiveLoops define(Primitive primitive) {
            try {
                byte[] template = Resources.toByteArray(
                        Resources.getResource(PrimitiveLoops.class, "PrimitiveLoopsTemplate.class"));
                return HiddenClasses.instantiate(template, primitive.function(), PrimitiveLoops.class);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
