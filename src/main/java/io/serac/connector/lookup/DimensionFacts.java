package io.serac.connector.lookup;

import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.session.SessionSettings;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.InLookup;
import io.serac.expression.RangeEvaluator;
import io.serac.expression.value.NativeValues;
import io.serac.manifest.RangeUnion;
import io.serac.plan.Aggregation;
import io.serac.plan.Estimates;
import io.serac.plan.Estimator;
import io.serac.plan.PlannedManifest;
import io.serac.type.ValueRange;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Optional;

/** What metadata says of a dimension's columns, for planning the aggregation above its join. */
final class DimensionFacts {
    private final List<Expression> filter;
    private final Optional<Aggregation> aggregation;
    private final List<PlannedManifest> manifests;
    private final Estimates estimates;
    private final double rows;

    /** @param maxRows how many rows the dimension can have */
    DimensionFacts(
            Estimator estimator,
            ConnectorSession session,
            SeracTableHandle dimension,
            List<Expression> columns,
            List<PlannedManifest> manifests,
            long maxRows) {
        filter = dimension.spec().filter();
        aggregation = dimension.spec().aggregation();
        this.manifests = manifests;
        estimates = estimator.estimate(
                dimension.snapshot(),
                filter,
                aggregation.map(Aggregation::keys).orElse(columns),
                SessionSettings.planOptions(session));
        rows = Math.min(aggregation.map(groups -> groups(groups.keys())).orElse(estimates.rows()), (double) maxRows);
    }

    /** An estimate. Where nothing is known, the keys are taken to be unique. */
    double rowsPerKey(List<Expression> keys) {
        return aggregation.isPresent() ? 1 : rows / Math.max(groups(keys), 1);
    }

    /** An estimate. */
    long keyCount(List<Expression> keys) {
        return (long) Math.ceil(aggregation.isPresent() ? rows : Math.min(groups(keys), rows));
    }

    /** An estimate. */
    long distinctValues(Expression column) {
        Optional<Expression> overRows = aggregation.isEmpty()
                ? Optional.of(column)
                : aggregation.get().keys().stream()
                        .skip(((Column) column).fieldId())
                        .findFirst();
        return (long) Math.ceil(Math.min(overRows.map(estimates::groups).orElse(rows), rows));
    }

    /** A range that certainly has the values of an exact number, so that arithmetic on them can be proven safe. */
    Optional<Domain> bounds(Expression column) {
        Type type = column.type();
        if (aggregation.isPresent() || !(NativeValues.isInteger(type) || type instanceof DecimalType)) {
            return Optional.empty();
        }
        RangeEvaluator evaluator = RangeEvaluator.of(column);
        RangeUnion union = new RangeUnion(NativeValues.order(type));
        manifests.forEach(manifest -> union.add(evaluator.range(InLookup.withBounds(filter, manifest.ranges()))));
        ValueRange range = union.build();
        return range.low() == null || range.high() == null
                ? Optional.empty()
                : Optional.of(Domain.create(
                        ValueSet.ofRanges(Range.range(type, range.low(), true, range.high(), true)), true));
    }

    private double groups(List<Expression> keys) {
        return Math.min(
                keys.stream().mapToDouble(estimates::groups).reduce(1, (left, right) -> left * right),
                estimates.rows());
    }
}
