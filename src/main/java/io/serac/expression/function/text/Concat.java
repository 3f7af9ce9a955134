package io.serac.expression.function.text;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.ResultVectorBuilder;
import io.serac.vector.BytesVector;
import io.serac.vector.Validity;
import io.serac.vector.Vector;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code concat} and {@code ||}. Unlike the engine, it does not fail on a result of more than 1 MB. */
public final class Concat implements ScalarFunction {
    @Override
    public Set<String> names() {
        return Set.of("concat");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        if (call.arity() < 2 || !call.takesText(call.arity())) {
            return null;
        }
        return Implementation.infallible(Concat::ofRow)
                .vector(Concat::ofVectors)
                .build();
    }

    private static Slice ofRow(Object[] parts) {
        long length = 0;
        for (Object part : parts) {
            length += ((Slice) part).length();
        }
        Slice result = Slices.allocate(ResultVectorBuilder.checkedBytes(length));
        int offset = 0;
        for (Object part : parts) {
            result.setBytes(offset, (Slice) part);
            offset += ((Slice) part).length();
        }
        return result;
    }

    private static Vector ofVectors(List<Vector> arguments, int size) {
        BytesVector[] parts = arguments.stream().map(BytesVector.class::cast).toArray(BytesVector[]::new);
        long[] valid = null;
        long total = 0;
        for (BytesVector part : parts) {
            valid = Validity.and(valid, part.valid(), size);
            total += part.totalLength();
        }
        byte[] data = new byte[ResultVectorBuilder.checkedBytes(total)];
        int[] starts = new int[size];
        int[] lengths = new int[size];
        int end = 0;
        for (int i = 0; i < size; i++) {
            starts[i] = end;
            if (Validity.isValid(valid, i)) {
                for (BytesVector part : parts) {
                    System.arraycopy(part.data(), part.starts()[i], data, end, part.lengths()[i]);
                    end += part.lengths()[i];
                }
            }
            lengths[i] = end - starts[i];
        }
        return new BytesVector(data, starts, lengths, valid, size);
    }
}
