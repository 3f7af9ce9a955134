package io.serac.aggregate.summarizer;

import io.serac.aggregate.summary.Summary;
import io.serac.aggregate.summary.SummaryLayout;
import java.util.Optional;

/**
 * A claim to make the measures that the cache lacks.
 *
 * @param layout what to read
 * @param known the measures that the cache has
 * @param wanted what the query asked for
 */
record CacheFill(
        SummaryCache cache, SummaryKey key, SummaryLayout layout, Optional<CachedSummary> known, SummaryLayout wanted) {
    /** Caches what was read, and returns what the query asked for. */
    Summary complete(Summary read) {
        CachedSummary fresh = new CachedSummary(CachedSummary.intern(layout), read);
        CachedSummary all = known.map(fresh::plus).orElse(fresh);
        cache.put(key, all.trimmedTo(wanted.measures()));
        return all.as(wanted);
    }

    void release() {
        cache.release(key);
    }
}
