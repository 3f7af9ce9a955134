package io.serac.connector.partial;

import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;

import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.serac.aggregate.function.PartialState;
import io.serac.connector.aggregate.AggregationPushdown;
import io.serac.connector.aggregate.Declines;
import io.serac.connector.aggregate.MergeFunctions;
import io.serac.connector.aggregate.OfferedAggregates;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.session.SessionSettings;
import io.serac.connector.session.Shortcut;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.Literal;
import io.serac.plan.AggregateCall;
import io.serac.plan.Aggregation;
import io.serac.plan.Estimates;
import io.serac.plan.Estimator;
import io.serac.plan.ScanSpec;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.expression.Variable;
import io.trino.spi.type.TimestampWithTimeZoneType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Answers the planner extension, whose offers begin with a call that SQL cannot name.
 *
 * <ul>
 *   <li>{@code $partial} asks for a partial aggregation of the calls that follow. Its projection holds the estimates of
 *       rows and groups, by which the extension decides. That of each other call is a call of the aggregation that
 *       merges its partial column.
 *   <li>{@code $missed} says that the extension has seen the query. Its arguments, if any, are the reasons why this scan
 *       stays without groups. It is always declined.
 * </ul>
 */
public final class PartialAggregationPushdown {
    private static final String PARTIAL = "$partial";
    private static final String MISSED = "$missed";

    private final Estimator estimator;
    private final AggregationPushdown finalAggregation;
    private final MergeFunctions mergeFunctions;
    private final Declines declines;

    @Inject
    PartialAggregationPushdown(
            Estimator estimator,
            AggregationPushdown finalAggregation,
            MergeFunctions mergeFunctions,
            Declines declines) {
        this.estimator = estimator;
        this.finalAggregation = finalAggregation;
        this.mergeFunctions = mergeFunctions;
        this.declines = declines;
    }

    public static boolean isFromExtension(List<AggregateFunction> offer) {
        return !offer.isEmpty()
                && List.of(PARTIAL, MISSED).contains(offer.getFirst().getFunctionName());
    }

    public Optional<AggregationApplicationResult<ConnectorTableHandle>> apply(
            ConnectorSession session,
            SeracTableHandle table,
            List<AggregateFunction> offer,
            Map<String, ColumnHandle> variables,
            List<ColumnHandle> keyColumns) {
        AggregateFunction first = offer.getFirst();
        if (first.getFunctionName().equals(PARTIAL)) {
            return aggregate(session, table, offer.subList(1, offer.size()), variables, keyColumns);
        }
        declines.noteExtension(session);
        for (ConnectorExpression reason : first.getArguments()) {
            declines.addFromExtension(session, table, ((Slice) ((Constant) reason).getValue()).toStringUtf8());
        }
        return Optional.empty();
    }

    private Optional<AggregationApplicationResult<ConnectorTableHandle>> aggregate(
            ConnectorSession session,
            SeracTableHandle table,
            List<AggregateFunction> offeredCalls,
            Map<String, ColumnHandle> variables,
            List<ColumnHandle> keyColumns) {
        ScanSpec spec = table.spec();
        if (spec.aggregation().isPresent()) {
            return Optional.empty();
        }
        if (!Shortcut.AGGREGATION_PUSHDOWN.isOn(session)) {
            return decline(session, table, "aggregation_pushdown_enabled is false");
        }
        if (spec.limit().isPresent() || spec.topN().isPresent()) {
            return decline(session, table, "the aggregate's input has a LIMIT");
        }
        List<Expression> keys = keyColumns.stream()
                .map(column -> ((SeracColumnHandle) column).expression())
                .distinct()
                .toList();
        for (Expression key : keys) {
            if (!OfferedAggregates.isKeyType(key.type())) {
                return decline(
                        session,
                        table,
                        "Serac does not group by a value of type " + key.type().getBaseName());
            }
        }
        List<AggregateCall> calls = new ArrayList<>();
        for (AggregateFunction offered : offeredCalls) {
            Optional<AggregateCall> call = translate(offered, variables)
                    .filter(OfferedAggregates::hasSupportedType)
                    .filter(PartialAggregationPushdown::keepsZone);
            if (call.isEmpty()) {
                return decline(session, table, "Serac does not compute this call of " + offered.getFunctionName());
            }
            calls.add(call.get());
        }
        return Optional.of(accept(session, table, new Aggregation(keys, calls, Aggregation.Step.PARTIAL), keyColumns));
    }

    private <T> Optional<T> decline(ConnectorSession session, SeracTableHandle table, String reason) {
        declines.addFromExtension(session, table, reason);
        return Optional.empty();
    }

    /** A state holds instants. They get their expression's zone on the way out only if they are the whole column. */
    private static boolean keepsZone(AggregateCall call) {
        return !(call.type() instanceof TimestampWithTimeZoneType)
                || new PartialState(call).type().equals(call.type())
                || Expressions.zone(call.arguments().getFirst()).equals(UTC_KEY);
    }

    /** Unlike Trino, the extension offers constant arguments. */
    private static Optional<AggregateCall> translate(AggregateFunction offered, Map<String, ColumnHandle> variables) {
        Map<String, ColumnHandle> withConstants = new HashMap<>(variables);
        List<ConnectorExpression> arguments = new ArrayList<>();
        for (ConnectorExpression argument : offered.getArguments()) {
            if (argument instanceof Constant constant) {
                String name = "$constant_" + arguments.size();
                withConstants.put(name, new SeracColumnHandle(name, new Literal(constant)));
                arguments.add(new Variable(name, constant.getType()));
            } else {
                arguments.add(argument);
            }
        }
        return OfferedAggregates.translate(
                new AggregateFunction(
                        offered.getFunctionName(),
                        offered.getOutputType(),
                        arguments,
                        List.of(),
                        false,
                        Optional.empty()),
                withConstants);
    }

    private AggregationApplicationResult<ConnectorTableHandle> accept(
            ConnectorSession session, SeracTableHandle table, Aggregation aggregation, List<ColumnHandle> keyColumns) {
        List<SeracColumnHandle> outputs = new ArrayList<>();
        for (Expression key : aggregation.keys()) {
            outputs.add(new SeracColumnHandle("$key_" + outputs.size(), new Column(outputs.size(), key.type())));
        }
        Map<ColumnHandle, ColumnHandle> keyMapping = new HashMap<>();
        for (ColumnHandle column : keyColumns) {
            keyMapping.put(column, outputs.get(aggregation.keys().indexOf(((SeracColumnHandle) column).expression())));
        }

        List<ConnectorExpression> projections = new ArrayList<>(List.of(estimates(session, table, aggregation)));
        for (AggregateCall call : aggregation.calls()) {
            Column partial = new Column(outputs.size(), new PartialState(call).type());
            String name = "$partial_" + call.function() + "_" + outputs.size();
            outputs.add(new SeracColumnHandle(name, partial));
            projections.add(
                    new Call(call.type(), mergeFunctions.nameOf(call), List.of(new Variable(name, partial.type()))));
        }
        return new AggregationApplicationResult<>(
                table.withSpec(table.spec().withAggregation(aggregation)).withColumns(outputs),
                projections,
                outputs.stream()
                        .map(output -> new Assignment(output.name(), output, output.type()))
                        .toList(),
                keyMapping,
                false);
    }

    private ConnectorExpression estimates(ConnectorSession session, SeracTableHandle table, Aggregation aggregation) {
        Estimates estimates = estimator.estimate(
                table.snapshot(), table.spec().filter(), aggregation.keys(), SessionSettings.planOptions(session));
        double groups = finalAggregation.estimateGroups(session, table, estimates, aggregation.keys());
        return new Call(
                BOOLEAN,
                new FunctionName(PARTIAL),
                List.of(new Constant(estimates.rows(), DOUBLE), new Constant(groups, DOUBLE)));
    }
}
