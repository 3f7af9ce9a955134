package io.serac.connector.partial;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.serac.connector.session.SessionSettings;
import io.serac.connector.session.Shortcut;
import io.serac.metrics.Counters;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metrics;
import io.trino.spi.predicate.TupleDomain;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Plans all splits at the first request, by when the engine has waited for the runtime filters. */
final class PartialSplitSource implements ConnectorSplitSource {
    private final ConnectorSession session;
    private final Function<TupleDomain<ColumnHandle>, List<ConnectorSplit>> planner;
    private final Executor executor;
    private final Counters counters;

    @GuardedBy("this")
    private @Nullable Iterator<ConnectorSplit> remaining;

    private volatile boolean finished;

    /** @param planner makes the splits, given the runtime filter */
    PartialSplitSource(
            ConnectorSession session,
            Function<TupleDomain<ColumnHandle>, List<ConnectorSplit>> planner,
            Executor executor,
            Counters counters) {
        this.session = session;
        this.planner = planner;
        this.executor = executor;
        this.counters = counters;
    }

    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot dynamicFilter) {
        return CompletableFuture.supplyAsync(() -> nextBatch(maxSize, dynamicFilter.currentPredicate()), executor);
    }

    private synchronized List<ConnectorSplit> nextBatch(int maxSize, TupleDomain<ColumnHandle> runtimeFilter) {
        if (remaining == null) {
            remaining = planner.apply(Shortcut.RUNTIME_FILTER.isOn(session) ? runtimeFilter : TupleDomain.all())
                    .iterator();
        }
        List<ConnectorSplit> batch = new ArrayList<>();
        while (batch.size() < maxSize && remaining.hasNext()) {
            batch.add(remaining.next());
        }
        finished = !remaining.hasNext();
        return batch;
    }

    @Override
    public long getRequestedDynamicFilterWaitTimeoutMillis() {
        return Shortcut.RUNTIME_FILTER.isOn(session)
                ? SessionSettings.dynamicFilteringWaitTimeout(session).toMillis()
                : 0;
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    public Metrics getMetrics() {
        return counters.toPlanningMetrics();
    }

    @Override
    public void close() {}
}
