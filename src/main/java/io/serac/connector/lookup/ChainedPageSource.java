package io.serac.connector.lookup;

import io.serac.connector.aggregate.AggregatePageSource;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.metrics.Metrics;
import java.io.IOException;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Has a scan's look-ups built, and only then opens the split's own source. The two share their counters. */
final class ChainedPageSource implements ConnectorPageSource {
    private final AggregatePageSource lookups;
    private @Nullable Supplier<ConnectorPageSource> unopened;
    private ConnectorPageSource current;

    ChainedPageSource(AggregatePageSource lookups, Supplier<ConnectorPageSource> rows) {
        this.lookups = lookups;
        unopened = rows;
        current = lookups;
    }

    @Override
    public @Nullable SourcePage getNextSourcePage() {
        SourcePage page = current.getNextSourcePage();
        if (unopened != null && lookups.isFinished()) {
            lookups.close();
            current = unopened.get();
            unopened = null;
        }
        return page;
    }

    @Override
    public CompletableFuture<?> isBlocked() {
        return current.isBlocked();
    }

    @Override
    public boolean isFinished() {
        return unopened == null && current.isFinished();
    }

    @Override
    public long getCompletedBytes() {
        return current.getCompletedBytes();
    }

    @Override
    public OptionalLong getCompletedPositions() {
        // The count must never fall, and a plain scan leaves it to the engine, which starts at zero.
        return unopened == null ? current.getCompletedPositions() : OptionalLong.empty();
    }

    @Override
    public long getReadTimeNanos() {
        return current.getReadTimeNanos();
    }

    @Override
    public Metrics getMetrics() {
        return current.getMetrics();
    }

    @Override
    public void close() throws IOException {
        unopened = null;
        current.close();
    }
}
