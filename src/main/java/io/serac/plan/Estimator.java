package io.serac.plan;

import com.google.common.collect.FluentIterable;
import io.serac.cache.CacheRegion;
import io.serac.cache.NodeCache;
import io.serac.cache.Retained;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.InLookup;
import io.serac.manifest.TableSnapshot;
import io.serac.metrics.Counters;
import io.serac.storage.FileId;
import io.serac.storage.TableStorage;
import io.serac.type.HiddenColumn;
import io.serac.type.ValueRange;
import io.trino.spi.predicate.Domain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.Snapshot;

/** Estimates a filtered scan from cached manifests. Each file's bounds count, so they serve as a histogram. */
public final class Estimator {
    private static final int MAX_FILTERED_PARTS = 128;
    private static final int MAX_SUMMARIZED_PARTS = 2048;

    /** Statistics can be added to a snapshot, so the metadata file is part of the key. */
    private record Key(
            FileId metadata,
            Optional<Long> snapshotId,
            int schemaId,
            List<Expression> conjuncts,
            Set<Column> columns,
            PlanOptions options)
            implements Retained {
        @Override
        public long retainedBytes() {
            return 512
                    + Expressions.domain(conjuncts).values().stream()
                            .mapToLong(Domain::getRetainedSizeInBytes)
                            .sum();
        }
    }

    private final FilePlanner planner;
    private final CacheRegion<Key, Estimates> cache;

    public Estimator(FilePlanner planner, NodeCache cache) {
        this.planner = planner;
        this.cache = cache.region("estimates");
    }

    /** @param wanted the expressions that will be asked about */
    public Estimates estimate(
            TableSnapshot table, List<Expression> conjuncts, List<Expression> wanted, PlanOptions options) {
        String metadataFile = Objects.requireNonNullElse(
                table.metadata().metadataFileLocation(), table.metadata().location());
        Key key = new Key(
                table.storage().id(metadataFile, TableStorage.UNKNOWN_SIZE),
                table.snapshot().map(Snapshot::snapshotId),
                table.schema().schemaId(),
                // Deciding these takes a request for each file
                conjuncts.stream()
                        .filter(conjunct ->
                                !Expressions.fieldIds(conjunct).contains(HiddenColumn.FILE_MODIFIED_TIME.fieldId()))
                        .toList(),
                Set.copyOf(Expressions.columns(wanted)),
                options);
        return cache.get(key, () -> compute(table, key));
    }

    /**
     * Whether a sample of the files mostly have the same lowest value in the columns, as columns of few values do. Many
     * values that are clustered compress just as well, but give each file its own bounds.
     */
    public boolean filesRepeatBounds(TableSnapshot table, Set<Integer> fieldIds, PlanOptions options) {
        List<PlannedFile> files = FluentIterable.from(planner.plan(table, List.of(), options, new Counters()))
                .transformAndConcat(PlannedManifest::files)
                .limit(MAX_FILTERED_PARTS)
                .toList();
        return fieldIds.stream()
                .allMatch(fieldId -> files.stream()
                                .map(file -> file.ranges().of(fieldId).low())
                                .distinct()
                                .count()
                        <= Math.ceilDiv(files.size(), 2));
    }

    private Estimates compute(TableSnapshot table, Key key) {
        List<PlannedRows> parts = new ArrayList<>();
        for (PlannedManifest manifest : planner.plan(table, key.conjuncts(), key.options(), new Counters())) {
            if (manifest.residual().isEmpty()) {
                parts.add(manifest);
            } else {
                parts.addAll(manifest.files());
            }
        }
        Map<Integer, Double> distinctCounts = new HashMap<>(DistinctCounts.of(table));
        InLookup.allOf(key.conjuncts())
                .forEach(join ->
                        join.distinctValues().forEach((fieldId, count) -> distinctCounts.put(fieldId, (double) count)));
        List<PlannedRows> sample = sample(parts, MAX_SUMMARIZED_PARTS);
        Map<Column, ColumnSummary> summaries = new HashMap<>();
        Function<Column, ColumnSummary> summarize = column -> summaries.computeIfAbsent(
                column,
                _ -> ColumnSummary.of(
                        column, sample, distinctCounts.getOrDefault(column.fieldId(), Double.NaN), table));

        double rows = matchingRows(
                parts, key.conjuncts(), column -> summarize.apply(column).estimate());
        Map<Integer, Domain> domains = Expressions.domain(key.conjuncts());
        Map<Integer, ColumnEstimate> columns = new HashMap<>();
        Map<Integer, ValueRange> ranges = new HashMap<>();
        for (Column column : key.columns()) {
            ColumnSummary summary = summarize
                    .apply(column)
                    .within(domains.getOrDefault(column.fieldId(), Domain.all(column.type())), rows);
            columns.put(column.fieldId(), summary.estimate());
            ranges.put(column.fieldId(), summary.range());
        }
        return new Estimates(rows, columns, ranges);
    }

    private static double matchingRows(
            List<PlannedRows> parts, List<Expression> conjuncts, Function<Column, ColumnEstimate> overall) {
        List<PlannedRows> filtered =
                parts.stream().filter(part -> !part.residual().isEmpty()).toList();
        if (filtered.isEmpty()) {
            return rows(parts);
        }
        List<PlannedRows> sample = sample(filtered, MAX_FILTERED_PARTS);
        double kept = 0;
        for (PlannedRows part : sample) {
            Selectivity selectivity = new Selectivity(expression ->
                    Estimates.derive(expression, column -> inPart(column, overall.apply(column), part), part.ranges()));
            kept += part.recordCount()
                    * selectivity.ofAll(
                            part.residual().stream().mapToObj(conjuncts::get).toList());
        }
        return Math.max(rows(parts) - rows(filtered) * (1 - kept / rows(sample)), 1);
    }

    /** A file is taken to hold the share of all distinct values that its range spans. */
    private static ColumnEstimate inPart(Column column, ColumnEstimate overall, PlannedRows part) {
        ValueRange range = part.ranges().of(column.fieldId());
        double low = StatisticsScale.low(column.type(), range.low());
        double high = StatisticsScale.high(column.type(), range.high());
        double span = (high - low) / (overall.high() - overall.low());
        OptionalLong nulls = part.nullCount(column.fieldId());
        return new ColumnEstimate(
                nulls.isPresent() ? (double) nulls.getAsLong() / part.recordCount() : overall.nullFraction(),
                overall.distinctValues() * (span > 0 && span < 1 ? span : 1),
                low,
                high,
                overall.bytesPerRow());
    }

    private static double rows(List<PlannedRows> parts) {
        return parts.stream().mapToDouble(PlannedRows::recordCount).sum();
    }

    /** Evenly spaced, with both ends, where the extremes of a table that grows by time are. */
    private static List<PlannedRows> sample(List<PlannedRows> parts, int size) {
        if (parts.size() <= size) {
            return parts;
        }
        return IntStream.range(0, size)
                .mapToObj(i -> parts.get((int) ((parts.size() - 1L) * i / (size - 1))))
                .toList();
    }
}
