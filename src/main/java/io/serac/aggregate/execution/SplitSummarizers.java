package io.serac.aggregate.execution;

import io.serac.aggregate.summarizer.Summarizer;
import io.serac.scan.TableScanner;
import java.util.List;

/**
 * What one split makes summaries with.
 *
 * @param byPart one for each part of the aggregation
 */
public record SplitSummarizers(TableScanner scanner, List<Summarizer> byPart) {
    public SplitSummarizers {
        byPart = List.copyOf(byPart);
    }
}
