package io.serac.expression.kernel;

import static java.util.Objects.requireNonNull;

import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.formula.Kernel;
import io.serac.expression.formula.KernelFrame;
import io.serac.expression.formula.Program;
import io.serac.expression.formula.VectorKernel;
import io.serac.expression.kernel.AdaptiveKernel.Path;
import io.serac.expression.kernel.ProgramVariants.Layout;
import io.serac.expression.kernel.ProgramVariants.Variant;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.serac.vector.Batch;
import io.serac.vector.ConstantVector;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LongVector;
import io.serac.vector.Unnarrowed;
import io.serac.vector.Vector;
import io.trino.spi.TrinoException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a program on batches, choosing between the vectorized and the compiled kernel for each. For one thread. */
final class ProgramRunner {
    private static final int WARMING_CALL_ROWS = 128;

    private final Evaluators evaluators;
    private final ProgramVariants programs;
    private final List<Column> columns;
    private final List<VectorEvaluator> inputs;
    /** By slot; empty unless every input is a plain column. */
    private final List<Integer> inputFieldIds;

    private final KernelFrame frame;
    private final Layout[] layouts;

    private @Nullable Variant variant;
    private @Nullable VectorKernel vectorized;

    ProgramRunner(Evaluators evaluators, Program.Sink sink, List<Expression> expressions) {
        this.evaluators = evaluators;
        programs = evaluators.programs(sink, expressions);
        columns = Expressions.columns(expressions);
        inputs = programs.inputs().stream().map(evaluators::evaluator).toList();
        inputFieldIds = programs.inputs().stream().allMatch(Column.class::isInstance)
                ? programs.inputs().stream()
                        .map(input -> ((Column) input).fieldId())
                        .toList()
                : List.of();
        frame = new KernelFrame(inputs.size());
        layouts = new Layout[inputs.size()];
    }

    /** Where the caller says what the results go into. */
    KernelFrame frame() {
        return frame;
    }

    /** Takes in a batch's inputs, and gives the program for them; null if they fail or do not fit longs. */
    @Nullable
    Program load(Batch batch) {
        Unnarrowed unnarrowed = inputFieldIds.isEmpty() ? null : batch.unnarrowed(inputFieldIds);
        boolean gaps = unnarrowed != null;
        if (unnarrowed != null) {
            frame.inputRows(unnarrowed.positions());
        } else {
            // Decoded first, so that a damaged file is not mistaken for a failing expression.
            for (Column column : columns) {
                batch.column(column.fieldId());
            }
        }
        for (int slot = 0; slot < layouts.length; slot++) {
            Layout layout = load(
                    slot,
                    unnarrowed == null
                            ? evaluate(slot, batch)
                            : unnarrowed.columns().get(slot));
            if (layout == null) {
                return null;
            }
            if (layout != layouts[slot]) {
                layouts[slot] = layout;
                variant = null;
            }
        }
        if (variant == null || variant.program.gaps() != gaps) {
            variant = programs.variant(List.of(layouts), gaps);
            vectorized = new VectorKernel(variant.program);
            frame.parameters(variant.parameters);
        }
        return variant.program;
    }

    private @Nullable Vector evaluate(int slot, Batch batch) {
        try {
            return inputs.get(slot).evaluate(batch);
        } catch (TrinoException _) {
            // Perhaps in a row that never gets to this input.
            return null;
        }
    }

    private @Nullable Layout load(int slot, @Nullable Vector vector) {
        return switch (vector) {
            case LongVector longs -> {
                frame.input(slot, longs.values(), longs.valid(), null);
                yield longs.valid() == null ? Layout.FLAT : Layout.FLAT_WITH_NULLS;
            }
            case DictionaryVector encoded
            when encoded.dictionary().values() instanceof LongVector entries -> {
                frame.input(slot, entries.values(), entries.valid(), encoded.ids());
                yield entries.valid() == null ? Layout.DICTIONARY : Layout.DICTIONARY_WITH_NULLS;
            }
            case ConstantVector(LongVector value, int _) -> {
                frame.input(slot, value.values(), null, null);
                yield value.isNull(0) ? Layout.NULL : Layout.CONSTANT;
            }
            case null, default -> null;
        };
    }

    /** Runs the loaded program, and returns how many rows it took in: fewer than all if a long was too narrow. */
    int run(int size) {
        AdaptiveKernel adaptive = requireNonNull(variant).kernel;
        Counters counters = evaluators.counters();
        Kernel compiled = adaptive == null ? null : adaptive.kernel(evaluators.mode(), size, counters);
        if (adaptive == null || compiled == null) {
            return run(Path.VECTORIZED, null, size);
        }
        if (evaluators.mode() == KernelMode.SYNC) {
            return run(Path.COMPILED, compiled, size);
        }
        Path path = adaptive.choose();
        long start = System.nanoTime();
        int done = run(path, path == Path.VECTORIZED ? null : compiled, size);
        adaptive.record(path, done, System.nanoTime() - start);
        return done;
    }

    private int run(Path path, @Nullable Kernel compiled, int size) {
        int done = 0;
        if (compiled != null) {
            int step = path == Path.WARMING ? WARMING_CALL_ROWS : size;
            for (int from = 0; from == done && from < size; from += step) {
                done = compiled.run(frame, from, Math.min(from + step, size));
            }
            evaluators.counters().add(Counter.KERNEL_ROWS_COMPILED, done);
        }
        if (done == size) {
            return size;
        }
        // Also where the compiled kernel stopped: unlike it, this one can carry a sum beyond a long.
        int end = requireNonNull(vectorized).run(frame, done, size);
        evaluators.counters().add(Counter.KERNEL_ROWS_VECTORIZED, end - done);
        return end;
    }
}
