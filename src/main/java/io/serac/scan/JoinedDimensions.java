package io.serac.scan;

import io.serac.expression.Expression;
import io.serac.expression.kernel.Evaluators;
import io.serac.plan.ScanUnit;
import io.serac.vector.BatchReader;
import java.util.List;
import java.util.Set;

/** The tables that a scan's rows are joined with after its filter. Their columns have field ids of their own. Thread-safe. */
public interface JoinedDimensions {
    JoinedDimensions NONE = new JoinedDimensions() {};

    /** The columns to read from the files: the wanted ones that no dimension adds, and those of the join keys. */
    default Set<Integer> fieldsToRead(Set<Integer> wanted) {
        return wanted;
    }

    /** Conjuncts on the join keys that hold for every row which finds a match. */
    default List<Expression> pruning() {
        return List.of();
    }

    /** Whether the unit's key ranges prove that none of its rows finds a match. */
    default boolean excludes(ScanUnit unit) {
        return false;
    }

    default BatchReader join(BatchReader rows, Evaluators evaluators) {
        return rows;
    }

    /** Small values that are equal for two scans only if their joins turn the same rows into the same rows. */
    default List<Object> identity() {
        return List.of();
    }
}
