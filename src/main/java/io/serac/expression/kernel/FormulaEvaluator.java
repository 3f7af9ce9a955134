package io.serac.expression.kernel;

import io.serac.expression.Expression;
import io.serac.expression.formula.Program;
import io.serac.vector.Batch;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.trino.spi.block.Bitmap;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression that has a formula. Batches on which the formula gives up are evaluated row by row. */
final class FormulaEvaluator implements VectorEvaluator {
    static final int GAVE_UP = -1;

    private final Evaluators evaluators;
    private final Expression expression;
    private final RowEvaluator rows;
    private @Nullable ProgramRunner storing;
    private @Nullable ProgramRunner selecting;

    FormulaEvaluator(Evaluators evaluators, Expression expression) {
        this.evaluators = evaluators;
        this.expression = expression;
        rows = new RowEvaluator(expression, evaluators.counters());
    }

    @Override
    public Vector evaluate(Batch batch) {
        if (storing == null) {
            storing = new ProgramRunner(evaluators, Program.Sink.STORE, List.of(expression));
        }
        int size = batch.size();
        Program program = storing.load(batch);
        if (program != null) {
            long[][] results = new long[program.outputs().size()][];
            Arrays.setAll(results, _ -> new long[size]);
            storing.frame().storeInto(results);
            if (storing.run(size) == size) {
                return new LongVector(results[0], results.length == 1 ? null : pack(results[1]), size);
            }
        }
        return rows.evaluate(batch);
    }

    @Override
    public int select(Batch batch, int[] positions) {
        int count = selectByFormula(batch, positions);
        return count == GAVE_UP ? rows.select(batch, positions) : count;
    }

    /** As {@link #select}, but it raises none of the expression's errors: it returns {@link #GAVE_UP} instead. */
    int selectByFormula(Batch batch, int[] positions) {
        if (selecting == null) {
            selecting = new ProgramRunner(evaluators, Program.Sink.SELECT, List.of(expression));
        }
        selecting.frame().selectInto(positions);
        if (selecting.load(batch) != null && selecting.run(batch.size()) == batch.size()) {
            return selecting.frame().selected();
        }
        return GAVE_UP;
    }

    private static long @Nullable [] pack(long[] flags) {
        long[] words = new long[Bitmap.wordsForBits(flags.length)];
        long all = 1;
        for (int i = 0; i < flags.length; i++) {
            words[i >>> 6] |= flags[i] << i;
            all &= flags[i];
        }
        return all == 1 ? null : words;
    }
}
