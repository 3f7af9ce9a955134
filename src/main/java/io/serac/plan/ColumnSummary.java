package io.serac.plan;

import io.serac.expression.Column;
import io.serac.expression.InLookup;
import io.serac.expression.value.NativeValues;
import io.serac.manifest.ColumnMetrics;
import io.serac.manifest.Manifest;
import io.serac.manifest.RangeUnion;
import io.serac.manifest.TableSnapshot;
import io.serac.type.ValueRange;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** What the metadata of some files and manifests says of one column, taken together. */
record ColumnSummary(ValueRange range, ColumnEstimate estimate) {

    /** @param tableDistinct the distinct values in the whole table, or NaN */
    static ColumnSummary of(Column column, List<PlannedRows> parts, double tableDistinct, TableSnapshot table) {
        Type type = column.type();
        if (InLookup.isLookedUp(column.fieldId())) {
            return new ColumnSummary(
                    ValueRange.UNKNOWN,
                    new ColumnEstimate(
                            0, tableDistinct, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, Double.NaN));
        }
        if (!NativeValues.isOrdered(type) || table.schema().findField(column.fieldId()) == null) {
            return new ColumnSummary(ValueRange.UNKNOWN, ColumnEstimate.UNKNOWN);
        }
        org.apache.iceberg.types.Type icebergType = table.schema().findType(column.fieldId());
        RangeUnion union = new RangeUnion(NativeValues.order(type));
        Set<Object> constants = new HashSet<>();
        boolean allConstant = true;
        double countedRows = 0;
        double nulls = 0;
        double sizedRows = 0;
        double bytes = 0;
        for (PlannedRows part : parts) {
            ValueRange range = part.ranges().of(column.fieldId());
            union.add(range);
            if (allConstant && range.mayBeNonNull()) {
                allConstant = range.low() != null && range.low().equals(range.high());
                constants.add(range.low());
            }
            OptionalLong nullCount = part.nullCount(column.fieldId());
            countedRows += nullCount.isPresent() ? part.recordCount() : 0;
            nulls += nullCount.orElse(0);
            Manifest manifest = manifestOf(part);
            ColumnMetrics metrics = manifest.metrics(column.fieldId(), icebergType);
            if (metrics != null && metrics.totalSize() > 0) {
                sizedRows += part.recordCount();
                bytes += (double) metrics.totalSize() / manifest.totalRecords() * part.recordCount();
            }
        }
        ValueRange range = union.build();

        double low = StatisticsScale.low(type, range.low());
        double high = StatisticsScale.high(type, range.high());
        double distinct =
                allConstant ? constants.size() : Math.min(tableDistinct, StatisticsScale.capacity(type, low, high));
        return new ColumnSummary(
                range, new ColumnEstimate(nulls / countedRows, distinct, low, high, bytes / sizedRows));
    }

    private static Manifest manifestOf(PlannedRows part) {
        return switch (part) {
            case PlannedFile file -> file.manifest();
            case PlannedManifest manifest -> manifest.manifest();
        };
    }

    /** The same column among the given number of rows, all of whose values lie in the domain. */
    ColumnSummary within(Domain domain, double rows) {
        ValueSet allowed = domain.getValues();
        double share = Selectivity.ofValues(estimate, allowed);
        double nulls = domain.isNullAllowed() ? estimate.nullFraction() : 0;
        double nullFraction = allowed.isNone() ? 1 : nulls == 0 ? 0 : nulls / (nulls + (1 - nulls) * share);
        double distinct =
                Math.min(Math.max(estimate.distinctValues() * share, Math.min(estimate.distinctValues(), 1)), rows);
        ValueRange narrowed = range;
        if (!allowed.isNone() && !allowed.isAll()) {
            if (allowed.isDiscreteSet() && !(distinct < allowed.getDiscreteSet().size())) {
                distinct = allowed.getDiscreteSet().size();
            }
            narrowed = narrow(allowed.getRanges().getSpan(), domain.isNullAllowed());
        }
        return new ColumnSummary(
                narrowed,
                new ColumnEstimate(
                        nullFraction,
                        distinct,
                        StatisticsScale.low(domain.getType(), narrowed.low()),
                        StatisticsScale.high(domain.getType(), narrowed.high()),
                        estimate.bytesPerRow()));
    }

    private ValueRange narrow(Range span, boolean nullAllowed) {
        Comparator<Object> order = NativeValues.order(span.getType());
        Object low = Stream.concat(span.getLowValue().stream(), Stream.ofNullable(range.low()))
                .max(order)
                .orElse(null);
        Object high = Stream.concat(span.getHighValue().stream(), Stream.ofNullable(range.high()))
                .min(order)
                .orElse(null);
        if (low != null && high != null && order.compare(low, high) > 0) {
            return range;
        }
        return new ValueRange(low, high, range.mayBeNull() && nullAllowed, range.mayBeNonNull(), false);
    }
}
