package io.serac.aggregate.group;

import io.serac.expression.kernel.Summation;
import org.jspecify.annotations.Nullable;

/** The group of each row of one batch. Valid until its grouper is given the next batch. */
public final class Groups implements Summation.RowGroups {
    private static final int[] ZEROS = new int[1 << 14];

    private final int[] ids;
    private final int rows;
    private final int count;
    private int @Nullable [] sizes;

    /** @param count one more than the greatest id so far */
    public Groups(int[] ids, int rows, int count) {
        this.ids = ids;
        this.rows = rows;
        this.count = count;
    }

    static Groups single(int rows) {
        return new Groups(rows <= ZEROS.length ? ZEROS : new int[rows], rows, 1);
    }

    /** Not to be modified. It may be longer than {@link #rows}. */
    @Override
    public int[] ids() {
        return ids;
    }

    public int rows() {
        return rows;
    }

    /** How many groups there are so far, those of earlier batches included. */
    @Override
    public int count() {
        return count;
    }

    /** How many of the batch's rows each group has. Computed once, however many counts ask. */
    public int[] sizes() {
        if (sizes == null) {
            sizes = count == 1 ? new int[] {rows} : histogram();
        }
        return sizes;
    }

    private int[] histogram() {
        int[] histogram = new int[count];
        for (int row = 0; row < rows; row++) {
            histogram[ids[row]]++;
        }
        return histogram;
    }
}
