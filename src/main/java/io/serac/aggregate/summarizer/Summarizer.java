package io.serac.aggregate.summarizer;

import com.google.common.collect.Sets;
import io.serac.aggregate.state.Measure;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.expression.Expressions;
import io.serac.plan.ScanUnit;
import io.serac.scan.TableScanner;
import io.serac.type.HiddenColumn;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gives the summaries of a scan's units in one layout. For one thread at a time. */
public final class Summarizer {
    private final SummaryLayout layout;
    private final TableScanner scanner;
    private final SummarizerOptions options;
    private final Optional<SummaryCache> cache;
    private final ReadContext context;
    private final Map<BitSet, Grouping> groupings = new HashMap<>();

    public Summarizer(
            SummaryLayout layout, TableScanner scanner, SummarizerOptions options, Optional<SummaryCache> cache) {
        this.layout = CachedSummary.intern(layout);
        this.scanner = scanner;
        this.options = options;
        Set<Integer> fieldIds = Sets.union(layout.fieldIds(), Expressions.fieldIds(scanner.filter()));
        // Of all that is known of a file, only its time of modification can change.
        this.cache = cache.filter(_ -> !fieldIds.contains(HiddenColumn.FILE_MODIFIED_TIME.fieldId()));
        context = ReadContext.of(scanner, options.reading(), fieldIds);
    }

    /** If the result is a {@link UnitReading}, other queries wait for it, so it must be closed. */
    public SummaryLookup summarize(ScanUnit unit) {
        if (cache.isEmpty()) {
            return read(unit);
        }
        SummaryKey key = SummaryKey.of(scanner.storage(), unit, groupingOf(unit));
        Optional<CachedSummary> known = Optional.ofNullable(cache.get().get(key));
        List<Measure> missing =
                known.map(cached -> cached.missing(layout.measures())).orElse(layout.measures());
        if (known.isPresent() && missing.isEmpty()) {
            return new SummaryLookup.Cached(known.get().as(layout));
        }
        CacheFill fill = new CacheFill(cache.get(), key, layout.withMeasures(missing), known, layout);
        return cache.get()
                .claim(key)
                .<SummaryLookup>map(SummaryLookup.Pending::new)
                .orElseGet(() -> new UnitReading(scanner, unit, layout, options, fill));
    }

    /** Reads the unit, and leaves the cache alone. */
    public UnitReading read(ScanUnit unit) {
        return new UnitReading(scanner, unit, layout, options, null);
    }

    private Grouping groupingOf(ScanUnit unit) {
        return groupings.computeIfAbsent(
                unit.residual(),
                residual -> Grouping.of(
                        layout.keys(),
                        residual.stream().mapToObj(scanner.filter()::get).toList(),
                        context));
    }
}
