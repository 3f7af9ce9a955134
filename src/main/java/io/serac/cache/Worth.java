package io.serac.cache;

/** Classes of cache entries, by the time that a byte of them is likely to save. */
enum Worth {
    /** A decompressed copy of a file's bytes. */
    DATA(1),
    /** Something derived from a file, usually far smaller than it, that has not been asked for again. */
    DERIVED(2),
    /** The same, once it has been asked for again. */
    REUSED(32);

    private final int weight;

    Worth(int weight) {
        this.weight = weight;
    }

    /** A time without use, scaled so that it compares between classes. The entry with the most is the first to go. */
    double staleness(long unusedFor) {
        return (double) unusedFor / weight;
    }
}
