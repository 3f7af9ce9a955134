package io.serac.aggregate.summarizer;

import io.serac.cache.CacheRegion;
import io.serac.cache.NodeCache;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The node's cached summaries, and those being made. Making one takes many turns of a driver, so queries that want the
 * same one share a future rather than block a thread.
 */
public final class SummaryCache {
    // One summary must not push out much else.
    private static final int MAX_SHARE_OF_CACHE = 16;

    private final NodeCache cache;
    private final CacheRegion<SummaryKey, CachedSummary> summaries;
    private final Map<SummaryKey, CompletableFuture<@Nullable Void>> claims = new ConcurrentHashMap<>();

    public SummaryCache(NodeCache cache) {
        this.cache = cache;
        summaries = cache.region("aggregate_summaries");
    }

    @Nullable
    CachedSummary get(SummaryKey key) {
        return summaries.getIfPresent(key);
    }

    void put(SummaryKey key, CachedSummary summary) {
        if (summary.retainedBytes() + key.retainedBytes() <= cache.maxBytes() / MAX_SHARE_OF_CACHE) {
            summaries.put(key, summary);
        }
    }

    /** What to wait for if someone else is making the summary. Otherwise the caller is, and must {@link #release} it. */
    Optional<CompletableFuture<?>> claim(SummaryKey key) {
        return Optional.ofNullable(claims.putIfAbsent(key, new CompletableFuture<>()));
    }

    void release(SummaryKey key) {
        CompletableFuture<@Nullable Void> claim = claims.remove(key);
        if (claim != null) {
            claim.complete(null);
        }
    }
}
