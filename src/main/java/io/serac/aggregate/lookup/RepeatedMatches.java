package io.serac.aggregate.lookup;

import io.serac.aggregate.group.GroupIndex;
import io.serac.vector.Batch;
import io.serac.vector.LazyBatch;
import io.serac.vector.Selection;
import io.serac.vector.Vector;
import java.util.Arrays;

/** Joins one batch with a dimension that repeats keys. A row may have any number of matches, so they come in batches too. */
final class RepeatedMatches {
    private static final int BATCH_ROWS = 8192;

    private final Batch source;
    private final int[] keyIds;
    private final LookupJoin join;
    private final LookupTable.RowLists rowLists;

    private int row;
    // How many matches of that row were given.
    private int given;

    /** @param keyIds by row of the source, the number of its key, or {@link GroupIndex#NOT_FOUND} in a left join */
    RepeatedMatches(Batch source, int[] keyIds, LookupJoin join, LookupTable.RowLists rowLists) {
        this.source = source;
        this.keyIds = keyIds;
        this.join = join;
        this.rowLists = rowLists;
    }

    boolean hasNext() {
        return row < source.size();
    }

    Batch next() {
        int[] sourceRows = new int[BATCH_ROWS];
        int[] matches = new int[BATCH_ROWS];
        int count = 0;
        for (; count < BATCH_ROWS && hasNext(); count++) {
            int key = keyIds[row];
            sourceRows[count] = row;
            matches[count] = key == GroupIndex.NOT_FOUND
                    ? join.table().nullRow()
                    : rowLists.rows()[rowLists.starts()[key] + given++];
            if (key == GroupIndex.NOT_FOUND || rowLists.starts()[key] + given == rowLists.starts()[key + 1]) {
                row++;
                given = 0;
            }
        }
        Batch repeated = new LazyBatch(0, Selection.all(count)) {
            @Override
            protected Vector decode(int fieldId, Selection rows) {
                int[] positions = Arrays.stream(rows.positions(), 0, rows.size())
                        .map(position -> sourceRows[position])
                        .toArray();
                return source.column(fieldId).gather(positions, positions.length);
            }
        };
        return new MatchedBatch(repeated, matches, join);
    }
}
