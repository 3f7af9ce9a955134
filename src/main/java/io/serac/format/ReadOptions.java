package io.serac.format;

/**
 * The shortcuts that a reader may take. None of them changes the rows that pass a query's filter.
 *
 * @param learnedIndex whether to keep and use bounds and membership filters of pages; only with the data cache
 * @param conditionCache whether to keep and use the rows that matched a conjunct; only with the data cache
 * @param readAhead whether to fetch from the next remote files while one is decoded
 */
public record ReadOptions(
        boolean rowGroupPruning,
        boolean pageIndex,
        boolean bloomFilter,
        boolean dataCache,
        boolean learnedIndex,
        boolean conditionCache,
        boolean readAhead) {
    public static final ReadOptions DEFAULT = new ReadOptions(true, true, true, true, true, true, true);

    public ReadOptions {
        learnedIndex &= dataCache;
        conditionCache &= dataCache;
    }

    /** For bytes that are read once, because what is derived from them is cached instead. */
    public ReadOptions withoutDataCache() {
        return new ReadOptions(rowGroupPruning, pageIndex, bloomFilter, false, false, false, readAhead);
    }
}
