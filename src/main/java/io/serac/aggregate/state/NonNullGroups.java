package io.serac.aggregate.state;

import static io.airlift.slice.SizeOf.sizeOf;

import io.serac.aggregate.group.Groups;
import io.serac.vector.Validity;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Which groups have had a value that is not null. Every new group has a row in the batch that creates it, so while no
 * group is without a value, a batch without nulls needs no work per row.
 */
final class NonNullGroups {
    static final int BYTES_PER_GROUP = 1;

    private boolean[] present = new boolean[0];
    private int known;
    private int missing;

    void add(Groups groups, long @Nullable [] valid) {
        present = GroupArrays.atLeast(present, groups.count());
        if (valid == null && missing == 0) {
            Arrays.fill(present, known, groups.count(), true);
        } else {
            missing += groups.count() - known;
            int[] ids = groups.ids();
            for (int row = 0; row < groups.rows() && missing > 0; row++) {
                if (!present[ids[row]] && Validity.isValid(valid, row)) {
                    present[ids[row]] = true;
                    missing--;
                }
            }
        }
        known = groups.count();
    }

    long @Nullable [] validity(int groupCount) {
        if (missing == 0 && known == groupCount) {
            return null;
        }
        long[] valid = new long[Math.ceilDiv(groupCount, Long.SIZE)];
        for (int group = 0; group < known; group++) {
            valid[group >>> 6] |= (present[group] ? 1L : 0L) << group;
        }
        return valid;
    }

    long retainedBytes() {
        return sizeOf(present);
    }
}
