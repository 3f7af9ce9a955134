package io.serac.aggregate.summarizer;

import io.serac.aggregate.summarizer.SummaryCache.Cardinality;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.expression.Expression;
import io.serac.plan.ScanUnit;
import io.serac.scan.TableScanner;
import io.trino.spi.TrinoException;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides for each unit which changing filters become keys of its summary. A column with few values in one file may have
 * many in the next, so the unit itself is asked, and its answer is cached. For one thread.
 */
final class FilterKeys {
    // However small the unit, this many values are few.
    private static final int ALWAYS_FEW_VALUES = 64;
    private static final int MAX_VALUES = 4096;
    private static final int MIN_ROWS_PER_VALUE = 16;
    private static final int MIN_ROWS_PER_GROUP = 8;

    private final TableScanner scanner;
    private final SummaryCache cache;
    private final SummarizerOptions options;

    FilterKeys(TableScanner scanner, SummaryCache cache, SummarizerOptions options) {
        this.scanner = scanner;
        this.cache = cache;
        this.options = options;
    }

    /** The most groups that a summary with such keys may have. With more it saves too little over reading. */
    static long maxGroups(ScanUnit unit) {
        return Math.max(MAX_VALUES, rows(unit) / MIN_ROWS_PER_GROUP);
    }

    /** The wanted grouping with the subjects of some filters as keys, if its summary is likely to be used again. */
    Optional<Grouping> finerGrouping(SummaryKey wanted, ScanUnit unit, List<ChangingFilter> changing) {
        Grouping grouping = wanted.grouping();
        Set<Expression> keys = new LinkedHashSet<>(grouping.keys());
        Set<Expression> filter = new LinkedHashSet<>(grouping.filter());
        for (ChangingFilter candidate : changing) {
            if (hasFewValues(wanted, unit, candidate.subject())) {
                keys.add(candidate.subject());
                filter.remove(candidate.conjunct());
            } else if (candidate.isNew()) {
                return Optional.empty();
            }
        }
        return Optional.of(Grouping.of(keys, filter, grouping.context()))
                .filter(finer -> !finer.equals(grouping))
                .filter(finer -> cache.cardinality(wanted.with(finer)).orElse(Cardinality.FEW) == Cardinality.FEW);
    }

    private boolean hasFewValues(SummaryKey wanted, ScanUnit unit, Expression subject) {
        if (unit.file().recordCount() <= ALWAYS_FEW_VALUES) {
            return true;
        }
        SummaryKey key = wanted.with(
                Grouping.of(List.of(subject), List.of(), wanted.grouping().context()));
        Cardinality cardinality = cache.cardinality(key).orElse(null);
        if (cardinality == null) {
            cardinality = countValues(unit, subject);
            cache.putCardinality(key, cardinality);
        }
        return cardinality == Cardinality.FEW;
    }

    /** Reads the subject's columns alone, and stops as soon as the values are many. */
    private Cardinality countValues(ScanUnit unit, Expression subject) {
        long maxValues = Math.clamp(rows(unit) / MIN_ROWS_PER_VALUE, ALWAYS_FEW_VALUES, MAX_VALUES);
        ScanUnit unfiltered = new ScanUnit(unit.file(), unit.start(), unit.length(), new BitSet());
        try (UnitScan scan = new UnitScan(scanner, unfiltered, new SummaryLayout(List.of(subject), List.of()))) {
            while (scan.addBatch()) {
                if (scan.groupCount() > maxValues || scan.exceeds(options.maxBytes())) {
                    return Cardinality.MANY;
                }
            }
            return Cardinality.FEW;
        } catch (TrinoException _) {
            // The row at fault may be one that the query excludes. If not, reading the unit meets it again.
            return Cardinality.MANY;
        }
    }

    private static long rows(ScanUnit unit) {
        return (long) ((double) unit.file().recordCount()
                * unit.statedBytes()
                / Math.max(unit.file().size(), 1));
    }
}
