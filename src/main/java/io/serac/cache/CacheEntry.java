package io.serac.cache;

import org.jspecify.annotations.Nullable;

/** A value in the cache. Equal only to itself. The {@link EvictionPolicy} owns the fields that change. */
final class CacheEntry {
    final Key key;
    final Retained value;
    final long bytes;

    Worth worth = Worth.DERIVED;
    boolean isQueued;
    /** On the policy's clock, which counts requests. */
    long lastUse;

    long lastUseNanos;

    /** @param hash computed once, so that no large key is hashed while the cache is locked */
    record Key(CacheRegion<?, ?> region, Object key, int hash) {
        Key(CacheRegion<?, ?> region, Object key) {
            this(region, key, 31 * key.hashCode() + region.name().hashCode());
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key that && hash == that.hash && region.equals(that.region) && key.equals(that.key);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    CacheEntry(Key key, Retained value, long bytes) {
        this.key = key;
        this.value = value;
        this.bytes = bytes;
    }
}
