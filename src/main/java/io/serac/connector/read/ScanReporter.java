package io.serac.connector.read;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.google.inject.Inject;
import io.serac.connector.aggregate.Declines;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.history.PlannedScan;
import io.serac.connector.history.ScanHistory;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.serac.plan.FilePlanner;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metric;
import io.trino.spi.metrics.Metrics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Reports each scan, and why it uses no summaries, in its splits' metrics and in the {@link ScanHistory}. */
public final class ScanReporter {
    // A client can send any text as its source.
    private static final int MAX_SOURCE_LENGTH = 256;

    private final Declines declines;
    private final ScanHistory history;
    private final FilePlanner planner;

    @Inject
    ScanReporter(Declines declines, ScanHistory history, FilePlanner planner) {
        this.declines = declines;
        this.history = history;
        this.planner = planner;
    }

    ConnectorSplitSource report(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            SeracTableHandle table,
            Constraint engineFilter,
            ConnectorSplitSource splits) {
        boolean extensionRan = declines.extensionRan(session);
        List<SummaryMiss> misses = new MissExplainer(session, table, planner)
                .explain(declines.of(session, table), engineFilter, extensionRan);

        // Trino has no metric for text, so the sentence is part of a name.
        Map<String, Metric<?>> metrics = new HashMap<>();
        ExpressionQuoter withLiterals = new ExpressionQuoter(table, true);
        for (SummaryMiss miss : misses) {
            String name = miss.reason().metricName();
            metrics.put(name, new LongCount(1));
            metrics.put(name + ": " + sentences(List.of(miss), withLiterals, extensionRan), new LongCount(1));
        }

        ExpressionQuoter withoutLiterals = new ExpressionQuoter(table, false);
        Optional<PlannedScan.Reason> reason = misses.stream().findFirst().map(first -> {
            String detail = sentences(misses, withoutLiterals, extensionRan);
            return new PlannedScan.Reason(first.reason().historyName(), detail, withoutLiterals.quotedColumns());
        });
        Counters planning = history.addPlan(
                ScanHistory.scanId(transaction, session, table),
                new PlannedScan(
                        session.getQueryId(),
                        session.getStart(),
                        session.getUser(),
                        session.getSource().map(ScanReporter::shorten),
                        table.name(),
                        table.spec().aggregation().isPresent(),
                        reason));
        return new ReportingSplitSource(splits, new Metrics(metrics), planning);
    }

    private static String sentences(List<SummaryMiss> misses, ExpressionQuoter quoter, boolean extensionRan) {
        return Stream.concat(
                        misses.stream().map(miss -> miss.sentence().apply(quoter)),
                        extensionRan ? Stream.empty() : misses.getFirst().reason().extensionHint().stream())
                .distinct()
                .collect(joining(" "));
    }

    private static String shorten(String source) {
        return source.codePoints()
                .limit(MAX_SOURCE_LENGTH)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    /** Adds the reasons to a source's metrics, and copies its counters to the history whenever Trino reads them. */
    private static final class ReportingSplitSource implements ConnectorSplitSource {
        private final ConnectorSplitSource delegate;
        private final Metrics reasons;
        private final Counters history;

        @GuardedBy("this")
        private final Counters copied = new Counters();

        ReportingSplitSource(ConnectorSplitSource delegate, Metrics reasons, Counters history) {
            this.delegate = delegate;
            this.reasons = reasons;
            this.history = history;
        }

        @Override
        public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot dynamicFilter) {
            return delegate.getNextBatch(maxSize, dynamicFilter);
        }

        @Override
        public boolean isFinished() {
            return delegate.isFinished();
        }

        @Override
        public Optional<List<Object>> getTableExecuteSplitsInfo() {
            return delegate.getTableExecuteSplitsInfo();
        }

        @Override
        public long getRequestedDynamicFilterWaitTimeoutMillis() {
            return delegate.getRequestedDynamicFilterWaitTimeoutMillis();
        }

        @Override
        public synchronized Metrics getMetrics() {
            Metrics metrics = delegate.getMetrics();
            for (Counter counter : Counter.values()) {
                if (metrics.getMetrics().get(counter.planningMetricName()) instanceof LongCount count) {
                    long added = count.getTotal() - copied.get(counter);
                    copied.add(counter, added);
                    history.add(counter, added);
                }
            }
            return metrics.mergeWith(reasons);
        }

        @Override
        public void close() {
            delegate.close();
        }
    }
}
