package io.serac.connector.read;

import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.session.Shortcut;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.InDomain;
import io.serac.plan.FilePlanner;
import io.serac.plan.ScanSpec;
import io.trino.plugin.base.expression.ConnectorExpressions;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.predicate.TupleDomain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Takes over every conjunct that Serac can enforce, and leaves the others to the engine. */
final class FilterPushdown {
    /** A copy of the whole predicate for connectors that interpret it. Handing it back would make the engine filter again. */
    private static final FunctionName ENGINE_EXPRESSION = new FunctionName("$engine_expression");

    private final List<Expression> conjuncts;
    private final Set<Integer> filteredFieldIds;

    private FilterPushdown(SeracTableHandle table) {
        conjuncts = new ArrayList<>(table.spec().filter());
        filteredFieldIds = new HashSet<>(table.filteredFieldIds());
    }

    static Optional<ConstraintApplicationResult<ConnectorTableHandle>> apply(
            ConnectorSession session, SeracTableHandle table, Constraint constraint, FilePlanner planner) {
        ScanSpec spec = table.spec();
        if (spec.isPartiallyAggregated() && !constraint.getSummary().isNone()) {
            return noteFilteredKeys(table, constraint);
        }
        if (spec.aggregation().isPresent()
                || spec.topN().isPresent()
                || spec.limit().isPresent()
                || constraint.getSummary().isNone()) {
            return Optional.empty();
        }
        boolean enabled = Shortcut.FILTER_PUSHDOWN.isOn(session);
        FilterPushdown pushdown = new FilterPushdown(table);

        TupleDomain<ColumnHandle> remainingDomain = constraint.getSummary().filter((column, domain) -> {
            Expression value = pushdown.noteFiltered(column);
            return !(enabled && pushdown.take(Expressions.inDomain(value, domain)));
        });

        PushableExpressions pushable =
                new PushableExpressions(session, table, pushdown.conjuncts, constraint.getAssignments(), planner);
        ConnectorExpressions.extractVariables(constraint.getExpression()).stream()
                .map(variable -> constraint.getAssignments().get(variable.getName()))
                .filter(Objects::nonNull)
                .forEach(pushdown::noteFiltered);
        List<ConnectorExpression> remaining =
                new ArrayList<>(ConnectorExpressions.extractConjuncts(constraint.getExpression()));
        remaining.removeIf(conjunct ->
                conjunct instanceof Call call && call.getFunctionName().equals(ENGINE_EXPRESSION));
        boolean tookConjunct = false;
        // A conjunct that is taken may exclude the files in which an earlier one could fail.
        while (enabled && remaining.removeIf(conjunct -> pushdown.take(pushable.translate(conjunct)))) {
            tookConjunct = true;
        }

        SeracTableHandle filtered =
                table.withSpec(spec.withFilter(pushdown.conjuncts)).withFilteredFieldIds(pushdown.filteredFieldIds);
        // The engine repeats the enforced domains in every offer, so taking them again is progress only if nothing is
        // left.
        boolean nothingLeft = !constraint.getSummary().isAll()
                && remainingDomain.isAll()
                && constraint.getExpression().equals(Constant.TRUE);
        if (filtered.equals(table) && !tookConjunct && !nothingLeft) {
            return Optional.empty();
        }
        // Given its own expression back, the engine keeps its predicate as it is. Any other it rebuilds.
        ConnectorExpression remainingExpression =
                tookConjunct ? ConnectorExpressions.and(remaining) : constraint.getExpression();
        return Optional.of(new ConstraintApplicationResult<>(filtered, remainingDomain, remainingExpression, false));
    }

    /** Takes nothing. A filter on the keys of partial groups prunes files, so it counts as a filter on their columns. */
    private static Optional<ConstraintApplicationResult<ConnectorTableHandle>> noteFilteredKeys(
            SeracTableHandle table, Constraint constraint) {
        List<Expression> keys = table.spec().aggregation().orElseThrow().keys();
        Set<Integer> fieldIds = new HashSet<>(table.filteredFieldIds());
        Stream.concat(
                        constraint.getSummary().getDomains().orElseThrow().keySet().stream(),
                        ConnectorExpressions.extractVariables(constraint.getExpression()).stream()
                                .map(variable -> constraint.getAssignments().get(variable.getName()))
                                .filter(Objects::nonNull))
                .map(column -> ((SeracColumnHandle) column).fieldId())
                .filter(output -> output < keys.size())
                .forEach(output -> fieldIds.addAll(Expressions.fieldIds(keys.get(output))));
        if (fieldIds.equals(table.filteredFieldIds())) {
            return Optional.empty();
        }
        return Optional.of(new ConstraintApplicationResult<>(
                table.withFilteredFieldIds(fieldIds), constraint.getSummary(), constraint.getExpression(), false));
    }

    private Expression noteFiltered(ColumnHandle column) {
        Expression expression = ((SeracColumnHandle) column).expression();
        filteredFieldIds.addAll(Expressions.fieldIds(expression));
        return expression;
    }

    private boolean take(Optional<Expression> predicate) {
        predicate.ifPresent(taken -> Expressions.conjuncts(taken).forEach(this::add));
        return predicate.isPresent();
    }

    /** Keeps one domain per value, so that offering a filter again changes nothing. */
    private void add(Expression conjunct) {
        for (int i = 0; i < conjuncts.size(); i++) {
            if (conjunct instanceof InDomain added
                    && conjuncts.get(i) instanceof InDomain present
                    && present.value().equals(added.value())) {
                if (!added.domain().contains(present.domain())) {
                    conjuncts.set(
                            i, new InDomain(present.value(), present.domain().intersect(added.domain())));
                }
                return;
            }
        }
        if (!conjuncts.contains(conjunct)) {
            conjuncts.add(conjunct);
        }
    }
}
