package io.serac.connector.read;

import static java.util.stream.Collectors.joining;

import io.serac.connector.aggregate.DeclineReason;
import io.serac.connector.aggregate.Declines;
import io.serac.connector.aggregate.Declines.DeclinedAggregation;
import io.serac.connector.aggregate.Declines.DeclinedByExtension;
import io.serac.connector.aggregate.Declines.DeclinedOffer;
import io.serac.connector.aggregate.Declines.DeclinedProjection;
import io.serac.connector.aggregate.OfferedAggregates;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.session.Shortcut;
import io.serac.expression.Expression;
import io.serac.expression.ExpressionTranslator;
import io.serac.plan.AggregateCall;
import io.serac.plan.FilePlanner;
import io.serac.plan.ScanSpec;
import io.serac.type.HiddenColumn;
import io.trino.plugin.base.expression.ConnectorExpressions;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.Constraint;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.FieldDereference;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.expression.Variable;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Works out why a scan uses no summaries, from the offers that were declined and the filter that stayed with Trino. */
final class MissExplainer {
    private static final int MAX_MISSES = 5;
    private static final FunctionName ENGINE_EXPRESSION = new FunctionName("$engine_expression");

    private final ConnectorSession session;
    private final SeracTableHandle table;
    private final FilePlanner planner;

    MissExplainer(ConnectorSession session, SeracTableHandle table, FilePlanner planner) {
        this.session = session;
        this.table = table;
        this.planner = planner;
    }

    /**
     * The most telling reason comes first. There is none for a scan that is known to feed no aggregation.
     *
     * @param engineFilter the filter that Trino applies to the scan's rows
     */
    List<SummaryMiss> explain(List<DeclinedOffer> declined, Constraint engineFilter, boolean extensionRan) {
        if (table.spec().aggregation().isPresent()) {
            return Shortcut.AGGREGATE_CACHE.isOn(session)
                    ? declined.stream()
                            .filter(Declines.DeclinedJoin.class::isInstance)
                            .limit(MAX_MISSES)
                            .flatMap(offer -> explain(offer).stream())
                            .toList()
                    : List.of(new SummaryMiss(DeclineReason.CACHE_DISABLED, _ -> "aggregate_cache_enabled is false."));
        }
        if (declined.stream().allMatch(DeclinedProjection.class::isInstance) && (extensionRan || isNeverAggregated())) {
            return List.of();
        }
        List<SummaryMiss> misses = Stream.concat(
                        filterMisses(engineFilter).stream(),
                        declined.stream().flatMap(offer -> explain(offer).stream()))
                .sorted(Comparator.comparing(SummaryMiss::reason))
                .toList();
        Map<String, SummaryMiss> byText = new LinkedHashMap<>();
        for (SummaryMiss miss : misses) {
            byText.putIfAbsent(miss.sentence().apply(new ExpressionQuoter(table, true)), miss);
        }
        if (byText.isEmpty()) {
            byText.put("", notOffered());
        }
        return byText.values().stream().limit(MAX_MISSES).toList();
    }

    private boolean isNeverAggregated() {
        ScanSpec spec = table.spec();
        return spec.limit().isPresent()
                || spec.topN().isPresent()
                || spec.rewrite().isPresent()
                || table.columns().orElse(Set.of()).contains(SeracColumnHandle.of(HiddenColumn.MERGE_ROW_ID));
    }

    private static SummaryMiss notOffered() {
        return new SummaryMiss(
                DeclineReason.NOT_OFFERED,
                _ -> "Trino offered no aggregate. Unless the query has none, the usual causes are CASE, IF, FILTER, "
                        + "a constant argument or key, ROLLUP, UNION and a join.");
    }

    private Optional<SummaryMiss> explain(DeclinedOffer offer) {
        return switch (offer) {
            case DeclinedAggregation aggregation ->
                Optional.of(new SummaryMiss(aggregation.reason(), quoter -> describe(aggregation, quoter)));
            case DeclinedByExtension(String reason) ->
                Optional.of(new SummaryMiss(
                        DeclineReason.BY_EXTENSION, _ -> "The planner extension left the plan alone: " + reason + "."));
            case Declines.DeclinedJoin(String reason) ->
                Optional.of(
                        new SummaryMiss(DeclineReason.JOINED_BY_TRINO, _ -> "A join is no look-up: " + reason + "."));
            case DeclinedProjection(ConnectorExpression expression, Map<String, ColumnHandle> variables) ->
                expressionMiss(expression, variables, false);
        };
    }

    private static String describe(DeclinedAggregation offer, ExpressionQuoter quoter) {
        return switch (offer.reason()) {
            case DISABLED -> "aggregation_pushdown_enabled is false.";
            case UNSUPPORTED_FUNCTION ->
                "Serac does not compute %s."
                        .formatted(offer.calls().stream()
                                .filter(call -> OfferedAggregates.translate(call, offer.variables())
                                        .isEmpty())
                                .limit(MAX_MISSES)
                                .map(call -> quoter.quote(call, offer.variables()))
                                .collect(joining(", ")));
            case UNSUPPORTED_TYPE -> describeType(offer, quoter);
            case LIMITED_INPUT -> "The aggregate's input has a LIMIT.";
            case TOO_MANY_GROUPS ->
                "Too many groups of %s are expected: see aggregation_max_groups.".formatted(quoter.quote(keys(offer)));
            case TOO_LARGE_FOR_ONE_NODE ->
                "There is more to read than aggregation_single_node_max_size, and no key divides the files among the nodes.";
            default -> "Serac declined the aggregate.";
        };
    }

    private static String describeType(DeclinedAggregation offer, ExpressionQuoter quoter) {
        for (AggregateFunction offered : offer.calls()) {
            AggregateCall call =
                    OfferedAggregates.translate(offered, offer.variables()).orElseThrow();
            if (!OfferedAggregates.hasSupportedType(call)) {
                return "Serac does not compute %s over %s."
                        .formatted(
                                quoter.quote(offered, offer.variables()),
                                call.argumentTypes().stream()
                                        .map(Type::getBaseName)
                                        .collect(joining(", ")));
            }
        }
        List<Expression> keys = keys(offer).stream()
                .filter(key -> !OfferedAggregates.isKeyType(key.type()))
                .toList();
        return "Serac does not group by %s, of type %s."
                .formatted(
                        quoter.quote(keys),
                        keys.stream().map(key -> key.type().getBaseName()).collect(joining(", ")));
    }

    /** The argument of a DISTINCT call counts as a key. */
    private static List<Expression> keys(DeclinedAggregation offer) {
        return Stream.concat(
                        offer.keys().stream().map(SeracColumnHandle::expression),
                        offer.calls().stream()
                                .flatMap(call -> OfferedAggregates.translate(call, offer.variables()).stream())
                                .filter(AggregateCall::distinct)
                                .flatMap(call -> call.arguments().stream()))
                .distinct()
                .toList();
    }

    private List<SummaryMiss> filterMisses(Constraint filter) {
        Map<String, ColumnHandle> variables = filter.getAssignments();
        List<SummaryMiss> misses = new ArrayList<>();
        // The engine's own form of the filter names all its columns. Those that no other conjunct names were not
        // offered.
        Set<Variable> hidden = new LinkedHashSet<>();
        Set<Variable> offered = new HashSet<>();
        for (ConnectorExpression conjunct : ConnectorExpressions.extractConjuncts(filter.getExpression())) {
            if (conjunct instanceof Call call && call.getFunctionName().equals(ENGINE_EXPRESSION)) {
                hidden.addAll(ConnectorExpressions.extractVariables(conjunct));
            } else if (conjunct instanceof Call
                    || conjunct instanceof FieldDereference
                    || conjunct instanceof Variable) {
                offered.addAll(ConnectorExpressions.extractVariables(conjunct));
                if (misses.size() < MAX_MISSES) {
                    expressionMiss(conjunct, variables, true).ifPresent(misses::add);
                }
            }
        }
        hidden.removeAll(offered);
        if (!hidden.isEmpty()) {
            misses.add(new SummaryMiss(
                    DeclineReason.UNSUPPORTED_FILTER,
                    quoter -> "Trino did not offer the filter on %s, as happens with CASE, IF and lambdas."
                            .formatted(hidden.stream()
                                    .limit(MAX_MISSES)
                                    .map(variable -> quoter.quote(variable, variables))
                                    .collect(joining(", ")))));
        }
        return misses;
    }

    /** Empty if nothing is wrong with the expression itself. */
    private Optional<SummaryMiss> expressionMiss(
            ConnectorExpression expression, Map<String, ColumnHandle> variables, boolean isFilter) {
        DeclineReason unsupported = isFilter ? DeclineReason.UNSUPPORTED_FILTER : DeclineReason.UNSUPPORTED_EXPRESSION;
        if (!(isFilter ? Shortcut.FILTER_PUSHDOWN : Shortcut.PROJECTION_PUSHDOWN).isOn(session)) {
            return Optional.of(new SummaryMiss(
                    unsupported, _ -> (isFilter ? "filter" : "projection") + "_pushdown_enabled is false."));
        }
        PushableExpressions pushable =
                new PushableExpressions(session, table, table.spec().filter(), variables, planner);
        if (pushable.translateEvenIfItMayFail(expression).isEmpty()) {
            ConnectorExpression part = ExpressionTranslator.unsupportedPart(expression, pushable::resolve, session)
                    .filter(Call.class::isInstance)
                    .orElse(expression);
            return Optional.of(new SummaryMiss(
                    unsupported, quoter -> "Serac does not evaluate %s.".formatted(quoter.quote(part, variables))));
        }
        if (pushable.translate(expression).isEmpty()) {
            return Optional.of(new SummaryMiss(
                    DeclineReason.EXPRESSION_MAY_FAIL,
                    quoter -> "The table's bounds do not rule out an error in %s."
                            .formatted(quoter.quote(expression, variables))));
        }
        return Optional.empty();
    }
}
