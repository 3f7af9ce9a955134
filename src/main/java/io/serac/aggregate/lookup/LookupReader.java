package io.serac.aggregate.lookup;

import io.serac.aggregate.group.GroupIndex;
import io.serac.expression.kernel.Evaluators;
import io.serac.expression.kernel.Projection;
import io.serac.plan.LookupKind;
import io.serac.vector.Batch;
import io.serac.vector.BatchReader;
import io.serac.vector.Selection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins batches with one table. Rows without a match are dropped before any other column is decoded. */
final class LookupReader implements BatchReader {
    private final BatchReader source;
    private final LookupJoin join;
    private final List<Projection> keys;
    private final GroupIndex.Finder finder;

    private @Nullable RepeatedMatches repeated;

    LookupReader(BatchReader source, LookupJoin join, Evaluators evaluators) {
        this.source = source;
        this.join = join;
        keys = join.keys().stream().map(evaluators::projection).toList();
        finder = join.table().index().newFinder();
    }

    @Override
    public @Nullable Batch next() {
        if (repeated != null && repeated.hasNext()) {
            return repeated.next();
        }
        Batch batch = source.next();
        if (batch == null || batch.size() == 0) {
            return batch;
        }
        int[] matches =
                finder.find(keys.stream().map(key -> key.evaluate(batch)).toList(), batch.size());
        if (join.kind() != LookupKind.LEFT) {
            keepMatched(batch, matches);
        }
        LookupTable.RowLists rowLists = join.table().rowLists();
        if (rowLists != null) {
            repeated = new RepeatedMatches(batch, matches, join, rowLists);
            return repeated.next();
        }
        if (join.kind() == LookupKind.LEFT) {
            int nullRow = join.table().nullRow();
            for (int row = 0; row < matches.length; row++) {
                matches[row] = matches[row] == GroupIndex.NOT_FOUND ? nullRow : matches[row];
            }
        }
        return new MatchedBatch(batch, matches, join);
    }

    @Override
    public void reuseArrays() {
        source.reuseArrays();
    }

    @Override
    public long retainedBytes() {
        return source.retainedBytes();
    }

    @Override
    public void close() {
        source.close();
    }

    /** Narrows the batch, and moves the matches of its remaining rows to the front. */
    private static void keepMatched(Batch batch, int[] matches) {
        int[] positions = new int[matches.length];
        int count = 0;
        for (int row = 0; row < matches.length; row++) {
            int match = matches[row];
            positions[count] = row;
            matches[count] = match;
            count += match == GroupIndex.NOT_FOUND ? 0 : 1;
        }
        batch.retain(new Selection(positions, count));
    }
}
