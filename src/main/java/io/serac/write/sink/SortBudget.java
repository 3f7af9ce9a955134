package io.serac.write.sink;

/** How a sink that sorts divides its memory. One partition at a time merges its runs and fills a row group. */
record SortBudget(long totalBytes) {
    private static final long MIN_ROW_GROUP_BYTES = 16 << 20;

    /** For the rows of all partitions that wait to be sorted. */
    long bufferBytes() {
        return totalBytes / 2;
    }

    /** For the rows that a merge holds of each of its runs. */
    long mergeBytes() {
        return totalBytes / 4;
    }

    /** For the row group that the merged rows go to. */
    long rowGroupBytes() {
        return Math.max(MIN_ROW_GROUP_BYTES, totalBytes / 4);
    }
}
