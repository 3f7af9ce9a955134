package io.serac.connector.read;

import com.google.common.collect.Iterables;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.session.SessionSettings;
import io.serac.connector.session.Shortcut;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.ExpressionTranslator;
import io.serac.expression.Expressions;
import io.serac.expression.InLookup;
import io.serac.expression.RangeEvaluator;
import io.serac.metrics.Counters;
import io.serac.plan.FilePlanner;
import io.serac.plan.PlannedManifest;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.FieldDereference;
import io.trino.spi.expression.Variable;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides which of the engine's expressions over one scan Serac takes on. */
final class PushableExpressions {
    private final ConnectorSession session;
    private final List<Expression> filter;
    private final SeracTableHandle table;
    private final Map<String, ColumnHandle> variables;
    private final FilePlanner planner;

    /** @param filter the conjuncts that Serac enforces; the list may grow */
    PushableExpressions(
            ConnectorSession session,
            SeracTableHandle table,
            List<Expression> filter,
            Map<String, ColumnHandle> variables,
            FilePlanner planner) {
        this.session = session;
        this.table = table;
        this.filter = filter;
        this.variables = variables;
        this.planner = planner;
    }

    Optional<Expression> translate(ConnectorExpression expression) {
        return translateEvenIfItMayFail(expression).filter(translated -> !mayFail(translated));
    }

    Optional<Expression> translateEvenIfItMayFail(ConnectorExpression expression) {
        return ExpressionTranslator.translate(expression, this::resolve, session)
                .filter(translated ->
                        translated.type().equals(expression.getType()) && !Expressions.isTooLarge(translated));
    }

    /** The scan's column or the struct member that an expression names, if that is all it does. */
    Optional<Expression> resolve(ConnectorExpression expression) {
        return switch (expression) {
            case Variable variable ->
                Optional.ofNullable((SeracColumnHandle) variables.get(variable.getName()))
                        .map(SeracColumnHandle::expression);
            case FieldDereference member
            when Shortcut.PROJECTION_PUSHDOWN.isOn(session) ->
                resolve(member.getTarget())
                        .map(parent -> parent instanceof Column column
                                ? table.snapshot().schema().findType(column.fieldId())
                                : null)
                        .filter(org.apache.iceberg.types.Type::isStructType)
                        .map(struct -> new Column(
                                struct.asStructType()
                                        .fields()
                                        .get(member.getField())
                                        .fieldId(),
                                member.getType()));
            default -> Optional.empty();
        };
    }

    /**
     * The engine offers an expression without whatever guards it, such as the CASE around a division. So one that can
     * raise an error is taken only if the bounds of the manifests that the filter leaves prove that no row makes it.
     */
    private boolean mayFail(Expression expression) {
        if (!Expressions.canFail(expression)) {
            return false;
        }
        RangeEvaluator evaluator = RangeEvaluator.of(expression);
        Iterable<PlannedManifest> manifests = planner.plan(
                table.snapshot(), List.copyOf(filter), SessionSettings.planOptions(session), new Counters());
        return Iterables.any(manifests, manifest -> evaluator.mayFail(InLookup.withBounds(filter, manifest.ranges())));
    }
}
