package io.serac.connector.partial;

import com.google.inject.Inject;
import io.serac.aggregate.planning.PlannedUnits;
import io.serac.aggregate.summary.AggregationLayout;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.connector.aggregate.AggregatePageSource;
import io.serac.connector.aggregate.AggregateSettings;
import io.serac.connector.aggregate.Summarizers;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.plan.Aggregation;
import io.serac.plan.ScanThreads;
import io.serac.scan.TableScanner;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import java.util.List;

/** Starts the splits of partially aggregated scans on a node. */
public final class PartialPageSources {
    /** A node's splits share the aggregation's memory, but with many cores each still gets enough to be of use. */
    private static final int MAX_SHARES_OF_MEMORY = 8;

    private final Summarizers summarizers;

    @Inject
    PartialPageSources(Summarizers summarizers) {
        this.summarizers = summarizers;
    }

    public ConnectorPageSource create(
            ConnectorSession session,
            PartialSplit split,
            Aggregation aggregation,
            List<SeracColumnHandle> columns,
            TableScanner scanner) {
        AggregationLayout layout = new AggregationLayout(aggregation);
        SummaryLayout summaries = layout.parts().getFirst();
        PartialGroups groups = new PartialGroups(
                layout,
                columns.stream().map(SeracColumnHandle::fieldId).toList(),
                AggregateSettings.maxMemory(session) / Math.min(ScanThreads.CORES, MAX_SHARES_OF_MEMORY),
                scanner.memory());
        return new AggregatePageSource(
                new PartialAggregation(
                        new PlannedUnits(summaries, split.plan().decode()),
                        summarizers.create(session, summaries, scanner, Long.MAX_VALUE),
                        groups,
                        scanner),
                scanner);
    }
}
