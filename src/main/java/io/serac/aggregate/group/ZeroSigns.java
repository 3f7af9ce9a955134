package io.serac.aggregate.group;

import io.serac.vector.LongVector;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import java.util.BitSet;

/**
 * The two zeros of a floating-point key are one value, but each group shows the sign that its own first row had, as in
 * the engine. This remembers the groups whose sign is not the one that the key's column saw first.
 */
final class ZeroSigns {
    private final LongKeyColumn column;
    private final BitSet flipped = new BitSet();

    ZeroSigns(LongKeyColumn column) {
        this.column = column;
    }

    /** @param firstNewGroup how many groups there were before this batch */
    void observe(Vector key, Groups groups, int firstNewGroup) {
        if (!column.sawBothZeros() || firstNewGroup == groups.count()) {
            return;
        }
        LongVector values = (LongVector) Vectors.flatten(key);
        int next = firstNewGroup;
        for (int row = 0; row < groups.rows(); row++) {
            if (groups.ids()[row] == next) {
                flipped.set(next++, !values.isNull(row) && values.values()[row] == column.otherZero());
            }
        }
    }

    /** @param byGroup is changed in place */
    void restore(LongVector byGroup) {
        flipped.stream().forEach(group -> byGroup.values()[group] = column.otherZero());
    }
}
