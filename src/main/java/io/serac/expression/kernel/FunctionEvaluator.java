package io.serac.expression.kernel;

import io.serac.expression.FunctionCall;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.VectorCode;
import io.serac.expression.value.ResultVectorBuilder;
import io.serac.vector.Batch;
import io.serac.vector.BytesVector;
import io.serac.vector.ConstantVector;
import io.serac.vector.LongEncoding;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function of columns and literals that has no formula: by its vector code, or else by its row code. */
final class FunctionEvaluator implements VectorEvaluator {
    private final FunctionCall call;
    private final Implementation function;
    private final List<VectorEvaluator> arguments;

    FunctionEvaluator(Evaluators evaluators, FunctionCall call) {
        this.call = call;
        function = call.implementation();
        arguments = call.arguments().stream().map(evaluators::evaluator).toList();
    }

    @Override
    public Vector evaluate(Batch batch) {
        List<Vector> vectors =
                arguments.stream().map(argument -> argument.evaluate(batch)).toList();
        VectorCode code = function.vector();
        Vector results = code == null
                ? null
                : code.apply(vectors.stream().map(Vectors::flatten).toList(), batch.size());
        return results == null ? byRow(vectors, batch.size()) : results;
    }

    private Vector byRow(List<Vector> vectors, int size) {
        Object[] row = new Object[vectors.size()];
        List<ArgumentReader> varying = new ArrayList<>();
        for (int i = 0; i < row.length; i++) {
            Type type = call.arguments().get(i).type();
            Vector vector = vectors.get(i);
            Object constant = vector instanceof ConstantVector ? Vectors.nativeValue(vector, type, 0) : null;
            if (constant == null) {
                varying.add(new ArgumentReader(
                        i, Vectors.flatten(vector), type, LongEncoding.of(type).orElse(null)));
            } else {
                row[i] = constant;
            }
        }
        ArgumentReader[] readers = varying.toArray(ArgumentReader[]::new);
        Implementation.RowCode code = function.row();
        ResultVectorBuilder results = new ResultVectorBuilder(call.type(), size);
        if (readers.length == 1 && readers[0].values() instanceof BytesVector text) {
            int index = readers[0].index();
            for (int position = 0; position < size; position++) {
                row[index] = text.slice(position);
                results.append(text.isNull(position) ? null : code.apply(row));
            }
            return results.build();
        }
        for (int position = 0; position < size; position++) {
            boolean complete = true;
            for (ArgumentReader reader : readers) {
                complete &= reader.read(position, row);
            }
            results.append(complete ? code.apply(row) : null);
        }
        return results.build();
    }

    private record ArgumentReader(
            int index, Vector values, Type type, @Nullable LongEncoding encoding) {
        /** False if the value is null. */
        boolean read(int position, Object[] row) {
            Object value;
            if (values instanceof BytesVector bytes) {
                value = bytes.isNull(position) ? null : bytes.slice(position);
            } else if (values instanceof LongVector longs && encoding != null) {
                value = longs.isNull(position) ? null : encoding.decode(longs.values()[position]);
            } else {
                value = Vectors.nativeValue(values, type, position);
            }
            if (value == null) {
                return false;
            }
            row[index] = value;
            return true;
        }
    }
}
