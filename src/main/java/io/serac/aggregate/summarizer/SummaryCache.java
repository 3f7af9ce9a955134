package io.serac.aggregate.summarizer;

import io.serac.cache.CacheRegion;
import io.serac.cache.LoadClaims;
import io.serac.cache.NodeCache;
import io.serac.cache.Retained;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The node's cached summaries, and those being made. */
public final class SummaryCache {
    // One summary must not push out much else.
    private static final int MAX_SHARE_OF_CACHE = 16;

    private final NodeCache cache;
    private final CacheRegion<SummaryKey, CachedSummary> summaries;
    private final CacheRegion<SummaryKey, Cardinality> cardinalities;
    private final CacheRegion<TableKey, RecentGroupings> groupings;
    private final LoadClaims<SummaryKey> claims = new LoadClaims<>();

    /** Whether a unit has few enough groups under some grouping for it to be worth a filter's place. */
    enum Cardinality implements Retained {
        FEW,
        MANY;

        @Override
        public long retainedBytes() {
            return 0;
        }
    }

    private record TableKey(String scope, String tableUuid) {
        TableKey(SummaryKey key) {
            this(key.file().scope(), key.file().tableUuid());
        }
    }

    public SummaryCache(NodeCache cache) {
        this.cache = cache;
        summaries = cache.region("aggregate_summaries");
        cardinalities = cache.region("aggregate_cardinalities");
        groupings = cache.region("aggregate_groupings");
    }

    Optional<CachedSummary> get(SummaryKey key) {
        return Optional.ofNullable(summaries.getIfPresent(key));
    }

    /** The same for a summary that may well not exist, which is no miss. */
    Optional<CachedSummary> probe(SummaryKey key) {
        return Optional.ofNullable(summaries.getIfCached(key));
    }

    /** @return false if the summary is too large to keep */
    boolean put(SummaryKey key, CachedSummary summary) {
        boolean fits = summary.retainedBytes() + key.retainedBytes() <= cache.maxBytes() / MAX_SHARE_OF_CACHE;
        if (fits) {
            summaries.put(key, summary);
        }
        return fits;
    }

    Optional<Cardinality> cardinality(SummaryKey key) {
        return Optional.ofNullable(cardinalities.getIfPresent(key));
    }

    void putCardinality(SummaryKey key, Cardinality cardinality) {
        cardinalities.put(key, cardinality);
    }

    /** Those of the key's table. */
    List<Grouping> recentGroupings(SummaryKey key) {
        return recent(new TableKey(key)).groupings();
    }

    synchronized void noteUse(SummaryKey key) {
        TableKey table = new TableKey(key);
        groupings.put(table, recent(table).with(key.grouping()));
    }

    LoadClaims<SummaryKey> claims() {
        return claims;
    }

    private RecentGroupings recent(TableKey table) {
        return Objects.requireNonNullElse(groupings.getIfPresent(table), RecentGroupings.NONE);
    }
}
