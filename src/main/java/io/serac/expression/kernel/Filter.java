package io.serac.expression.kernel;

import io.serac.expression.Call;
import io.serac.expression.Call.Operator;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.value.NativeValues;
import io.serac.vector.Batch;
import io.serac.vector.BlockVector;
import io.serac.vector.BytesVector;
import io.serac.vector.ConstantVector;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LongVector;
import io.serac.vector.Selection;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Narrows batches to the rows for which all conjuncts are true, one conjunct at a time, so that later ones decode fewer
 * rows. Those that drop the most rows for their cost go first. Those that can fail go last, in their written order:
 * they see no row that the engine might have dropped before getting to them. Formulas that drop few rows share a loop.
 * For one thread.
 */
public final class Filter {
    private static final int REORDER_PERIOD = 8;
    private static final Comparator<Conjunct> ORDER = Comparator.comparingDouble(Conjunct::rank);

    /** A conjunct that keeps more of its rows than this spares the next one less than narrowing costs. */
    private static final double LENIENT_SHARE = 0.7;

    private final Evaluators evaluators;
    private final Conjunct[] conjuncts;
    private final Map<List<Conjunct>, FormulaEvaluator> fused = new HashMap<>();
    private int[] positions = {};
    private int batches;

    Filter(List<Expression> predicates, Evaluators evaluators) {
        this.evaluators = evaluators;
        conjuncts = predicates.stream()
                .flatMap(predicate -> Expressions.conjuncts(predicate).stream())
                .map(predicate -> new Conjunct(predicate, evaluators.evaluator(predicate)))
                .sorted(ORDER)
                .toArray(Conjunct[]::new);
    }

    /** Is told what conjuncts find, except those that share a loop. */
    public interface Listener {
        /** @param matches the rows of the batch, not yet narrowed, for which the conjunct is true */
        void evaluated(Expression conjunct, Batch batch, Selection matches);
    }

    public void apply(Batch batch) {
        apply(batch, null);
    }

    public void apply(Batch batch, @Nullable Listener listener) {
        if (conjuncts.length > 0 && positions.length < batch.size()) {
            positions = new int[batch.size()];
        }
        // Only conjuncts that run alone are measured.
        boolean measuring = batches++ % REORDER_PERIOD == 0;
        int next = 0;
        while (next < conjuncts.length && batch.size() > 0) {
            int end = measuring ? next + 1 : endOfFusion(next);
            if (end == next + 1 || !applyFused(next, end, batch)) {
                conjuncts[next].apply(batch, positions, listener);
                end = next + 1;
            }
            next = end;
        }
        if (measuring) {
            Arrays.sort(conjuncts, ORDER);
        }
    }

    /** Where the formulas end that are better run as one loop, since few rows drop out between them. */
    private int endOfFusion(int first) {
        int last = first;
        double kept = conjuncts[first].keptShare();
        while (last + 1 < conjuncts.length
                && kept > LENIENT_SHARE
                && conjuncts[last].evaluator instanceof FormulaEvaluator
                && conjuncts[last + 1].evaluator instanceof FormulaEvaluator) {
            kept *= conjuncts[++last].keptShare();
        }
        return last + 1;
    }

    /** False if the batch is untouched: only one conjunct at a time tells which rows may raise an error. */
    private boolean applyFused(int from, int to, Batch batch) {
        FormulaEvaluator evaluator = fused.computeIfAbsent(
                List.of(Arrays.copyOfRange(conjuncts, from, to)),
                parts -> new FormulaEvaluator(
                        evaluators,
                        Call.of(
                                Operator.AND,
                                parts.stream().map(part -> part.predicate).toArray(Expression[]::new))));
        int count = evaluator.selectByFormula(batch, positions);
        if (count == FormulaEvaluator.GAVE_UP) {
            return false;
        }
        batch.retain(new Selection(positions, count));
        return true;
    }

    private static final class Conjunct {
        // The work per row, in rough multiples of a look-up by dictionary id.
        private static final int DECODE_LONG = 2;
        private static final int DECODE_OTHER = 10;
        private static final int COSTLY_FUNCTION = 30;
        private static final double DECAY = 0.9;

        private final Expression predicate;
        private final VectorEvaluator evaluator;
        private final List<Column> columns;
        private final boolean canFail;
        private final int operators;
        private double cost;
        private double rowsIn = 2;
        private double rowsDropped = 1;

        Conjunct(Expression predicate, VectorEvaluator evaluator) {
            this.predicate = predicate;
            this.evaluator = evaluator;
            columns = Expressions.columns(List.of(predicate));
            canFail = Expressions.canFail(predicate);
            operators = countOperators(predicate) + (FormulaLowering.isCostly(predicate) ? COSTLY_FUNCTION : 0);
            cost = operators;
            columns.forEach(column -> cost += NativeValues.hasLongForm(column.type()) ? DECODE_LONG : DECODE_OTHER / 2);
        }

        private static int countOperators(Expression expression) {
            return expression.arguments().isEmpty()
                    ? 0
                    : 1
                            + expression.arguments().stream()
                                    .mapToInt(Conjunct::countOperators)
                                    .sum();
        }

        void apply(Batch batch, int[] positions, @Nullable Listener listener) {
            int size = batch.size();
            int count = evaluator.select(batch, positions);
            rowsIn = rowsIn * DECAY + size;
            rowsDropped = rowsDropped * DECAY + (size - count);
            cost = costOn(batch);
            if (listener != null) {
                listener.evaluated(predicate, batch, new Selection(positions, count));
            }
            if (count < size) {
                batch.retain(new Selection(positions, count));
            }
        }

        private int costOn(Batch batch) {
            int decoding = 0;
            for (Column column : columns) {
                decoding += switch (batch.column(column.fieldId())) {
                    case ConstantVector _, DictionaryVector _ -> 1;
                    case LongVector _ -> DECODE_LONG;
                    case BytesVector _, BlockVector _ -> DECODE_OTHER;
                };
            }
            return decoding == 1 ? 2 : decoding + operators;
        }

        double keptShare() {
            return 1 - rowsDropped / rowsIn;
        }

        /** The cost of dropping one row. The sort is stable, so those that can fail keep their order. */
        double rank() {
            return canFail ? Double.POSITIVE_INFINITY : cost * rowsIn / (rowsDropped + 1);
        }
    }
}
