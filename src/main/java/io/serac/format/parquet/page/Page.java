package io.serac.format.parquet.page;

import io.serac.cache.Retained;
import io.serac.format.parquet.encoding.HybridRuns;
import io.serac.format.parquet.encoding.PageValidity;
import io.serac.format.parquet.encoding.Values;
import org.jspecify.annotations.Nullable;

/**
 * A verified, decompressed page. It knows nothing of the table's types, so it stays valid when they evolve.
 *
 * @param size its entries, nulls included
 * @param validity null when every entry has a value; levels are null when the column has none
 */
public record Page(
        int size,
        @Nullable HybridRuns repetitionLevels,
        @Nullable HybridRuns definitionLevels,
        @Nullable PageValidity validity,
        Values values,
        long retainedBytes)
        implements Retained {
    public int valueCount() {
        return validity == null ? size : validity.valueCount();
    }
}
