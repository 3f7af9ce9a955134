package io.serac.cache;

import com.google.common.base.Ticker;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** Everything that Serac keeps between queries on one node, under one byte budget. See {@link EvictionPolicy}. */
public final class NodeCache {
    /** The nodes and slots of two hash tables, the entry, its key and a small key inside that. */
    private static final int ENTRY_OVERHEAD_BYTES = 200;

    private final Map<String, CacheRegion<?, ?>> regions = new ConcurrentSkipListMap<>();

    /** Read without the lock, and changed only with it. */
    private final Map<CacheEntry.Key, CacheEntry> entries = new ConcurrentHashMap<>();

    @GuardedBy("this")
    private final EvictionPolicy policy;

    private volatile long maxBytes;

    public NodeCache(long maxBytes) {
        this(maxBytes, Ticker.systemTicker());
    }

    NodeCache(long maxBytes, Ticker ticker) {
        this.maxBytes = maxBytes;
        this.policy = new EvictionPolicy(maxBytes, ticker);
    }

    /**
     * The region of that name, for entries that are derived from files and spare reading them. It is made on first use.
     * All who use one name must use the same key and value types.
     */
    public <K, V extends Retained> CacheRegion<K, V> region(String name) {
        return region(name, RegionKind.DERIVED);
    }

    /** A region for decompressed copies of files' bytes, which give way to the entries of other regions. */
    public <K, V extends Retained> CacheRegion<K, V> dataRegion(String name) {
        return region(name, RegionKind.DATA);
    }

    /** A region for derived entries of which most are never used. Until it is asked for again, an entry ranks as data. */
    public <K, V extends Retained> CacheRegion<K, V> speculativeRegion(String name) {
        return region(name, RegionKind.SPECULATIVE);
    }

    @SuppressWarnings("unchecked")
    private <K, V extends Retained> CacheRegion<K, V> region(String name, RegionKind kind) {
        return (CacheRegion<K, V>) regions.computeIfAbsent(name, _ -> new CacheRegion<>(name, this, kind));
    }

    public long maxBytes() {
        return maxBytes;
    }

    public synchronized void resize(long newMaxBytes) {
        maxBytes = newMaxBytes;
        evict(policy.resize(newMaxBytes));
    }

    public synchronized void flush() {
        for (CacheEntry entry : entries.values()) {
            remove(entry.key);
        }
        policy.forgetRequests();
    }

    public List<CacheStatistics> statistics() {
        return regions.values().stream().map(CacheRegion::statistics).toList();
    }

    @Nullable
    Retained find(CacheRegion<?, ?> region, Object key) {
        CacheEntry entry = entries.get(new CacheEntry.Key(region, key));
        if (entry == null) {
            return null;
        }
        synchronized (this) {
            policy.recordHit(entry);
        }
        return entry.value;
    }

    boolean contains(CacheRegion<?, ?> region, Object key) {
        return entries.containsKey(new CacheEntry.Key(region, key));
    }

    boolean wouldKeep(CacheRegion<?, ?> region, Object key, long valueBytes) {
        CacheEntry.Key entryKey = new CacheEntry.Key(region, key);
        long bytes = entryBytes(key, valueBytes);
        synchronized (this) {
            return entries.containsKey(entryKey) || policy.wouldAdmit(entryKey, bytes);
        }
    }

    void store(CacheRegion<?, ?> region, Object key, Retained value) {
        CacheEntry entry =
                new CacheEntry(new CacheEntry.Key(region, key), value, entryBytes(key, value.retainedBytes()));
        synchronized (this) {
            CacheEntry replaced = entries.get(entry.key);
            if (replaced != null) {
                policy.remove(replaced);
                region.removed(replaced.bytes, false);
            }
            List<CacheEntry> victims = policy.admit(entry, replaced);
            if (victims == null) {
                entries.remove(entry.key);
            } else {
                evict(victims);
                entries.put(entry.key, entry);
                region.added(entry.bytes);
            }
        }
    }

    private static long entryBytes(Object key, long valueBytes) {
        return ENTRY_OVERHEAD_BYTES + (key instanceof Retained retained ? retained.retainedBytes() : 0) + valueBytes;
    }

    synchronized void remove(CacheEntry.Key key) {
        CacheEntry entry = entries.remove(key);
        if (entry != null) {
            policy.remove(entry);
            key.region().removed(entry.bytes, false);
        }
    }

    @GuardedBy("this")
    private void evict(List<CacheEntry> victims) {
        for (CacheEntry victim : victims) {
            entries.remove(victim.key);
            policy.evict(victim);
            victim.key.region().removed(victim.bytes, true);
        }
    }
}
