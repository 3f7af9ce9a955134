package io.serac.connector.plan;

import com.google.common.util.concurrent.Futures;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.airlift.concurrent.MoreFutures;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.session.SessionSettings;
import io.serac.connector.session.Shortcut;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.metrics.Counters;
import io.serac.plan.Pruner;
import io.serac.plan.ScanPlan;
import io.serac.plan.ScanUnits;
import io.serac.plan.UnitPack;
import io.trino.spi.SplitWeight;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metrics;
import io.trino.spi.predicate.TupleDomain;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Hands out a scan's splits as planning finds them. Planning runs off the scheduler's thread, since it may read. */
final class ScanSplitSource implements ConnectorSplitSource {
    private static final double STANDARD_SPLIT_COST = 128 << 20;

    private final SeracTableHandle table;
    private final ConnectorSession session;

    @GuardedBy("this")
    private final ScanPlan plan;

    private final Executor executor;
    private final Counters counters;

    @GuardedBy("this")
    private final Queue<UnitPack> ready = new ArrayDeque<>();

    @GuardedBy("this")
    private TupleDomain<ColumnHandle> runtimeDomains = TupleDomain.all();

    @GuardedBy("this")
    private Pruner runtimeFilter;

    private volatile boolean finished;
    private volatile boolean closed;

    ScanSplitSource(
            SeracTableHandle table, ConnectorSession session, ScanPlan plan, Executor executor, Counters counters) {
        this.table = table;
        this.session = session;
        this.plan = plan;
        this.executor = executor;
        this.counters = counters;
        this.runtimeFilter = pruner(List.of());
    }

    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot dynamicFilter) {
        // With supplyAsync, an error would reach the user inside a CompletionException
        return MoreFutures.toCompletableFuture(
                Futures.submit(() -> nextBatch(maxSize, dynamicFilter.currentPredicate()), executor));
    }

    private synchronized List<ConnectorSplit> nextBatch(int maxSize, TupleDomain<ColumnHandle> domains) {
        if (usesRuntimeFilter() && !domains.equals(runtimeDomains)) {
            if (domains.isNone()) {
                finished = true;
                return List.of();
            }
            runtimeDomains = domains;
            runtimeFilter = pruner(domains.getDomains().orElseThrow().entrySet().stream()
                    .flatMap(entry ->
                            Expressions.inDomain(((SeracColumnHandle) entry.getKey()).expression(), entry.getValue())
                                    .stream())
                    .toList());
        }
        while (ready.isEmpty() && !plan.isFinished() && !closed) {
            ready.addAll(plan.nextRound(runtimeFilter));
        }
        List<ConnectorSplit> splits = new ArrayList<>();
        while (splits.size() < maxSize && !ready.isEmpty()) {
            splits.add(toSplit(ready.remove()));
        }
        finished = ready.isEmpty() && plan.isFinished();
        return splits;
    }

    private boolean usesRuntimeFilter() {
        return Shortcut.RUNTIME_FILTER.isOn(session) && table.spec().rewrite().isEmpty();
    }

    private Pruner pruner(List<Expression> conjuncts) {
        return new Pruner(table.snapshot(), conjuncts, SessionSettings.planOptions(session));
    }

    private ScanSplit toSplit(UnitPack pack) {
        double weight = Math.clamp(pack.cost() / STANDARD_SPLIT_COST, SessionSettings.minimumSplitWeight(session), 1);
        return new ScanSplit(
                ScanUnits.encode(pack.units()),
                SplitWeight.fromProportion(weight),
                pack.affinityGroup().stream()
                        .mapToObj(affinityGroup -> table.snapshot().metadata().location() + "#" + affinityGroup)
                        .findFirst(),
                PartitionHasher.hashOfBuckets(pack.buckets()));
    }

    @Override
    public long getRequestedDynamicFilterWaitTimeoutMillis() {
        return usesRuntimeFilter()
                ? SessionSettings.dynamicFilteringWaitTimeout(session).toMillis()
                : 0;
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    public synchronized Optional<List<Object>> getTableExecuteSplitsInfo() {
        return table.spec().rewrite().map(_ -> List.copyOf(plan.rewrittenFiles()));
    }

    @Override
    public Metrics getMetrics() {
        return counters.toPlanningMetrics();
    }

    @Override
    public void close() {
        closed = true;
    }
}
