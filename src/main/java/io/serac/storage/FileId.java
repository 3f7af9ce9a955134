package io.serac.storage;

import static java.util.Objects.requireNonNull;

import io.serac.cache.Retained;

/**
 * The identity under which anything derived from an immutable file is cached.
 *
 * @param scope who may share the entry: one catalog, and in it those who have one {@link StorageIdentity}
 * @param tableUuid tells apart tables that were dropped and created again at one path
 * @param location the whole real location, bucket included
 */
public record FileId(String scope, String tableUuid, String location, long size) implements Retained {
    public FileId {
        requireNonNull(scope, "scope is null");
        requireNonNull(tableUuid, "tableUuid is null");
        requireNonNull(location, "location is null");
    }

    /** The scope and the UUID are shared between the ids of a table, so only the location counts. */
    @Override
    public long retainedBytes() {
        return 80L + location.length();
    }

    @Override
    public String toString() {
        return location;
    }
}
