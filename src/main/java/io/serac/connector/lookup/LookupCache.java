package io.serac.connector.lookup;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.inject.Inject;
import io.serac.aggregate.lookup.LookupTable;
import io.serac.cache.CacheRegion;
import io.serac.cache.LoadClaims;
import io.serac.cache.NodeCache;
import io.serac.connector.handle.DimensionScan;
import io.serac.connector.handle.Lookup;
import io.serac.connector.handle.TableVersion;
import io.serac.connector.session.SessionSettings;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.format.ReadOptions;
import io.serac.plan.LookupKind;
import io.serac.plan.ScanSpec;
import io.serac.storage.FileId;
import io.serac.storage.TableStorage;
import io.serac.type.HiddenColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The node's look-up tables, and those being built. */
final class LookupCache {
    // One table must not push out much else.
    private static final int MAX_SHARE_OF_CACHE = 4;

    private final NodeCache cache;
    private final CacheRegion<Key, LookupTable> tables;
    private final LoadClaims<Key> claims = new LoadClaims<>();

    /**
     * Everything that a table depends on.
     *
     * @param storage says whose rights read it
     * @param units a hash of the files, their deletes and what the filter leaves to test in each
     */
    record Key(
            FileId storage,
            TableVersion version,
            ScanSpec spec,
            LookupKind kind,
            int keyCount,
            List<Expression> columns,
            HashCode units,
            List<List<Expression>> nestedKeys,
            List<Key> nested,
            ReadOptions options) {}

    @Inject
    LookupCache(NodeCache cache) {
        this.cache = cache;
        tables = cache.region("lookups");
    }

    /** Empty if the table must not be cached, since it reads the one thing of a file that can change. */
    static Optional<Key> keyOf(Lookup lookup, DimensionAccess access) {
        DimensionScan dimension = lookup.dimension();
        List<Key> nested = dimension.lookups().stream()
                .flatMap(inner -> keyOf(inner, access).stream())
                .toList();
        List<Expression> used = new ArrayList<>(dimension.spec().filter());
        used.addAll(dimension.columns());
        dimension.spec().aggregation().ifPresent(aggregation -> used.addAll(aggregation.inputs()));
        if (nested.size() < dimension.lookups().size()
                || Expressions.fieldIds(used).contains(HiddenColumn.FILE_MODIFIED_TIME.fieldId())) {
            return Optional.empty();
        }
        Hasher units = Hashing.sha256().newHasher();
        dimension.plans().forEach(plan -> units.putBytes(plan.units()));
        return Optional.of(new Key(
                access.storage(dimension.version())
                        .id(dimension.version().name().toString(), TableStorage.UNKNOWN_SIZE),
                dimension.version(),
                dimension.spec(),
                lookup.kind(),
                lookup.keys().size(),
                dimension.columns(),
                units.hash(),
                dimension.lookups().stream().map(Lookup::keys).toList(),
                nested,
                SessionSettings.readOptions(access.session()).withoutDataCache()));
    }

    Optional<LookupTable> get(Key key) {
        return Optional.ofNullable(tables.getIfPresent(key));
    }

    /** @return whether the cache holds the table now, and so accounts for it */
    boolean put(Key key, LookupTable table) {
        if (table.retainedBytes() <= cache.maxBytes() / MAX_SHARE_OF_CACHE) {
            tables.put(key, table);
        }
        return tables.contains(key);
    }

    LoadClaims<Key> claims() {
        return claims;
    }
}
