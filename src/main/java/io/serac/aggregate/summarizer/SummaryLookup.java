package io.serac.aggregate.summarizer;

import io.serac.aggregate.summary.Summary;
import java.util.concurrent.CompletableFuture;

/** How a unit's summary can be had. */
public sealed interface SummaryLookup permits SummaryLookup.Cached, SummaryLookup.Pending, UnitReading {
    record Cached(Summary summary) implements SummaryLookup {}

    /** Another split is making it. Ask again once that is done, or read the unit without waiting. */
    record Pending(CompletableFuture<?> done) implements SummaryLookup {}
}
