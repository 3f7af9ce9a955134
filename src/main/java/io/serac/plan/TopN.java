package io.serac.plan;

import static com.google.common.base.Preconditions.checkArgument;

import io.serac.expression.Expression;
import io.trino.spi.connector.SortOrder;
import java.util.List;

/**
 * The first {@code count} rows in the order of the keys. Over rows it is a hint: the engine still sorts, and the first key
 * has a type that {@code NativeValues} can order. Over groups the scan returns no more, and each key is the column of an output.
 *
 * @param guaranteed whether the engine has dropped its own sort, and so may rely on the scan's order
 */
public record TopN(long count, List<Key> keys, boolean guaranteed) {
    public TopN {
        checkArgument(count > 0, "count is not positive: %s", count);
        checkArgument(!keys.isEmpty(), "keys is empty");
        keys = List.copyOf(keys);
    }

    public TopN(long count, List<Key> keys) {
        this(count, keys, false);
    }

    public TopN withGuarantee(boolean given) {
        return new TopN(count, keys, given);
    }

    public record Key(Expression expression, SortOrder order) {
        @Override
        public String toString() {
            return expression + " " + order;
        }
    }

    @Override
    public String toString() {
        return count + " by " + keys;
    }
}
