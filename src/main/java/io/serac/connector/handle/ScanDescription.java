package io.serac.connector.handle;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import io.serac.expression.InLookup;
import io.serac.plan.ScanSpec;
import io.serac.type.HiddenColumn;
import java.util.List;

/** A scan as EXPLAIN shows it. */
record ScanDescription(TableVersion version, ScanSpec spec, List<Lookup> lookups) {
    ScanDescription(DimensionScan dimension) {
        this(dimension.version(), dimension.spec(), dimension.lookups());
    }

    String columnName(int fieldId) {
        if (InLookup.isLookedUp(fieldId)) {
            Lookup lookup = lookups.get(InLookup.lookupOf(fieldId));
            return lookup.addedColumns()
                    .get(InLookup.columnOf(fieldId))
                    .format(new ScanDescription(lookup.dimension())::outputName);
        }
        return HiddenColumn.byFieldId(fieldId)
                .map(HiddenColumn::columnName)
                .orElseGet(() -> version.shape().schema().findColumnName(fieldId));
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(version.name().toString());
        version.snapshotId().ifPresent(id -> text.append('@').append(id));
        List<String> filter = spec.filter().stream()
                .filter(conjunct -> !(conjunct instanceof InLookup))
                .map(conjunct -> conjunct.format(this::columnName))
                .toList();
        if (!filter.isEmpty()) {
            text.append(" filter=").append(filter);
        }
        lookups.forEach(
                lookup -> text.append(" lookup=[").append(describe(lookup)).append(']'));
        spec.aggregation()
                .ifPresent(aggregation -> text.append(" aggregation=[")
                        .append(aggregation.format(this::columnName))
                        .append(']'));
        spec.topN()
                .ifPresent(topN -> text.append(" topN=[")
                        .append(topN.count())
                        .append(" by ")
                        .append(topN.keys().stream()
                                .map(key -> key.expression().format(this::outputName) + " " + key.order())
                                .collect(joining(", ")))
                        .append(']'));
        spec.limit().ifPresent(limit -> text.append(" limit=").append(limit));
        return text.toString();
    }

    private String describe(Lookup lookup) {
        ScanDescription dimension = new ScanDescription(lookup.dimension());
        String condition = Streams.zip(
                        lookup.keys().stream(),
                        lookup.dimension().columns().stream(),
                        (ours, theirs) -> ours.format(this::columnName) + " = " + theirs.format(dimension::outputName))
                .collect(joining(" AND "));
        return "%s ON %s IN %s".formatted(lookup.kind(), condition, dimension);
    }

    private String outputName(int column) {
        return spec.aggregation()
                .map(aggregation -> aggregation.formatOutput(column, this::columnName))
                .orElseGet(() -> columnName(column));
    }
}
