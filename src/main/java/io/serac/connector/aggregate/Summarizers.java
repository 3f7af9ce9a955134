package io.serac.connector.aggregate;

import com.google.inject.Inject;
import io.serac.aggregate.state.Measure;
import io.serac.aggregate.summarizer.Summarizer;
import io.serac.aggregate.summarizer.SummarizerOptions;
import io.serac.aggregate.summarizer.SummaryCache;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.cache.NodeCache;
import io.serac.connector.session.SessionSettings;
import io.serac.connector.session.Shortcut;
import io.serac.scan.TableScanner;
import io.trino.spi.connector.ConnectorSession;
import java.util.Optional;

/** Makes the summarizers of a node's splits, which share its cache. */
public final class Summarizers {
    // Each thread has the groups of one unit, and they should not take much more together than the merged groups.
    private static final double UNIT_SHARE_OF_MEMORY = 0.3;

    private final SummaryCache cache;

    @Inject
    Summarizers(NodeCache cache) {
        this.cache = new SummaryCache(cache);
    }

    /** @param groupLimit how many groups are enough */
    public Summarizer create(ConnectorSession session, SummaryLayout layout, TableScanner scanner, long groupLimit) {
        return create(session, layout, scanner, groupLimit, false);
    }

    /** @param repeatable whether every node must get the very same summaries, whatever it has cached */
    Summarizer create(
            ConnectorSession session, SummaryLayout layout, TableScanner scanner, long groupLimit, boolean repeatable) {
        SummarizerOptions options = new SummarizerOptions(
                SessionSettings.readOptions(session),
                (long) (AggregateSettings.maxMemory(session) * UNIT_SHARE_OF_MEMORY),
                groupLimit,
                Shortcut.SUMMARY_SHARING.isOn(session)
                        && !(repeatable && layout.measures().stream().anyMatch(Measure::dependsOnOrder)),
                AggregateSettings.verifiesSummaries(session));
        return new Summarizer(
                layout, scanner, options, Optional.of(cache).filter(_ -> Shortcut.AGGREGATE_CACHE.isOn(session)));
    }
}
