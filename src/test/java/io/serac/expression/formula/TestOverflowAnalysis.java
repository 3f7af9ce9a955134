package io.serac.expression.formula;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.vector.LongVector;
import io.serac.vector.Magnitudes;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

final class TestOverflowAnalysis {
    private static final int SLOTS = 3;
    private static final int ROWS = 16;
    /** The checks, and whatever has a rule for its bound, among them one that has none. */
    private static final List<Primitive> PRIMITIVES = List.of(
            Primitive.ADD_EXACT,
            Primitive.SUBTRACT_EXACT,
            Primitive.MULTIPLY_EXACT,
            Primitive.WITHIN,
            Primitive.ADD,
            Primitive.SUBTRACT,
            Primitive.MULTIPLY,
            Primitive.DIVIDE,
            Primitive.REMAINDER,
            Primitive.FLOOR_DIVIDE,
            Primitive.DIVIDE_HALF_UP,
            Primitive.ABS_EXACT,
            Primitive.EPOCH_DAY,
            Primitive.MAX,
            Primitive.AND,
            Primitive.OR,
            Primitive.XOR,
            Primitive.LESS,
            Primitive.EQUAL,
            Primitive.UNSIGNED_AT_MOST,
            Primitive.LONG_TO_DOUBLE);

    @Test
    void testNoCheckFailsWhereItIsProvedNeedless() {
        int proved = 0;
        int overflowed = 0;
        for (int seed = 0; seed < 30_000; seed++) {
            Random random = new Random(seed * 0x9E37_79B9_7F4A_7C15L);
            Program.Builder builder = new Program.Builder();
            builder.output(formula(random, 2).apply(PRIMITIVES.get(random.nextInt(4)), value(random, 64)));
            Program program = builder.build(Program.Sink.STORE, 1, new Program.Shape(false, 0));
            KernelFrame frame = new KernelFrame(SLOTS);
            frame.parameters(builder.parameters());
            long[] magnitudes = new long[SLOTS];
            for (int slot = 0; slot < SLOTS; slot++) {
                int bits = 1 + random.nextInt(64);
                long[] values = LongStream.generate(() -> value(random, bits))
                        .limit(ROWS)
                        .toArray();
                frame.input(slot, values, null, null);
                magnitudes[slot] = Magnitudes.of(new LongVector(values, null, ROWS));
            }

            long[] checked = run(program, frame);
            if (new OverflowAnalysis(program).provesSafe(frame, magnitudes, ROWS)) {
                assertThat(run(OverflowAnalysis.withoutChecks(program), frame))
                        .as("seed %s", seed)
                        .isEqualTo(checked);
                proved++;
            }
            overflowed += checked.length == 0 ? 1 : 0;
        }
        assertThat(proved).isGreaterThan(3000);
        assertThat(overflowed).isGreaterThan(3000);
    }

    /** Empty if the program gave up. */
    private static long[] run(Program program, KernelFrame frame) {
        long[] results = new long[ROWS];
        frame.storeInto(new long[][] {results});
        return new VectorKernel(program).run(frame, 0, ROWS) == ROWS ? results : new long[0];
    }

    private static Formula formula(Random random, int depth) {
        if (depth == 0 || random.nextInt(4) == 0) {
            return random.nextInt(4) == 0
                    ? new Formula.Parameter(value(random, 64))
                    : new Formula.Input(Formula.Source.VALUE, random.nextInt(SLOTS));
        }
        return formula(random, depth - 1)
                .apply(PRIMITIVES.get(random.nextInt(PRIMITIVES.size())), formula(random, depth - 1));
    }

    /** A signed number of at most so many bits, mostly next to a power of two. */
    private static long value(Random random, int bits) {
        int shift = Long.SIZE - (random.nextBoolean() ? bits : 1 + random.nextInt(bits));
        return switch (random.nextInt(4)) {
            case 0 -> Long.MIN_VALUE >> shift;
            case 1 -> Long.MAX_VALUE >> shift;
            case 2 -> (Long.MIN_VALUE >> shift) + 1;
            default -> random.nextLong() >> shift;
        };
    }
}
