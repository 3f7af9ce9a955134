package io.serac.expression.kernel;

import static java.util.Objects.requireNonNull;

import io.serac.expression.Expression;
import io.serac.expression.formula.Kernel;
import io.serac.expression.formula.KernelFrame;
import io.serac.expression.formula.OverflowAnalysis;
import io.serac.expression.formula.Program;
import io.serac.expression.formula.Program.Shape;
import io.serac.expression.formula.VectorKernel;
import io.serac.expression.kernel.AdaptiveKernel.Path;
import io.serac.expression.kernel.ProgramVariants.Layout;
import io.serac.expression.kernel.ProgramVariants.Variant;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.serac.vector.Batch;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a program on batches, choosing between the vectorized and the compiled kernel for each. For one thread. */
final class ProgramRunner {
    private static final int WARMING_CALL_ROWS = 128;

    private final Evaluators evaluators;
    private final ProgramVariants programs;
    private final ProgramInputs inputs;
    private final KernelFrame frame;
    private @Nullable Choices choices;
    private @Nullable Variant variant;
    private @Nullable VectorKernel vectorized;

    /** The programs for one form of the inputs. The analysis is null if they are the same. */
    private record Choices(
            List<Layout> layouts,
            Shape shape,
            Variant checked,
            Variant unchecked,
            @Nullable OverflowAnalysis analysis) {}

    ProgramRunner(Evaluators evaluators, Program.Sink sink, List<Expression> expressions) {
        this.evaluators = evaluators;
        programs = evaluators.programs(sink, expressions);
        inputs = new ProgramInputs(evaluators, expressions, programs.inputs());
        frame = inputs.frame();
    }

    /** Where the caller says what the results go into. */
    KernelFrame frame() {
        return frame;
    }

    /** Takes in a batch's inputs, and gives the program for them; null if they fail or do not fit longs. */
    @Nullable
    Program load(Batch batch) {
        return load(batch, 0);
    }

    /** @param encodedKeys how many of them the frame has, if the program is to look each row's group up */
    @Nullable
    Program load(Batch batch, int encodedKeys) {
        if (!inputs.load(batch)) {
            return null;
        }
        Shape shape = new Shape(inputs.hasGaps(), encodedKeys);
        if (choices == null
                || !choices.shape().equals(shape)
                || !choices.layouts().equals(inputs.layouts())) {
            choices = choices(List.copyOf(inputs.layouts()), shape);
        }
        OverflowAnalysis analysis = choices.analysis();
        Variant chosen = analysis != null && analysis.provesSafe(frame, inputs.magnitudes(), batch.size())
                ? choices.unchecked()
                : choices.checked();
        if (!chosen.equals(variant)) {
            variant = chosen;
            vectorized = new VectorKernel(chosen.program());
        }
        return chosen.program();
    }

    private Choices choices(List<Layout> layouts, Shape shape) {
        Variant checked = programs.variant(layouts, shape, true);
        Variant unchecked = programs.variant(layouts, shape, false);
        frame.parameters(checked.parameters());
        boolean hasChecks = !checked.program().equals(unchecked.program());
        return new Choices(
                layouts, shape, checked, unchecked, hasChecks ? new OverflowAnalysis(checked.program()) : null);
    }

    /** Runs the loaded program, and returns how many rows it took in: fewer than all if a long was too narrow. */
    int run(int size) {
        return run(size, null);
    }

    /** @param grouping with encoded keys, gives every row's group; not asked if compiled code finds them all */
    int run(int size, @Nullable Supplier<int[]> grouping) {
        AdaptiveKernel adaptive = requireNonNull(variant).kernel().get();
        Counters counters = evaluators.counters();
        Kernel compiled = adaptive == null ? null : adaptive.kernel(evaluators.mode(), size, counters);
        if (adaptive == null || compiled == null) {
            return run(Path.VECTORIZED, null, size, grouping);
        }
        if (evaluators.mode() == KernelMode.SYNC) {
            return run(Path.COMPILED, compiled, size, grouping);
        }
        Path path = adaptive.choose();
        long start = System.nanoTime();
        int done = run(path, path == Path.VECTORIZED ? null : compiled, size, grouping);
        adaptive.record(path, done, System.nanoTime() - start);
        return done;
    }

    private int run(Path path, @Nullable Kernel compiled, int size, @Nullable Supplier<int[]> grouping) {
        int done = compiled == null ? 0 : runCompiled(path, compiled, 0, size);
        if (done < size && grouping != null) {
            frame.groups(grouping.get());
            done = compiled == null ? 0 : runCompiled(path, compiled, done, size);
        }
        if (done == size) {
            return size;
        }
        // Also where the compiled kernel stopped: unlike it, this one can carry a sum beyond a long.
        int end = requireNonNull(vectorized).run(frame, done, size);
        evaluators.counters().add(Counter.KERNEL_ROWS_VECTORIZED, end - done);
        return end;
    }

    private int runCompiled(Path path, Kernel compiled, int first, int size) {
        int step = path == Path.WARMING ? WARMING_CALL_ROWS : size;
        int done = first;
        for (int from = first; from == done && from < size; from += step) {
            done = compiled.run(frame, from, Math.min(from + step, size));
        }
        evaluators.counters().add(Counter.KERNEL_ROWS_COMPILED, done - first);
        return done;
    }
}
