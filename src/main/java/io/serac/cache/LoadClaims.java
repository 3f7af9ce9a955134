package io.serac.cache;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Says who is making which value. Unlike {@link CacheRegion#get}, it is for a load that takes many turns of a driver, so
 * that others get a future to wait for and block no thread. Thread-safe.
 */
public final class LoadClaims<K> {
    private final Map<K, CompletableFuture<@Nullable Void>> claims = new ConcurrentHashMap<>();

    /** What to wait for if someone else is making the value. Otherwise the caller is, and must {@link #release} it. */
    public Optional<CompletableFuture<?>> claim(K key) {
        return Optional.ofNullable(claims.putIfAbsent(key, new CompletableFuture<>()));
    }

    public void release(K key) {
        CompletableFuture<@Nullable Void> claim = claims.remove(key);
        if (claim != null) {
            claim.complete(null);
        }
    }
}
