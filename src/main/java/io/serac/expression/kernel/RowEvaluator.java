package io.serac.expression.kernel;

import static io.trino.spi.type.BooleanType.BOOLEAN;

import com.google.common.base.Suppliers;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.RowFunction;
import io.serac.expression.value.ResultVectorBuilder;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.serac.vector.Batch;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Any expression, row by row. */
final class RowEvaluator implements VectorEvaluator {
    private final Type type;
    private final Counters counters;
    private final List<Column> columns;
    private final Supplier<RowFunction> value;
    private final Supplier<RowFunction> isTrue;

    RowEvaluator(Expression expression, Counters counters) {
        this.counters = counters;
        type = expression.type();
        columns = Expressions.columns(List.of(expression));
        value = Suppliers.memoize(() -> RowFunction.of(expression, columns));
        isTrue = Suppliers.memoize(() -> RowFunction.hasOutcome(expression, true, columns));
    }

    @Override
    public Vector evaluate(Batch batch) {
        ResultVectorBuilder results = new ResultVectorBuilder(type, batch.size());
        forEachResult(value.get(), batch, results::append);
        return results.build();
    }

    @Override
    public int select(Batch batch, int[] positions) {
        ResultVectorBuilder truths = new ResultVectorBuilder(BOOLEAN, batch.size());
        forEachResult(isTrue.get(), batch, truths::append);
        return VectorEvaluator.select(truths.build(), positions);
    }

    private void forEachResult(RowFunction function, Batch batch, Consumer<@Nullable Object> results) {
        Vector[] vectors =
                columns.stream().map(column -> batch.column(column.fieldId())).toArray(Vector[]::new);
        @Nullable Object[] row = new Object[vectors.length];
        for (int position = 0; position < batch.size(); position++) {
            for (int i = 0; i < vectors.length; i++) {
                row[i] = Vectors.nativeValue(vectors[i], columns.get(i).type(), position);
            }
            results.accept(function.evaluate(row));
        }
        counters.add(Counter.KERNEL_ROWS_ONE_BY_ONE, batch.size());
    }
}
