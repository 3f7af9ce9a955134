package io.serac.cache;

import io.airlift.concurrent.MoreFutures;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One kind of entry in the {@link NodeCache}. A value is weighed once, when it is stored. */
public final class CacheRegion<K, V extends Retained> {
    private final String name;
    private final NodeCache cache;
    private final RegionKind kind;
    private final Map<K, CompletableFuture<Optional<V>>> loads = new ConcurrentHashMap<>();
    private final LongAdder entries = new LongAdder();
    private final LongAdder bytes = new LongAdder();
    private final LongAdder hits = new LongAdder();
    private final LongAdder misses = new LongAdder();
    private final LongAdder evictions = new LongAdder();

    CacheRegion(String name, NodeCache cache, RegionKind kind) {
        this.kind = kind;
        this.name = name;
        this.cache = cache;
    }

    /**
     * The cached value, or the loader's. Concurrent callers share one load. A load that fails stores nothing and fails
     * its own caller alone: the others try their loaders, since the cause may be that caller's cancellation or
     * credentials. A loader may use the cache, but not for its own key.
     */
    public V get(K key, Supplier<? extends V> loader) {
        while (true) {
            V value = find(key);
            if (value == null) {
                CompletableFuture<Optional<V>> ours = new CompletableFuture<>();
                CompletableFuture<Optional<V>> running = loads.putIfAbsent(key, ours);
                if (running == null) {
                    return load(key, loader, ours);
                }
                value = await(running).orElse(null);
            }
            if (value != null) {
                hits.increment();
                return value;
            }
        }
    }

    public @Nullable V getIfPresent(K key) {
        V value = find(key);
        (value == null ? misses : hits).increment();
        return value;
    }

    /** For a caller that calls {@link #get} next if there is no value, so that the miss is not counted twice. */
    public @Nullable V getIfCached(K key) {
        V value = find(key);
        hits.add(value == null ? 0 : 1);
        return value;
    }

    /** Counts as neither a hit nor a miss. */
    public boolean contains(K key) {
        return cache.contains(this, key);
    }

    /**
     * Like {@link #get}, but gives null and loads nothing if the cache would not keep a value of this size. The caller
     * then does without a copy that lasts.
     */
    public @Nullable V getIfWorthKeeping(K key, long expectedBytes, Supplier<? extends V> loader) {
        V value = getIfCached(key);
        if (value != null) {
            return value;
        }
        if (loads.containsKey(key) || wouldKeep(key, expectedBytes)) {
            return get(key, loader);
        }
        misses.increment();
        return null;
    }

    /** Whether to make a value whose only use is to be cached. Asking again and again earns the key its place. */
    public boolean wouldKeep(K key, long expectedBytes) {
        return cache.wouldKeep(this, key, expectedBytes);
    }

    /** Offers a complete value, which a full cache may refuse. Storing it again weighs it again. */
    public void put(K key, V value) {
        cache.store(this, key, value);
    }

    public void invalidate(K key) {
        cache.remove(new CacheEntry.Key(this, key));
    }

    private V load(K key, Supplier<? extends V> loader, CompletableFuture<Optional<V>> outcome) {
        V value = null;
        try {
            // Another load may have ended between the look-up and our claim.
            value = getIfPresent(key);
            if (value == null) {
                value = loader.get();
                put(key, value);
            }
            return value;
        } finally {
            loads.remove(key, outcome);
            outcome.complete(Optional.ofNullable(value));
        }
    }

    private Optional<V> await(CompletableFuture<Optional<V>> load) {
        return MoreFutures.getFutureValue(load);
    }

    @SuppressWarnings("unchecked")
    private @Nullable V find(K key) {
        return (V) cache.find(this, key);
    }

    String name() {
        return name;
    }

    RegionKind kind() {
        return kind;
    }

    void added(long entryBytes) {
        entries.increment();
        bytes.add(entryBytes);
    }

    void removed(long entryBytes, boolean evicted) {
        entries.decrement();
        bytes.add(-entryBytes);
        if (evicted) {
            evictions.increment();
        }
    }

    CacheStatistics statistics() {
        return new CacheStatistics(name, entries.sum(), bytes.sum(), hits.sum(), misses.sum(), evictions.sum());
    }
}
