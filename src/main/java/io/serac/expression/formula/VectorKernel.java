package io.serac.expression.formula;

import io.serac.expression.formula.Program.Apply;
import io.serac.expression.formula.Program.Load;
import io.serac.expression.formula.Program.Output;
import io.trino.spi.type.Int128;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** Runs a program one instruction at a time, each as a loop over the batch. For one thread. */
public final class VectorKernel implements Kernel {
    private final Program program;
    private final boolean[] isScalar;
    /** The last instruction that reads each one's result, after which its array serves another. */
    private final int[] lastUse;

    private final long[] scalars;
    private final long[][] arrays;
    private final Deque<long[]> spare = new ArrayDeque<>();
    private final List<long[]> scratch = new ArrayList<>();

    public VectorKernel(Program program) {
        this.program = program;
        isScalar = program.scalars();
        scalars = new long[isScalar.length];
        arrays = new long[isScalar.length][];
        lastUse = new int[isScalar.length];
        for (int i = 0; i < lastUse.length; i++) {
            if (program.code().get(i) instanceof Apply apply) {
                lastUse[apply.left()] = i;
                lastUse[apply.right()] = i;
            }
        }
        program.outputs().forEach(output -> lastUse[output.instruction()] = Integer.MAX_VALUE);
    }

    @Override
    public int run(KernelFrame frame, int from, int to) {
        if (!scratch.isEmpty() && scratch.getLast().length < to) {
            scratch.clear();
        }
        spare.clear();
        spare.addAll(scratch);
        try {
            for (int i = 0; i < isScalar.length; i++) {
                execute(i, frame, to);
            }
        } catch (ArithmeticException _) {
            return from;
        }
        for (Output output : program.outputs()) {
            emit(output, frame, from, to);
        }
        return to;
    }

    private void execute(int index, KernelFrame frame, int size) {
        switch (program.code().get(index)) {
            case Program.Constant constant -> scalars[index] = constant.value();
            case Program.Parameter parameter -> scalars[index] = frame.parameters[parameter.index()];
            case Load load when isScalar[index] -> scalars[index] = frame.values[load.slot()][0];
            case Load load when isReadInPlace(load) -> arrays[index] = frame.values[load.slot()];
            case Load load -> arrays[index] = load(load, frame, target(index, frame, size), size);
            case Apply(Primitive primitive, int left, int right)
            when isScalar[index] -> scalars[index] = primitive.apply(scalars[left], scalars[right]);
            case Apply(Primitive primitive, int left, int right) -> {
                release(left, index);
                if (right != left) {
                    release(right, index);
                }
                arrays[index] = target(index, frame, size);
                if (isScalar[right]) {
                    PrimitiveLoops.of(primitive).apply(arrays[left], scalars[right], arrays[index], size);
                } else if (isScalar[left]) {
                    PrimitiveLoops.of(primitive).apply(scalars[left], arrays[right], arrays[index], size);
                } else {
                    PrimitiveLoops.of(primitive).apply(arrays[left], arrays[right], arrays[index], size);
                }
            }
        }
    }

    private void release(int operand, int user) {
        if (lastUse[operand] == user && ownsArray(operand)) {
            spare.push(arrays[operand]);
        }
    }

    private boolean ownsArray(int index) {
        return !isScalar[index] && !(program.code().get(index) instanceof Load load && isReadInPlace(load));
    }

    private boolean isReadInPlace(Load load) {
        return load.source() == Formula.Source.VALUE && !program.gaps();
    }

    private long[] target(int index, KernelFrame frame, int size) {
        if (program.sink() == Program.Sink.STORE && program.outputs().getFirst().instruction() == index) {
            return frame.results[0];
        }
        return borrow(size);
    }

    private long[] borrow(int size) {
        if (!spare.isEmpty()) {
            return spare.pop();
        }
        // With room to spare, since batches differ in size after a filter.
        scratch.add(new long[scratch.isEmpty() ? size + (size >> 2) : scratch.getLast().length]);
        return scratch.getLast();
    }

    private long[] load(Load load, KernelFrame frame, long[] result, int size) {
        long[] values = frame.values[load.slot()];
        long[] validity = frame.validity[load.slot()];
        int[] ids = frame.ids[load.slot()];
        int[] rows = frame.inputRows;
        boolean gaps = program.gaps();
        return switch (load.source()) {
            case DICTIONARY_VALUE -> gaps ? gather(values, ids, rows, result, size) : gather(values, ids, result, size);
            case DICTIONARY_VALIDITY ->
                gaps ? gatherBits(validity, ids, rows, result, size) : gatherBits(validity, ids, result, size);
            case VALIDITY -> gaps ? gatherBits(validity, rows, result, size) : expandBits(validity, result, size);
            default -> gather(values, rows, result, size);
        };
    }

    private static long[] gather(long[] values, int[] ids, int[] rows, long[] result, int size) {
        for (int i = 0; i < size; i++) {
            result[i] = values[ids[rows[i]]];
        }
        return result;
    }

    private static long[] gatherBits(long[] words, int[] ids, int[] rows, long[] result, int size) {
        for (int i = 0; i < size; i++) {
            result[i] = bit(words, ids[rows[i]]);
        }
        return result;
    }

    private static long[] gather(long[] values, int[] ids, long[] result, int size) {
        for (int i = 0; i < size; i++) {
            result[i] = values[ids[i]];
        }
        return result;
    }

    private static long[] gatherBits(long[] words, int[] ids, long[] result, int size) {
        for (int i = 0; i < size; i++) {
            result[i] = bit(words, ids[i]);
        }
        return result;
    }

    private static long[] expandBits(long[] words, long[] result, int size) {
        for (int i = 0; i < size; i++) {
            result[i] = bit(words, i);
        }
        return result;
    }

    /** Compiled code calls this too. */
    static long bit(long[] words, int index) {
        return (words[index >>> 6] >>> index) & 1;
    }

    private void emit(Output output, KernelFrame frame, int from, int to) {
        long[] values = arrays[output.instruction()];
        int target = output.target();
        if (isScalar[output.instruction()]) {
            if (program.sink() == Program.Sink.SUM_BY_GROUP && output.update() == Primitive.ADD) {
                count(scalars[output.instruction()], frame.groups, frame.totals.low, target, from, to);
                return;
            }
            values = borrow(to);
            Arrays.fill(values, from, to, scalars[output.instruction()]);
        }
        boolean doubles = output.update() == Primitive.DOUBLE_ADD;
        switch (program.sink()) {
            case SELECT -> frame.count = select(values, frame.positions, frame.count, from, to);
            case STORE -> {
                if (!isComputedInPlace(output)) {
                    System.arraycopy(values, from, frame.results[target], from, to - from);
                }
            }
            case SUM -> {
                if (doubles) {
                    sumDoubles(values, frame.totals, target, from, to);
                } else {
                    sumIntegers(values, frame.totals, target, from, to);
                }
            }
            case SUM_BY_GROUP -> {
                if (doubles) {
                    sumDoubles(values, frame.groups, frame.totals, target, from, to);
                } else if (output.update() == Primitive.ADD) {
                    sumUnchecked(values, frame.groups, frame.totals.low, target, from, to);
                } else {
                    sumIntegers(values, frame.groups, frame.totals, target, from, to);
                }
            }
        }
    }

    private boolean isComputedInPlace(Output output) {
        return output.target() == 0 && ownsArray(output.instruction());
    }

    private static int select(long[] truths, int[] positions, int start, int from, int to) {
        int count = start;
        for (int i = from; i < to; i++) {
            positions[count] = i;
            count += (int) truths[i];
        }
        return count;
    }

    /** Sums the halves of the values apart: neither can overflow in one batch, so the loop needs no check. */
    private static void sumIntegers(long[] values, RunningTotals totals, int target, int from, int to) {
        long upper = 0;
        long lower = 0;
        for (int i = from; i < to; i++) {
            upper += values[i] >> 32;
            lower += values[i] & 0xFFFF_FFFFL;
        }
        totals.add(target, lower);
        if (upper == (int) upper) {
            totals.add(target, upper << 32);
        } else {
            totals.add(target, Int128.valueOf(upper >> 32, upper << 32));
        }
    }

    private static void sumDoubles(long[] values, RunningTotals totals, int target, int from, int to) {
        double sum = totals.asDouble(target);
        for (int i = from; i < to; i++) {
            sum += Double.longBitsToDouble(values[i]);
        }
        totals.low[target] = Double.doubleToRawLongBits(sum);
    }

    private void count(long amount, int[] groups, long[] totals, int target, int from, int to) {
        int stride = program.stride();
        for (int i = from; i < to; i++) {
            totals[groups[i] * stride + target] += amount;
        }
    }

    private void sumUnchecked(long[] values, int[] groups, long[] totals, int target, int from, int to) {
        int stride = program.stride();
        for (int i = from; i < to; i++) {
            totals[groups[i] * stride + target] += values[i];
        }
    }

    private void sumIntegers(long[] values, int[] groups, RunningTotals totals, int target, int from, int to) {
        int stride = program.stride();
        for (int i = from; i < to; i++) {
            totals.add(groups[i] * stride + target, values[i]);
        }
    }

    private void sumDoubles(long[] values, int[] groups, RunningTotals totals, int target, int from, int to) {
        int stride = program.stride();
        for (int i = from; i < to; i++) {
            totals.add(groups[i] * stride + target, Double.longBitsToDouble(values[i]));
        }
    }
}
