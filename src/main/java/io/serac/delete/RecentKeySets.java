package io.serac.delete;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The key sets that one task used for its latest data files. The next files usually need the same, and the cache may be
 * too small to keep them. Thread-safe.
 */
final class RecentKeySets {
    /** As many as may be probed at once, so that splits in different partitions do not displace each other's. */
    private static final int MAX_FILES = Runtime.getRuntime().availableProcessors();

    @GuardedBy("this")
    private final Deque<Map<EqualityDeletes.KeysId, Held>> files = new ArrayDeque<>();

    private volatile long uncachedBytes;

    /** @param cached whether the cache accounts for the set */
    record Held(KeySet set, boolean cached) {}

    synchronized @Nullable KeySet find(EqualityDeletes.KeysId id) {
        for (Map<EqualityDeletes.KeysId, Held> sets : files) {
            Held held = sets.get(id);
            if (held != null) {
                return held.set();
            }
        }
        return null;
    }

    /** Keeps the sets of one data file. */
    synchronized void keep(Map<EqualityDeletes.KeysId, Held> sets) {
        files.removeIf(other -> sets.keySet().containsAll(other.keySet()));
        files.addFirst(sets);
        if (files.size() > MAX_FILES) {
            files.removeLast();
        }
        Map<EqualityDeletes.KeysId, Held> distinct = new HashMap<>();
        files.reversed().forEach(distinct::putAll);
        uncachedBytes = distinct.values().stream()
                .mapToLong(held -> held.cached() ? 0 : held.set().retainedBytes())
                .sum();
    }

    long uncachedBytes() {
        return uncachedBytes;
    }
}
