package io.serac.connector.read;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.session.Shortcut;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.manifest.TableSnapshot;
import io.serac.plan.FilePlanner;
import io.serac.type.HiddenColumn;
import io.trino.plugin.base.expression.ConnectorExpressions;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.FieldDereference;
import io.trino.spi.expression.Variable;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Turns struct members and computable expressions into columns of the scan, and notes which columns are read.
 *
 * <p>Any result makes the engine rename the scan's columns, except inside the lambdas that it did not offer. So there is
 * a result only where something is gained, and none where the offer shows signs of such a lambda.
 */
final class ProjectionPushdown {
    private final SeracTableHandle table;
    private final Map<String, ColumnHandle> variables;
    private final PushableExpressions pushable;
    /** The engine wants no column twice in a scan. */
    private final Map<Expression, Assignment> offered = new HashMap<>();

    private final Map<String, Assignment> used = new LinkedHashMap<>();

    private int addedColumns;

    private ProjectionPushdown(
            SeracTableHandle table, Map<String, ColumnHandle> variables, PushableExpressions pushable) {
        this.table = table;
        this.variables = variables;
        this.pushable = pushable;
        variables.forEach((name, handle) -> {
            SeracColumnHandle column = (SeracColumnHandle) handle;
            offered.putIfAbsent(column.expression(), assignment(name, column));
        });
    }

    static Optional<ProjectionApplicationResult<ConnectorTableHandle>> apply(
            ConnectorSession session,
            SeracTableHandle table,
            List<ConnectorExpression> projections,
            Map<String, ColumnHandle> variables,
            FilePlanner planner) {
        if (table.spec().aggregation().isPresent() || !namesExactlyTheColumns(projections, variables)) {
            return Optional.empty();
        }
        if (projections.stream().allMatch(Variable.class::isInstance)) {
            return noteColumns(table, projections, variables);
        }
        if (!Shortcut.PROJECTION_PUSHDOWN.isOn(session)) {
            return Optional.empty();
        }
        ProjectionPushdown pushdown = new ProjectionPushdown(
                table,
                variables,
                new PushableExpressions(session, table, table.spec().filter(), variables, planner));
        boolean compute = projections.stream().noneMatch(ProjectionPushdown::mayFeedALambda);
        List<ConnectorExpression> rewritten = projections.stream()
                .map(projection -> compute ? pushdown.computeWhole(projection) : pushdown.replaceReferences(projection))
                .toList();
        if (rewritten.equals(projections)) {
            return Optional.empty();
        }
        List<Assignment> assignments = List.copyOf(pushdown.used.values());
        return Optional.of(
                new ProjectionApplicationResult<>(withColumns(table, assignments), rewritten, assignments, false));
    }

    /**
     * A column that no projection names is about to be pruned, or is used in a lambda that the engine does not offer. A
     * variable that is no column belongs to an enclosing expression, and the engine cannot take it back.
     */
    private static boolean namesExactlyTheColumns(
            List<ConnectorExpression> projections, Map<String, ColumnHandle> variables) {
        return projections.stream()
                .flatMap(projection -> ConnectorExpressions.extractVariables(projection).stream())
                .map(Variable::getName)
                .collect(toImmutableSet())
                .equals(variables.keySet());
    }

    /** Of {@code transform(a, x -> if(x > k, ...))} the engine offers just the array, although {@code k} is needed too. */
    private static boolean mayFeedALambda(ConnectorExpression projection) {
        return projection.getType() instanceof ArrayType || projection.getType() instanceof MapType;
    }

    /** The engine offers bare columns when it has pruned some. */
    private static Optional<ProjectionApplicationResult<ConnectorTableHandle>> noteColumns(
            SeracTableHandle table, List<ConnectorExpression> projections, Map<String, ColumnHandle> variables) {
        List<Assignment> assignments = variables.entrySet().stream()
                .map(variable -> assignment(variable.getKey(), (SeracColumnHandle) variable.getValue()))
                .toList();
        SeracTableHandle projected = withColumns(table, assignments);
        if (projected.equals(table) || (table.columns().isEmpty() && areAllColumns(table, variables))) {
            return Optional.empty();
        }
        return Optional.of(new ProjectionApplicationResult<>(projected, projections, assignments, false));
    }

    private static boolean areAllColumns(SeracTableHandle table, Map<String, ColumnHandle> variables) {
        TableSnapshot snapshot = table.snapshot();
        return !variables.containsValue(SeracColumnHandle.of(HiddenColumn.MERGE_ROW_ID))
                && variables.size()
                        == snapshot.schema().columns().size()
                                + HiddenColumn.selectable(snapshot.metadata().formatVersion())
                                        .size();
    }

    private static SeracTableHandle withColumns(SeracTableHandle table, List<Assignment> assignments) {
        return table.withColumns(assignments.stream()
                .map(assignment -> (SeracColumnHandle) assignment.getColumn())
                .toList());
    }

    private static Assignment assignment(String variable, SeracColumnHandle column) {
        return new Assignment(variable, column, column.type());
    }

    /** Parts are not computed on their own: the engine would still run over every row, and nothing more could follow. */
    private ConnectorExpression computeWhole(ConnectorExpression projection) {
        return pushable.translate(projection)
                .filter(expression -> projection instanceof Call
                        && !Expressions.fieldIds(expression).isEmpty())
                .map(this::column)
                .orElseGet(() -> replaceReferences(projection));
    }

    private ConnectorExpression replaceReferences(ConnectorExpression expression) {
        return switch (expression) {
            case Call call ->
                new Call(
                        call.getType(),
                        call.getFunctionName(),
                        call.getArguments().stream()
                                .map(this::replaceReferences)
                                .toList());
            case FieldDereference member ->
                pushable.resolve(member)
                        .map(this::column)
                        .orElseGet(() -> new FieldDereference(
                                member.getType(), replaceReferences(member.getTarget()), member.getField()));
            default -> {
                // A variable stays as it is. So does a lambda, which needs the columns that it captures.
                ConnectorExpressions.extractVariables(expression).forEach(variable -> keep(variable.getName()));
                yield expression;
            }
        };
    }

    private void keep(String variable) {
        used.put(variable, assignment(variable, (SeracColumnHandle) requireNonNull(variables.get(variable))));
    }

    private ConnectorExpression column(Expression expression) {
        Assignment assignment = offered.computeIfAbsent(
                expression,
                _ -> assignment(unusedName(), new SeracColumnHandle(table.describe(expression), expression)));
        used.put(assignment.getVariable(), assignment);
        return new Variable(assignment.getVariable(), assignment.getType());
    }

    private String unusedName() {
        String name;
        do {
            name = "pushed_" + addedColumns++;
        } while (variables.containsKey(name));
        return name;
    }
}
