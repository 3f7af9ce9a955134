package io.serac.expression.kernel;

import io.serac.expression.Call;
import io.serac.expression.Call.Operator;
import io.serac.expression.Expression;
import io.serac.vector.Batch;
import io.serac.vector.LongVector;
import io.serac.vector.Selection;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.Bitmap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An AND or an OR that is too long for one formula, or has a costly term. Its parts run in their written order, each
 * on the rows that those before it leave undecided.
 */
final class JunctionEvaluator implements VectorEvaluator {
    static final int MAX_TERMS_IN_A_FORMULA = 16;

    /** Each part keeps arrays for the rows that it sees, so many parts are shown few rows at a time. */
    private static final int MANY_PARTS = 8;

    private static final int FEW_ROWS = 1024;

    private final long decisive;
    private final List<VectorEvaluator> parts = new ArrayList<>();

    JunctionEvaluator(Evaluators evaluators, Call call) {
        decisive = call.operator() == Operator.OR ? 1 : 0;
        List<Expression> terms = call.arguments();
        int start = 0;
        for (int end = 1; end <= terms.size(); end++) {
            if (end == terms.size()
                    || end - start == MAX_TERMS_IN_A_FORMULA
                    || FormulaLowering.isCostly(terms.get(end))) {
                List<Expression> part = terms.subList(start, end);
                parts.add(evaluators.evaluator(part.size() == 1 ? part.getFirst() : new Call(call.operator(), part)));
                start = end;
            }
        }
    }

    @Override
    public Vector evaluate(Batch batch) {
        int size = batch.size();
        long[] truths = new long[size];
        Arrays.fill(truths, decisive ^ 1);
        long[] valid = new long[Bitmap.wordsForBits(size)];
        Arrays.fill(valid, -1);
        int step = parts.size() > MANY_PARTS ? FEW_ROWS : size;
        for (int from = 0; from < size; from += step) {
            int[] rows = IntStream.range(from, Math.min(from + step, size)).toArray();
            Selection open = new Selection(rows, rows.length);
            for (int part = 0; part < parts.size() && !open.isEmpty(); part++) {
                Vector results = parts.get(part).evaluate(VectorBatch.subset(batch, open));
                open = decide((LongVector) Vectors.flatten(results), open, truths, valid);
            }
        }
        return new LongVector(truths, valid, size);
    }

    /** Notes one part's results, and returns the rows that are still undecided. */
    private Selection decide(LongVector results, Selection open, long[] truths, long[] valid) {
        int[] rest = new int[open.size()];
        int count = 0;
        for (int i = 0; i < rest.length; i++) {
            int row = open.positions()[i];
            if (results.isNull(i)) {
                valid[row >>> 6] &= ~(1L << row);
            } else if (results.values()[i] == decisive) {
                truths[row] = decisive;
                valid[row >>> 6] |= 1L << row;
                continue;
            }
            rest[count++] = row;
        }
        return new Selection(rest, count);
    }
}
