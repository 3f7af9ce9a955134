package io.serac.aggregate.planning;

import static java.util.Objects.requireNonNull;

import io.serac.aggregate.state.CountingMeasure;
import io.serac.aggregate.state.ExpressionBounds;
import io.serac.aggregate.state.ExtremeMeasure;
import io.serac.aggregate.state.Measure;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.plan.PlannedRows;
import io.serac.type.ValueRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Computes what a file, or a whole manifest, adds to an aggregation, where its metadata is enough for that. */
final class MetadataAnswers {
    private final List<Measure> measures;
    private final boolean answerable;
    private final ConstantKeys keys;
    private final Map<Integer, Function<PlannedRows, OptionalLong>> counters = new HashMap<>();
    private final Map<Integer, ExtremeCandidates> contenders = new LinkedHashMap<>();

    MetadataAnswers(SummaryLayout layout) {
        measures = layout.measures();
        keys = new ConstantKeys(layout.keys());
        answerable = measures.stream()
                .allMatch(measure -> measure instanceof CountingMeasure || measure instanceof ExtremeMeasure);
        for (int index = 0; answerable && index < measures.size(); index++) {
            if (measures.get(index) instanceof ExtremeMeasure extreme) {
                contenders.put(index, new ExtremeCandidates(extreme));
            } else if (measures.get(index) instanceof CountingMeasure count) {
                counters.put(index, count.newMetadataCounter());
            }
        }
    }

    /** Whether the answer for one file depends on the others, which must then all be {@linkplain #observe observed} first. */
    boolean comparesFiles() {
        return !contenders.isEmpty();
    }

    /** One for each extreme, in the order of the measures. */
    List<ExtremeCandidates> contenders() {
        return List.copyOf(contenders.values());
    }

    void observe(PlannedRows file) {
        keys.of(file).ifPresent(group -> contenders.values().forEach(extreme -> extreme.observe(group, file)));
    }

    /** Whether the file changes nothing, whichever of its rows match: all measures are extremes that others beat. */
    boolean isIrrelevant(PlannedRows file) {
        return comparesFiles()
                && contenders.size() == measures.size()
                && keys.of(file)
                        .filter(group ->
                                contenders.values().stream().allMatch(extreme -> extreme.isBeaten(group, file)))
                        .isPresent();
    }

    /** What all the rows add or, if some may be deleted, what any one of them adds. */
    Optional<KnownRows.Row> answer(PlannedRows rows) {
        if (!answerable || !rows.residual().isEmpty()) {
            return Optional.empty();
        }
        List<@Nullable Object> group = keys.of(rows).orElse(null);
        if (group == null) {
            return Optional.empty();
        }
        List<@Nullable Object> values = new ArrayList<>(group.size() + measures.size());
        values.addAll(group);
        long[] counts = new long[measures.size()];
        for (int index = 0; index < counts.length; index++) {
            ExtremeCandidates extreme = contenders.get(index);
            if (extreme == null) {
                OptionalLong count = count(index, rows);
                if (count.isEmpty()) {
                    return Optional.empty();
                }
                counts[index] = count.getAsLong();
                values.add(null);
            } else if (extreme.isBeaten(group, rows)) {
                values.add(null);
            } else {
                ValueRange range = extreme.range(rows);
                if (!ExpressionBounds.isConstant(range)) {
                    return Optional.empty();
                }
                values.add(range.mayBeNonNull() ? range.low() : null);
            }
        }
        return Optional.of(new KnownRows.Row(values, counts));
    }

    private OptionalLong count(int index, PlannedRows rows) {
        OptionalLong count = requireNonNull(counters.get(index)).apply(rows);
        if (!rows.hasDeletes() || count.isEmpty() || count.getAsLong() == 0) {
            return count;
        }
        return count.getAsLong() == rows.recordCount() ? OptionalLong.of(1) : OptionalLong.empty();
    }
}
