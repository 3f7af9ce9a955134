package io.serac.connector.handle;

import static com.google.common.base.Preconditions.checkArgument;

import io.serac.expression.Expression;
import io.serac.plan.LookupKind;
import java.util.List;

/**
 * A scan's join with a dimension, which each worker reads into memory.
 *
 * @param keys over the scan's columns and those of its earlier look-ups
 */
public record Lookup(LookupKind kind, List<Expression> keys, DimensionScan dimension) {
    public Lookup {
        keys = List.copyOf(keys);
        checkArgument(!keys.isEmpty(), "a look-up needs a key");
    }

    /** Those of the dimension's columns that the join adds to the scan. */
    public List<Expression> addedColumns() {
        return dimension.columns().subList(keys.size(), dimension.columns().size());
    }
}
