package io.serac.connector.aggregate;

import com.google.inject.Inject;
import io.serac.aggregate.summary.AggregationLayout;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.connector.aggregate.Declines.DeclinedAggregation;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.session.SessionSettings;
import io.serac.connector.session.Shortcut;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.InLookup;
import io.serac.plan.AggregateCall;
import io.serac.plan.Aggregation;
import io.serac.plan.ColumnEstimate;
import io.serac.plan.Estimates;
import io.serac.plan.Estimator;
import io.serac.plan.ScanSpec;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Variable;
import io.trino.spi.type.VarcharType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides whether Serac takes an aggregation over from Trino. It looks at metadata only. */
public final class AggregationPushdown {
    // One thread merges and emits all groups. Past this many, that beats Trino's threads only if each has many rows.
    private static final int FEW_GROUPS = 250_000;
    private static final int MIN_ROWS_PER_GROUP = 8;

    private final Estimator estimator;
    private final AggregateSplits splits;
    private final Declines declines;

    @Inject
    AggregationPushdown(Estimator estimator, AggregateSplits splits, Declines declines) {
        this.estimator = estimator;
        this.splits = splits;
        this.declines = declines;
    }

    public Optional<AggregationApplicationResult<ConnectorTableHandle>> apply(
            ConnectorSession session,
            SeracTableHandle handle,
            List<AggregateFunction> aggregates,
            Map<String, ColumnHandle> assignments,
            List<List<ColumnHandle>> groupingSets) {
        if (handle.spec().aggregation().isPresent() || groupingSets.size() != 1) {
            return Optional.empty();
        }
        List<SeracColumnHandle> keys = groupingSets.getFirst().stream()
                .map(SeracColumnHandle.class::cast)
                .distinct()
                .toList();
        List<AggregateCall> calls = aggregates.stream()
                .flatMap(aggregate -> OfferedAggregates.translate(aggregate, assignments).stream())
                .toList();
        if (calls.size() < aggregates.size()) {
            declines.add(
                    session,
                    handle,
                    new DeclinedAggregation(DeclineReason.UNSUPPORTED_FUNCTION, aggregates, keys, assignments));
            return Optional.empty();
        }
        Aggregation aggregation =
                new Aggregation(keys.stream().map(SeracColumnHandle::expression).toList(), calls);
        Optional<DeclineReason> reason = reasonToDecline(session, handle, aggregation);
        if (reason.equals(Optional.of(DeclineReason.TOO_MANY_GROUPS)) && dividesFinely(session, handle, aggregation)) {
            return Optional.of(accept(handle, aggregation.divided(), keys));
        }
        if (reason.isPresent()) {
            declines.add(session, handle, new DeclinedAggregation(reason.get(), aggregates, keys, assignments));
            return Optional.empty();
        }
        return Optional.of(accept(handle, aggregation, keys));
    }

    private Optional<DeclineReason> reasonToDecline(
            ConnectorSession session, SeracTableHandle handle, Aggregation aggregation) {
        ScanSpec spec = handle.spec();
        if (!Shortcut.AGGREGATION_PUSHDOWN.isOn(session)) {
            return Optional.of(DeclineReason.DISABLED);
        }
        if (spec.limit().isPresent() || spec.topN().isPresent()) {
            return Optional.of(DeclineReason.LIMITED_INPUT);
        }
        if (!aggregation.calls().stream().allMatch(OfferedAggregates::hasSupportedType)
                || !aggregation.keys().stream().map(Expression::type).allMatch(OfferedAggregates::isKeyType)) {
            return Optional.of(DeclineReason.UNSUPPORTED_TYPE);
        }
        if (hasTooManyGroups(session, handle, aggregation)) {
            return Optional.of(DeclineReason.TOO_MANY_GROUPS);
        }
        if (!splits.suitsCluster(session, handle, aggregation)) {
            return Optional.of(DeclineReason.TOO_LARGE_FOR_ONE_NODE);
        }
        return Optional.empty();
    }

    private boolean hasTooManyGroups(ConnectorSession session, SeracTableHandle handle, Aggregation aggregation) {
        return expectedSize(session, handle, aggregation)
                .filter(size -> size.groups() > AggregateSettings.maxGroups(session)
                        || (size.groups() > FEW_GROUPS && size.groups() * MIN_ROWS_PER_GROUP > size.rows()))
                .isPresent();
    }

    /** Whether a key cuts the files into sets that keep all threads busy, and that each have few enough groups. */
    private boolean dividesFinely(ConnectorSession session, SeracTableHandle handle, Aggregation aggregation) {
        double groups = expectedSize(session, handle, aggregation).orElseThrow().groups();
        return splits.largestShare(session, handle, aggregation).stream()
                .anyMatch(share -> groups * share <= AggregateSettings.maxGroups(session));
    }

    private record ExpectedSize(double rows, double groups) {}

    /** Empty if there is only one group. */
    private Optional<ExpectedSize> expectedSize(
            ConnectorSession session, SeracTableHandle handle, Aggregation aggregation) {
        List<SummaryLayout> parts = new AggregationLayout(aggregation).parts();
        List<Expression> keys =
                parts.stream().flatMap(part -> part.keys().stream()).toList();
        if (keys.isEmpty()) {
            return Optional.empty();
        }
        Estimates estimates = estimator.estimate(
                handle.snapshot(), handle.spec().filter(), keys, SessionSettings.planOptions(session));
        double groups = parts.stream()
                .mapToDouble(part -> estimateGroups(session, handle, estimates, part.keys()))
                .sum();
        return Optional.of(new ExpectedSize(estimates.rows(), groups));
    }

    public double estimateGroups(
            ConnectorSession session, SeracTableHandle handle, Estimates estimates, List<Expression> keys) {
        double groups = 1;
        for (Expression key : keys) {
            double values = estimates.groups(key);
            ColumnEstimate column = estimates.of(key);
            // Most writers keep no distinct counts, but a string stored in n bits a row has about 2^n values.
            if (key.type() instanceof VarcharType
                    && Double.isNaN(column.distinctValues())
                    && column.bytesPerRow() > 0
                    && estimator.filesRepeatBounds(
                            handle.snapshot(), Expressions.fieldIds(key), SessionSettings.planOptions(session))) {
                values = Math.min(values, Math.pow(2, column.bytesPerRow() * Byte.SIZE) + 1);
            }
            for (Expression conjunct : handle.spec().filter()) {
                if (conjunct instanceof InLookup join && join.keys().contains(key)) {
                    values = Math.min(values, (double) join.maxKeys());
                }
            }
            groups *= values;
        }
        return Math.min(groups, estimates.rows());
    }

    private static AggregationApplicationResult<ConnectorTableHandle> accept(
            SeracTableHandle handle, Aggregation aggregation, List<SeracColumnHandle> keys) {
        // The engine keeps the input columns beside the outputs for a moment, and no two may be equal.
        List<SeracColumnHandle> outputs = new ArrayList<>();
        Map<ColumnHandle, ColumnHandle> keyMapping = new HashMap<>();
        for (SeracColumnHandle key : keys) {
            outputs.add(new SeracColumnHandle("$key_" + outputs.size(), new Column(outputs.size(), key.type())));
            keyMapping.put(key, outputs.getLast());
        }
        List<ConnectorExpression> projections = new ArrayList<>();
        for (AggregateCall call : aggregation.calls()) {
            String name = "$" + call.function() + "_" + outputs.size();
            outputs.add(new SeracColumnHandle(name, new Column(outputs.size(), call.type())));
            projections.add(new Variable(name, call.type()));
        }
        return new AggregationApplicationResult<>(
                handle.withSpec(handle.spec().withAggregation(aggregation)).withColumns(outputs),
                projections,
                outputs.stream()
                        .map(output -> new Assignment(output.name(), output, output.type()))
                        .toList(),
                keyMapping,
                false);
    }
}
