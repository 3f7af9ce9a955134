package io.serac.expression.kernel;

import io.serac.expression.Call;
import io.serac.expression.Call.Operator;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.Literal;
import io.serac.expression.value.ResultVectorBuilder;
import io.serac.vector.Batch;
import io.serac.vector.Dictionary;
import io.serac.vector.DictionaryVector;
import io.serac.vector.Selection;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CASE and COALESCE without a formula. Each argument is evaluated only for the rows that get to it. */
final class ConditionalEvaluator implements VectorEvaluator {
    private final Type type;
    private final boolean isCase;
    private final List<VectorEvaluator> conditions = new ArrayList<>();
    private final List<VectorEvaluator> results = new ArrayList<>();
    /** The results of a CASE that has only literals there. */
    private final @Nullable Dictionary labels;

    ConditionalEvaluator(Evaluators evaluators, Call call) {
        type = call.type();
        isCase = call.operator() == Operator.CASE;
        List<Expression> arguments = call.arguments();
        ResultVectorBuilder literals = new ResultVectorBuilder(type, arguments.size());
        boolean allLiteral = isCase;
        for (int i = 0; i < arguments.size(); i++) {
            Expression argument = arguments.get(i);
            if (isCase && i % 2 == 0 && i + 1 < arguments.size()) {
                VectorEvaluator condition = evaluators.evaluator(argument);
                conditions.add(Expressions.canFail(argument) ? new InWrittenOrder(condition) : condition);
                continue;
            }
            results.add(evaluators.evaluator(argument));
            if (argument instanceof Literal literal) {
                literals.append(literal.value());
            } else {
                allLiteral = false;
            }
        }
        labels = allLiteral ? new Dictionary(literals.build()) : null;
    }

    @Override
    public Vector evaluate(Batch batch) {
        int size = batch.size();
        // Each row's result is in the vector of its branch, at its offset.
        int[] branches = new int[size];
        int[] offsets = new int[size];
        Vector[] values = new Vector[results.size()];
        int[] positions = new int[size];
        Selection open = Selection.all(size);
        for (int branch = 0; branch < values.length && !open.isEmpty(); branch++) {
            Batch rows = VectorBatch.subset(batch, open);
            boolean last = branch == values.length - 1;
            Selection matches = Selection.all(open.size());
            if (!isCase) {
                values[branch] = results.get(branch).evaluate(rows);
                matches = last ? matches : nonNull(values[branch], positions);
            } else if (!last) {
                matches = new Selection(positions, conditions.get(branch).select(rows, positions));
            }
            Selection taken = open.narrow(matches);
            if (isCase && labels == null && !taken.isEmpty()) {
                values[branch] = results.get(branch).evaluate(VectorBatch.subset(batch, taken));
            }
            if (taken.size() == size && labels == null) {
                return values[branch];
            }
            for (int i = 0; i < taken.size(); i++) {
                branches[taken.positions()[i]] = branch;
                offsets[taken.positions()[i]] = isCase ? i : matches.positions()[i];
            }
            open = without(open, matches);
        }
        return labels == null ? merge(values, branches, offsets) : new DictionaryVector(labels, branches, size);
    }

    private Vector merge(Vector[] values, int[] branches, int[] offsets) {
        Arrays.setAll(values, branch -> values[branch] == null ? null : Vectors.flatten(values[branch]));
        ResultVectorBuilder merged = new ResultVectorBuilder(type, branches.length);
        for (int i = 0; i < branches.length; i++) {
            merged.append(values[branches[i]], offsets[i]);
        }
        return merged.build();
    }

    /** Selects by evaluating. A predicate's own selection puts terms that can fail last, which hides their errors. */
    private record InWrittenOrder(VectorEvaluator predicate) implements VectorEvaluator {
        @Override
        public Vector evaluate(Batch batch) {
            return predicate.evaluate(batch);
        }
    }

    private static Selection nonNull(Vector values, int[] positions) {
        int count = 0;
        for (int i = 0; i < values.size(); i++) {
            positions[count] = i;
            count += values.isNull(i) ? 0 : 1;
        }
        return new Selection(positions, count);
    }

    /** The rows other than the matches, which count among them. */
    private static Selection without(Selection rows, Selection matches) {
        byte[] matched = new byte[rows.size()];
        for (int i = 0; i < matches.size(); i++) {
            matched[matches.positions()[i]] = 1;
        }
        int[] rest = new int[rows.size()];
        int count = 0;
        for (int i = 0; i < rest.length; i++) {
            rest[count] = rows.positions()[i];
            count += 1 - matched[i];
        }
        return new Selection(rest, count);
    }
}
