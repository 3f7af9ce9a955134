package io.serac.connector.aggregate;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.google.inject.Inject;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.expression.Expression;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.Variable;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Carries what Serac did not take from the optimizer to the scan, since a declined offer cannot change the handle. A scan
 * is known by its table and its filter. Thread-safe.
 */
public final class Declines {
    private static final int MAX_OFFERS_PER_SCAN = 64;

    // A query's entry goes when the query ends. The limits are for one whose end is never reported.
    private final Cache<String, QueryOffers> queries = Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofHours(1))
            .maximumSize(10_000)
            .executor(Runnable::run)
            .build();

    /** Something that stayed with Trino. */
    public sealed interface DeclinedOffer {}

    public record DeclinedAggregation(
            DeclineReason reason,
            List<AggregateFunction> calls,
            List<SeracColumnHandle> keys,
            Map<String, ColumnHandle> variables)
            implements DeclinedOffer {}

    public record DeclinedProjection(ConnectorExpression expression, Map<String, ColumnHandle> variables)
            implements DeclinedOffer {}

    /** @param reason a clause that holds no literal and names no column */
    public record DeclinedByExtension(String reason) implements DeclinedOffer {}

    /** @param reason why a join is no look-up, as a clause that holds no literal and names no column */
    public record DeclinedJoin(String reason) implements DeclinedOffer {}

    private record ScanKey(SchemaTableName table, List<Expression> filter) {}

    private static final class QueryOffers {
        @GuardedBy("this")
        private final SetMultimap<ScanKey, DeclinedOffer> offers = LinkedHashMultimap.create();

        private volatile boolean extensionRan;

        synchronized void add(ScanKey scan, DeclinedOffer offer) {
            // A wide SELECT must not crowd out the reason for an aggregation.
            if (offers.get(scan).size() < MAX_OFFERS_PER_SCAN * (offer instanceof DeclinedProjection ? 1 : 2)) {
                offers.put(scan, offer);
            }
        }

        synchronized List<DeclinedOffer> get(ScanKey scan) {
            if (offers.containsKey(scan)) {
                return List.copyOf(offers.get(scan));
            }
            // The scan may have gained a conjunct after its last offer.
            return offers.entries().stream()
                    .filter(entry -> entry.getKey().table().equals(scan.table())
                            && scan.filter().containsAll(entry.getKey().filter()))
                    .map(Map.Entry::getValue)
                    .filter(offer -> !(offer instanceof DeclinedProjection))
                    .toList();
        }
    }

    @Inject
    Declines() {}

    void add(ConnectorSession session, SeracTableHandle table, DeclinedOffer offer) {
        query(session).add(new ScanKey(table.name(), table.spec().filter()), offer);
    }

    public void addProjections(
            ConnectorSession session,
            SeracTableHandle table,
            List<ConnectorExpression> projections,
            Map<String, ColumnHandle> variables) {
        projections.stream()
                .filter(projection -> !(projection instanceof Variable || projection instanceof Constant))
                .limit(MAX_OFFERS_PER_SCAN)
                .forEach(projection -> add(session, table, new DeclinedProjection(projection, variables)));
    }

    /** @param reason why the planner extension left the scan without groups: see {@link DeclinedByExtension} */
    public void addFromExtension(ConnectorSession session, SeracTableHandle table, String reason) {
        noteExtension(session);
        add(session, table, new DeclinedByExtension(reason));
    }

    public void addJoin(ConnectorSession session, SeracTableHandle table, String reason) {
        add(session, table, new DeclinedJoin(reason));
    }

    /** Notes that the planner extension has seen the query, and so names every scan below an aggregation that missed. */
    public void noteExtension(ConnectorSession session) {
        query(session).extensionRan = true;
    }

    public boolean extensionRan(ConnectorSession session) {
        QueryOffers query = queries.getIfPresent(session.getQueryId());
        return query != null && query.extensionRan;
    }

    public List<DeclinedOffer> of(ConnectorSession session, SeracTableHandle table) {
        QueryOffers query = queries.getIfPresent(session.getQueryId());
        return query == null
                ? List.of()
                : query.get(new ScanKey(table.name(), table.spec().filter()));
    }

    public void forget(ConnectorSession session) {
        queries.invalidate(session.getQueryId());
    }

    private QueryOffers query(ConnectorSession session) {
        return queries.get(session.getQueryId(), _ -> new QueryOffers());
    }
}
