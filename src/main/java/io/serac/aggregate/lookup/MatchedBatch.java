package io.serac.aggregate.lookup;

import io.serac.vector.Batch;
import io.serac.vector.LongVector;
import io.serac.vector.Selection;
import io.serac.vector.Unnarrowed;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows that have one row of a dimension each.
 *
 * @param matches by selected row, the dimension's row. It is narrowed in place.
 */
record MatchedBatch(Batch rows, int[] matches, LookupJoin join) implements Batch {
    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public Vector column(int fieldId) {
        return join.adds(fieldId) ? join.column(fieldId, matches, size()) : rows.column(fieldId);
    }

    @Override
    public @Nullable Unnarrowed unnarrowed(List<Integer> fieldIds) {
        return fieldIds.stream().anyMatch(join::adds) ? null : rows.unnarrowed(fieldIds);
    }

    @Override
    public Block block(int fieldId, Type type) {
        return Vectors.toBlock(column(fieldId), type);
    }

    @Override
    public void retain(Selection selection) {
        for (int row = 0; row < selection.size(); row++) {
            matches[row] = matches[selection.positions()[row]];
        }
        rows.retain(selection);
    }

    /** The rows were cut to size before they were joined. */
    @Override
    public @Nullable Batch splitOffExcess() {
        return null;
    }

    @Override
    public LongVector rowPositions() {
        return rows.rowPositions();
    }
}
