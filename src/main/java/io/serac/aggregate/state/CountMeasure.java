package io.serac.aggregate.state;

import static com.google.common.base.Preconditions.checkArgument;

import io.serac.aggregate.group.Groups;
import io.serac.expression.Expression;
import io.serac.plan.PlannedRows;
import io.serac.vector.BlockVector;
import io.serac.vector.BytesVector;
import io.serac.vector.ConstantVector;
import io.serac.vector.DictionaryVector;
import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;

/** How many of the argument's values are not null or, with no argument, how many rows there are. */
public record CountMeasure(List<Expression> arguments) implements CountingMeasure {
    public CountMeasure {
        arguments = List.copyOf(arguments);
        checkArgument(arguments.size() <= 1, "a count has at most one argument");
    }

    @Override
    public Function<PlannedRows, OptionalLong> newMetadataCounter() {
        return arguments.isEmpty()
                ? rows -> OptionalLong.of(rows.recordCount())
                : new ExpressionBounds(arguments.getFirst())::valueCount;
    }

    @Override
    public Accumulator newAccumulator() {
        return new ValueCounts();
    }

    private static final class ValueCounts extends CountAccumulator {
        @Override
        protected void count(long[] counts, Groups groups, List<Vector> arguments) {
            int[] ids = groups.ids();
            if (!arguments.isEmpty() && mayHaveNull(arguments.getFirst())) {
                Vector values = arguments.getFirst();
                for (int row = 0; row < groups.rows(); row++) {
                    counts[ids[row]] += values.isNull(row) ? 0 : 1;
                }
            } else if (groups.count() <= groups.rows()) {
                int[] sizes = groups.sizes();
                for (int group = 0; group < sizes.length; group++) {
                    counts[group] += sizes[group];
                }
            } else {
                for (int row = 0; row < groups.rows(); row++) {
                    counts[ids[row]]++;
                }
            }
        }

        private static boolean mayHaveNull(Vector vector) {
            return switch (vector) {
                case LongVector longs -> longs.valid() != null;
                case BytesVector bytes -> bytes.valid() != null;
                case DictionaryVector encoded ->
                    mayHaveNull(encoded.dictionary().values());
                case ConstantVector constant -> constant.isNull(0);
                case BlockVector block -> block.block().mayHaveNull();
            };
        }
    }
}
