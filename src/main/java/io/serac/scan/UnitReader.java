package io.serac.scan;

import io.serac.storage.StoredFile;
import io.serac.vector.Batch;
import io.serac.vector.BatchReader;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One unit's batches, with the columns that the file does not store filled in. Owns the file. */
final class UnitReader implements BatchReader {
    private final StoredFile file;
    private final BatchReader rows;
    private final FileColumns columns;
    private final UnitFilter filter;
    private final BiConsumer<Batch, UnitFilter> narrow;
    /** Rows of the last batch that have passed the filter, but did not fit in it. */
    private @Nullable Batch excess;

    UnitReader(
            StoredFile file,
            BatchReader rows,
            FileColumns columns,
            UnitFilter filter,
            BiConsumer<Batch, UnitFilter> narrow) {
        this.filter = filter;
        this.file = file;
        this.rows = rows;
        this.columns = columns;
        this.narrow = narrow;
    }

    @Override
    public @Nullable Batch next() {
        Batch batch = excess == null ? nextNarrowed() : excess;
        excess = batch == null ? null : batch.splitOffExcess();
        return batch;
    }

    private @Nullable Batch nextNarrowed() {
        Batch stored = rows.next();
        if (stored == null) {
            filter.storeMatches();
            return null;
        }
        Batch batch = columns.complete(stored);
        if (batch.size() > 0) {
            narrow.accept(batch, filter);
        }
        return batch;
    }

    @Override
    public void reuseArrays() {
        rows.reuseArrays();
    }

    @Override
    public long retainedBytes() {
        return rows.retainedBytes() + filter.retainedBytes();
    }

    @Override
    public void close() {
        try (file) {
            rows.close();
        }
    }
}
