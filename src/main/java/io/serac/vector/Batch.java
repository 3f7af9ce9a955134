package io.serac.vector;

import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some rows of one file. Narrow them before asking for a column: only rows that are still selected are decoded. */
public interface Batch {
    /** No rows and no columns. */
    Batch EMPTY = new LazyBatch(0, Selection.EMPTY) {
        @Override
        protected Vector decode(int fieldId, Selection rows) {
            throw new IllegalStateException("An empty batch has no columns");
        }
    };

    /** The number of rows still selected. */
    int size();

    Vector column(int fieldId);

    /** These columns, if the batch has dropped so few rows that stepping over them beats closing the gaps; else null. */
    @Nullable
    Unnarrowed unnarrowed(List<Integer> fieldIds);

    /** The column for the engine. A reader may decode it straight into a block, if no vector of it exists yet. */
    Block block(int fieldId, Type type);

    /** Keeps only these of the selected rows. The caller may reuse the selection's array afterwards. */
    void retain(Selection selection);

    /**
     * Keeps as many of the first rows as can be decoded within the reader's limit on bytes. The others are returned as a
     * batch to use after this one; null if all rows fit.
     */
    @Nullable
    Batch splitOffExcess();

    /** Each selected row's position in its file. */
    LongVector rowPositions();
}
