package io.serac.expression.formula;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Formulas as straight-line code, and what becomes of their results. It holds no literal, so compiled code is cached
 * by it.
 *
 * @param stride for sums, the number of totals that each group has
 */
public record Program(List<Instruction> code, Sink sink, List<Output> outputs, int stride, Shape shape) {
    public enum Sink {
        /** Lists the rows where the one output is 1. */
        SELECT,
        /** Writes each output to an array. */
        STORE,
        SUM,
        SUM_BY_GROUP
    }

    /**
     * How a batch's rows are found.
     *
     * @param gaps whether the inputs hold more rows than are to be taken, so that each row is looked up by its position
     * @param encodedKeys the number of {@link EncodedKeys} that give a row's group; zero if an array of groups does
     */
    public record Shape(boolean gaps, int encodedKeys) {}

    /** Operands are the indexes of earlier instructions. */
    public sealed interface Instruction {}

    record Load(Formula.Source source, int slot) implements Instruction {}

    record Constant(long value) implements Instruction {}

    record Parameter(int index) implements Instruction {}

    record Apply(Primitive primitive, int left, int right) implements Instruction {}

    /** An instruction's result goes to an array or a total of this number. A sum takes it in by {@code update}. */
    public record Output(int instruction, int target, Primitive update) {}

    public Program {
        code = List.copyOf(code);
        outputs = List.copyOf(outputs);
    }

    boolean gaps() {
        return shape.gaps();
    }

    /** Whether an instruction's result is the same for all rows. */
    boolean[] scalars() {
        boolean[] scalar = new boolean[code.size()];
        for (int i = 0; i < scalar.length; i++) {
            scalar[i] = switch (code.get(i)) {
                case Load load -> load.source() == Formula.Source.SCALAR;
                case Apply apply -> scalar[apply.left()] && scalar[apply.right()];
                case Constant _, Parameter _ -> true;
            };
        }
        return scalar;
    }

    /** Orders formulas into code, computing what they share once. */
    public static final class Builder {
        private final IdentityHashMap<Formula, Integer> visited = new IdentityHashMap<>();
        private final Map<Instruction, Integer> code = new LinkedHashMap<>();
        private final List<Long> parameters = new ArrayList<>();
        private final List<Output> outputs = new ArrayList<>();

        public void output(Formula formula) {
            sum(formula, outputs.size(), Primitive.ADD);
        }

        public void sum(Formula formula, int total, Primitive update) {
            outputs.add(new Output(add(formula), total, update));
        }

        public Program build(Sink sink, int stride, Shape shape) {
            return new Program(List.copyOf(code.keySet()), sink, outputs, stride, shape);
        }

        public long[] parameters() {
            return parameters.stream().mapToLong(Long::longValue).toArray();
        }

        /** Has a formula computed, and returns the index of its last instruction. */
        public int add(Formula formula) {
            Integer known = visited.get(formula);
            if (known != null) {
                return known;
            }
            Instruction instruction = switch (formula) {
                case Formula.Input input -> new Load(input.source(), input.slot());
                case Formula.Constant constant -> new Constant(constant.value());
                case Formula.Parameter parameter -> {
                    parameters.add(parameter.value());
                    yield new Parameter(parameters.size() - 1);
                }
                case Formula.Operation operation ->
                    new Apply(operation.primitive(), add(operation.left()), add(operation.right()));
            };
            int index = code.computeIfAbsent(instruction, _ -> code.size());
            visited.put(formula, index);
            return index;
        }
    }
}
