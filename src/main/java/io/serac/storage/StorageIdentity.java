package io.serac.storage;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.airlift.json.JsonCodec;
import io.trino.spi.security.ConnectorIdentity;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The rule for whose identity reads a file. This value is all that a file system learns of a query's user, and the scope
 * of cached data is derived from it, so users share cached data only if storage cannot tell them apart.
 */
final class StorageIdentity {
    private static final JsonCodec<List<Object>> JSON = JsonCodec.listJsonCodec(Object.class);

    /** The catalog's own identity, which reads for every user. */
    private static final StorageIdentity SHARED = new StorageIdentity("serac", Set.of(), Map.of());

    private final String user;
    private final Set<String> groups;
    private final Map<String, String> extraCredentials;
    private final HashCode fingerprint;

    private StorageIdentity(String user, Set<String> groups, Map<String, String> extraCredentials) {
        this.user = user;
        this.groups = ImmutableSortedSet.copyOf(groups);
        this.extraCredentials = ImmutableSortedMap.copyOf(extraCredentials);
        this.fingerprint =
                Hashing.sha256().hashBytes(JSON.toJsonBytes(List.of(user, this.groups, this.extraCredentials)));
    }

    static StorageIdentity of(ConnectorIdentity user, boolean rightsDifferByUser) {
        return rightsDifferByUser
                ? new StorageIdentity(user.getUser(), user.getGroups(), user.getExtraCredentials())
                : SHARED;
    }

    /** Trino's file systems take the credentials that a catalog vended from among the identity's extra credentials. */
    ConnectorIdentity forFileSystem(Map<String, String> vended) {
        Map<String, String> credentials = new HashMap<>(extraCredentials);
        credentials.putAll(vended);
        return ConnectorIdentity.forUser(user)
                .withGroups(groups)
                .withExtraCredentials(credentials)
                .build();
    }

    String fingerprint() {
        return fingerprint.toString();
    }

    /**
     * Storage never says that it has revoked a user's rights, so a user's scope changes once in each {@code userTtl}, and
     * what was cached under the last one is not found again. The moment differs between users, to spread the load.
     */
    String cacheScope(Duration userTtl, long nowMillis) {
        if (this == SHARED) {
            return "";
        }
        long period = userTtl.toMillis();
        return fingerprint + ":" + (nowMillis + Math.floorMod(fingerprint.asLong(), period)) / period;
    }
}
