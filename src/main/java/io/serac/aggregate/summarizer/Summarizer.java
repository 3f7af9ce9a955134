package io.serac.aggregate.summarizer;

import com.google.common.collect.Sets;
import io.serac.aggregate.state.Measure;
import io.serac.aggregate.summarizer.SummaryCache.Cardinality;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.expression.Expressions;
import io.serac.metrics.Counter;
import io.serac.plan.ScanUnit;
import io.serac.scan.TableScanner;
import io.serac.type.HiddenColumn;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives the summaries of a scan's units in one layout. Each measure comes from the first of these that has it: the cached
 * summary with the same keys and filter, a finer cached summary, the file. For one thread at a time.
 */
public final class Summarizer {
    // Rolling up a summary of this many groups costs enough to keep the result, if that is much smaller.
    private static final int COSTLY_GROUPS = 1024;
    private static final int MIN_REDUCTION = 4;

    private final SummaryLayout layout;
    private final TableScanner scanner;
    private final SummarizerOptions options;
    private final @Nullable SummaryCache cache;
    private final ReadContext context;
    private final Map<BitSet, WantedGrouping> groupings = new HashMap<>();
    private final Set<Grouping> noted = new HashSet<>();

    public Summarizer(
            SummaryLayout layout, TableScanner scanner, SummarizerOptions options, Optional<SummaryCache> cache) {
        this.layout = CachedSummary.intern(layout);
        this.scanner = scanner;
        this.options = options;
        Set<Integer> fieldIds =
                scanner.joins().fieldsToRead(Sets.union(layout.fieldIds(), Expressions.fieldIds(scanner.filter())));
        // Of all that is known of a file, only its time of modification can change.
        this.cache = fieldIds.contains(HiddenColumn.FILE_MODIFIED_TIME.fieldId()) ? null : cache.orElse(null);
        context = ReadContext.of(scanner, options.reading(), fieldIds);
    }

    /** If the result is a {@link UnitReading}, other queries wait for it, so it must be closed. */
    public SummaryLookup summarize(ScanUnit unit) {
        return cache == null ? read(unit) : new UnitLookup(cache, unit).find();
    }

    /** Reads the unit, and leaves the cache alone. */
    public UnitReading read(ScanUnit unit) {
        return new UnitReading(
                scanner, options, List.of(new ReadAttempt(unit, layout, UnaryOperator.identity())), () -> {});
    }

    /** Gathers one unit's measures. */
    private final class UnitLookup {
        private final SummaryCache summaries;
        private final ScanUnit unit;
        private final WantedGrouping wanted;
        private final SummaryKey key;
        private Optional<CachedSummary> found = Optional.empty();

        UnitLookup(SummaryCache summaries, ScanUnit unit) {
            this.summaries = summaries;
            this.unit = unit;
            wanted = groupings.computeIfAbsent(
                    unit.residual(),
                    residual -> new WantedGrouping(
                            layout.keys(),
                            residual.stream().mapToObj(scanner.filter()::get).toList(),
                            context,
                            scanner));
            key = SummaryKey.of(scanner.storage(), unit, wanted.grouping());
        }

        SummaryLookup find() {
            found = summaries
                    .get(key)
                    .filter(cached -> options.sharing() || cached.inRowOrder())
                    .map(cached -> use(key, cached));
            if (isComplete() || !options.sharing()) {
                return isComplete() ? cached() : claim(key, exactAttempts());
            }
            wanted.compareWith(() -> summaries.recentGroupings(key));
            for (RollUp rollUp : wanted.rollUps()) {
                if (addFrom(rollUp)) {
                    return cached();
                }
            }
            Optional<RollUp> finer = new FilterKeys(scanner, summaries, options)
                    .finerGrouping(key, unit, wanted.changingFilters())
                    .flatMap(wanted::rollUpFrom);
            if (finer.isEmpty()) {
                return claim(key, exactAttempts());
            }
            if (addFrom(finer.get())) {
                return cached();
            }
            List<ReadAttempt> attempts = new ArrayList<>(List.of(finerAttempt(finer.get())));
            attempts.addAll(exactAttempts());
            return claim(key.with(finer.get().source()), attempts);
        }

        /** @return whether nothing is missing any more */
        private boolean addFrom(RollUp rollUp) {
            SummaryKey finerKey = key.with(rollUp.source());
            CachedSummary finer =
                    summaries.probe(finerKey).filter(rollUp::appliesTo).orElse(null);
            if (finer == null) {
                return false;
            }
            List<Measure> measures = missing().stream()
                    .filter(finer.layout().measures()::contains)
                    .toList();
            if (measures.isEmpty() && !layout.measures().isEmpty()) {
                return false;
            }
            CachedSummary rolledUp = verified(key, rollUp.apply(use(finerKey, finer), measures));
            scanner.counters().increment(Counter.SUMMARIES_ROLLED_UP);
            CachedSummary all = add(rolledUp);
            if (finer.summary().size()
                    >= Math.max(COSTLY_GROUPS, MIN_REDUCTION * all.summary().size())) {
                store(key, all);
            }
            return isComplete();
        }

        private ReadAttempt finerAttempt(RollUp rollUp) {
            Grouping finer = rollUp.source();
            SummaryKey finerKey = key.with(finer);
            BitSet residual = new BitSet();
            unit.residual().stream()
                    .filter(conjunct -> finer.filter().contains(scanner.filter().get(conjunct)))
                    .forEach(residual::set);
            SummaryLayout toRead = CachedSummary.intern(new SummaryLayout(List.copyOf(finer.keys()), missing()));
            return new ReadAttempt(
                    new ScanUnit(unit.file(), unit.start(), unit.length(), residual),
                    toRead,
                    Optional.of(new ReadAttempt.Speculation(
                            FilterKeys.maxGroups(unit), () -> summaries.putCardinality(finerKey, Cardinality.MANY))),
                    read -> {
                        CachedSummary fresh = new CachedSummary(toRead, read, true);
                        store(
                                finerKey,
                                summaries.probe(finerKey).map(fresh::plus).orElse(fresh));
                        return add(rollUp.apply(fresh, toRead.measures())).as(layout);
                    });
        }

        /** Reads the missing measures or, should their groups not fit in memory, all of them. */
        private List<ReadAttempt> exactAttempts() {
            return Stream.of(CachedSummary.intern(layout.withMeasures(missing())), layout)
                    .distinct()
                    .map(toRead -> new ReadAttempt(unit, toRead, read -> {
                        CachedSummary all = add(new CachedSummary(toRead, read, true));
                        store(key, all);
                        return all.as(layout);
                    }))
                    .toList();
        }

        private SummaryLookup claim(SummaryKey claimed, List<ReadAttempt> attempts) {
            Optional<CompletableFuture<?>> other = summaries.claims().claim(claimed);
            return other.isPresent()
                    ? new SummaryLookup.Pending(other.get())
                    : new UnitReading(
                            scanner, options, attempts, () -> summaries.claims().release(claimed));
        }

        private SummaryLookup cached() {
            return new SummaryLookup.Cached(found.orElseThrow().as(layout));
        }

        private boolean isComplete() {
            return found.isPresent() && missing().isEmpty();
        }

        private List<Measure> missing() {
            return found.map(cached -> cached.missing(layout.measures())).orElse(layout.measures());
        }

        private CachedSummary add(CachedSummary measures) {
            found = Optional.of(found.map(measures::plus).orElse(measures));
            return found.get();
        }

        private void store(SummaryKey stored, CachedSummary summary) {
            if (summaries.put(stored, summary.trimmedTo(layout.measures()))) {
                noteUse(stored);
            } else {
                scanner.counters().increment(Counter.SUMMARIES_TOO_LARGE);
            }
        }

        private CachedSummary use(SummaryKey used, CachedSummary summary) {
            noteUse(used);
            return verified(used, summary);
        }

        private void noteUse(SummaryKey used) {
            if (noted.add(used.grouping())) {
                summaries.noteUse(used);
            }
        }

        private CachedSummary verified(SummaryKey checked, CachedSummary summary) {
            if (options.verifying()) {
                SummaryVerifier.verify(
                        scanner,
                        unit,
                        wanted.inQueryOrder(checked.grouping().filter()),
                        summary.only(layout.measures()));
            }
            return summary;
        }
    }
}
