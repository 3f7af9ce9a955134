package io.serac.expression.formula;

import static com.google.common.math.LongMath.saturatedAdd;
import static com.google.common.math.LongMath.saturatedMultiply;

import io.serac.expression.formula.Program.Apply;
import io.serac.expression.formula.Program.Instruction;
import io.serac.expression.formula.Program.Load;
import io.serac.expression.formula.Program.Output;
import io.serac.vector.Magnitudes;
import java.util.List;

/**
 * Proves from the magnitudes of a batch's inputs that a program cannot overflow on it. Checks for overflow keep the JIT
 * from optimizing a loop, so the same program without them runs up to three times as fast. For one thread.
 */
public final class OverflowAnalysis {
    private final Program program;
    /** By instruction: no result lies further from zero. */
    private final long[] bounds;

    public OverflowAnalysis(Program program) {
        this.program = program;
        bounds = new long[program.code().size()];
    }

    /** Equal to the program if that has no checks. */
    public static Program withoutChecks(Program program) {
        List<Instruction> code = program.code().stream()
                .map(instruction -> instruction instanceof Apply apply ? unchecked(apply) : instruction)
                .toList();
        List<Output> outputs = program.outputs().stream()
                .map(output -> new Output(output.instruction(), output.target(), unchecked(output.update())))
                .toList();
        return new Program(code, program.sink(), outputs, program.stride(), program.shape());
    }

    private static Apply unchecked(Apply apply) {
        return apply.primitive() == Primitive.WITHIN
                ? new Apply(Primitive.OR, apply.left(), apply.left())
                : new Apply(unchecked(apply.primitive()), apply.left(), apply.right());
    }

    private static Primitive unchecked(Primitive primitive) {
        return switch (primitive) {
            case ADD_EXACT -> Primitive.ADD;
            case SUBTRACT_EXACT -> Primitive.SUBTRACT;
            case MULTIPLY_EXACT -> Primitive.MULTIPLY;
            default -> primitive;
        };
    }

    /**
     * Whether none of the checks that {@link #withoutChecks} removes can fail. To be asked once for every batch, since it
     * also keeps the bound of the frame's totals.
     *
     * @param magnitudes by slot, as {@link Magnitudes} gives them
     */
    public boolean provesSafe(KernelFrame frame, long[] magnitudes, int rows) {
        boolean safe = true;
        for (int i = 0; i < bounds.length; i++) {
            Instruction instruction = program.code().get(i);
            bounds[i] = switch (instruction) {
                case Program.Constant constant -> Magnitudes.of(constant.value());
                case Program.Parameter parameter -> Magnitudes.of(frame.parameters[parameter.index()]);
                case Load load -> load.source().isValidity() ? 1 : magnitudes[load.slot()];
                case Apply apply -> bound(apply.primitive(), bounds[apply.left()], bounds[apply.right()]);
            };
            safe &= !(instruction instanceof Apply apply) || holds(apply, bounds[i]);
        }
        long addend = 0;
        for (Output output : program.outputs()) {
            if (output.update() == Primitive.ADD_EXACT) {
                addend = Math.max(addend, bounds[output.instruction()]);
            }
        }
        return frame.totals.raiseBound(saturatedMultiply(addend, rows)) && safe;
    }

    private boolean holds(Apply apply, long result) {
        if (apply.primitive() == Primitive.WITHIN) {
            return program.code().get(apply.right()) instanceof Program.Constant limit
                    && result < Magnitudes.UNBOUNDED
                    && result <= limit.value();
        }
        return unchecked(apply.primitive()) == apply.primitive() || result < Magnitudes.UNBOUNDED;
    }

    private static long bound(Primitive primitive, long left, long right) {
        return switch (primitive) {
            case ADD, SUBTRACT, ADD_EXACT, SUBTRACT_EXACT -> saturatedAdd(left, right);
            case MULTIPLY, MULTIPLY_EXACT -> saturatedMultiply(left, right);
            case DIVIDE, REMAINDER, FLOOR_DIVIDE, DIVIDE_HALF_UP, WITHIN, ABS_EXACT, EPOCH_DAY -> left;
            case MAX -> Math.max(left, right);
            // The bits above both operands' are copies of the sign.
            case AND, OR, XOR -> saturatedMultiply(Long.highestOneBit(left | right), 2);
            case EQUAL, LESS, UNSIGNED_AT_MOST -> 1;
            default -> Magnitudes.UNBOUNDED;
        };
    }
}
