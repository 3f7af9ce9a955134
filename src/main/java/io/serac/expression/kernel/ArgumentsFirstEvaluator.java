package io.serac.expression.kernel;

import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.Literal;
import io.serac.vector.Batch;
import io.serac.vector.Selection;
import io.serac.vector.Vector;
import io.trino.spi.TrinoException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates an expression's arguments for all rows, and then the expression on them as if they were columns. Arguments
 * that come out as dictionaries thus make the result a dictionary too.
 */
final class ArgumentsFirstEvaluator implements VectorEvaluator {
    private final List<Column> columns;
    private final List<VectorEvaluator> arguments = new ArrayList<>();
    private final VectorEvaluator operation;
    private final RowEvaluator rows;

    /** @param operations makes the evaluator of the expression once its arguments are columns and literals */
    ArgumentsFirstEvaluator(
            Evaluators evaluators, Expression expression, Function<Expression, VectorEvaluator> operations) {
        columns = Expressions.columns(List.of(expression));
        List<Expression> operands = new ArrayList<>();
        for (Expression argument : expression.arguments()) {
            if (argument instanceof Literal) {
                operands.add(argument);
            } else {
                operands.add(new Column(arguments.size(), argument.type()));
                arguments.add(evaluators.evaluator(argument));
            }
        }
        VectorEvaluator direct = operations.apply(expression.withArguments(operands));
        operation = arguments.isEmpty()
                ? direct
                : new DictionaryAwareEvaluator(
                        IntStream.range(0, arguments.size()).boxed().toList(), direct);
        rows = new RowEvaluator(expression, evaluators.counters());
    }

    @Override
    public Vector evaluate(Batch batch) {
        Batch operands = operands(batch);
        return operands == null ? rows.evaluate(batch) : operation.evaluate(operands);
    }

    @Override
    public int select(Batch batch, int[] positions) {
        Batch operands = operands(batch);
        return operands == null ? rows.select(batch, positions) : operation.select(operands, positions);
    }

    /** Null if an argument fails, perhaps in a row where an earlier one is null and the engine would skip it. */
    private @Nullable Batch operands(Batch batch) {
        // Decoded first, so that a damaged file is not mistaken for a failing expression.
        for (Column column : columns) {
            batch.column(column.fieldId());
        }
        try {
            List<Vector> vectors =
                    arguments.stream().map(argument -> argument.evaluate(batch)).toList();
            return new VectorBatch(Selection.all(batch.size()), vectors::get);
        } catch (TrinoException _) {
            return null;
        }
    }
}
