package io.serac.connector.read;

import static java.util.Objects.requireNonNull;

import io.airlift.slice.Slice;
import io.serac.connector.aggregate.Declines;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.lookup.LookupPlanner;
import io.serac.connector.session.SessionSettings;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.InLookup;
import io.serac.expression.Literal;
import io.serac.metrics.Counters;
import io.serac.plan.FilePlanner;
import io.serac.plan.LookupKind;
import io.serac.plan.PlannedManifest;
import io.serac.plan.ScanSpec;
import io.serac.plan.ScanUnit;
import io.serac.plan.TopN;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.JoinApplicationResult;
import io.trino.spi.connector.JoinType;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.expression.StandardFunctions;
import io.trino.spi.expression.Variable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Answers offers of joins, each of which becomes a look-up.
 *
 * <p>The planner extension knows that an aggregation will follow. Its condition is
 * {@code $lookup(kind, n, prefix, top, ...)}, with n keys of the left scan, as many of the right, and then the right's
 * columns to add. The new scan lists those among its columns, named by the prefix and their number. Unless {@code top} is
 * zero, the right scan must give just that many top groups. {@code $no_lookup(reason)} says why there is no such offer.
 *
 * <p>Trino's own offer says nothing of what follows. So only a table's join with its own top groups is taken, as in a chart
 * of the largest few series, which is never worse: it only filters the scan.
 */
final class JoinPushdown {
    private static final FunctionName LOOKUP = new FunctionName("$lookup");
    private static final FunctionName NO_LOOKUP = new FunctionName("$no_lookup");

    private final ConnectorSession session;
    private final FilePlanner planner;
    private final LookupPlanner lookups;
    private final Declines declines;

    /**
     * @param columns those in use, by the names of the join condition's variables
     * @param allColumns the engine wants a successor for each, in use or not
     */
    record Side(
            SeracTableHandle table, Map<String, ColumnHandle> columns, Supplier<Collection<ColumnHandle>> allColumns) {
        Map<ColumnHandle, ColumnHandle> unchanged() {
            Map<ColumnHandle, ColumnHandle> successors = new HashMap<>();
            allColumns.get().forEach(column -> successors.put(column, column));
            return successors;
        }

        Expression expressionOf(ConnectorExpression operand) {
            return operand instanceof Constant constant
                    ? new Literal(constant)
                    : ((SeracColumnHandle) requireNonNull(columns.get(((Variable) operand).getName()))).expression();
        }
    }

    JoinPushdown(ConnectorSession session, FilePlanner planner, LookupPlanner lookups, Declines declines) {
        this.session = session;
        this.planner = planner;
        this.lookups = lookups;
        this.declines = declines;
    }

    Optional<JoinApplicationResult<ConnectorTableHandle>> apply(
            JoinType type, Side left, Side right, ConnectorExpression condition) {
        if (!(condition instanceof Call call)) {
            return Optional.empty();
        }
        if (call.getFunctionName().equals(NO_LOOKUP)) {
            declines.addJoin(session, left.table(), text(call.getArguments().getFirst()));
            return Optional.empty();
        }
        if (call.getFunctionName().equals(LOOKUP)) {
            return fromExtension(left, right, call.getArguments());
        }
        return type == JoinType.INNER && call.getFunctionName().equals(StandardFunctions.EQUAL_OPERATOR_FUNCTION_NAME)
                ? withTopGroups(left, right, call.getArguments())
                : Optional.empty();
    }

    private Optional<JoinApplicationResult<ConnectorTableHandle>> fromExtension(
            Side fact, Side dimension, List<ConnectorExpression> arguments) {
        LookupKind kind = LookupKind.valueOf(text(arguments.getFirst()));
        int keyCount = Math.toIntExact((long) ((Constant) arguments.get(1)).getValue());
        long top = (long) ((Constant) arguments.get(3)).getValue();
        ScanSpec spec = dimension.table().spec();
        if (top != 0
                && (spec.aggregation().isEmpty() || spec.topN().map(TopN::count).orElse(0L) != top)) {
            declines.addJoin(session, fact.table(), "the dimension is limited, and not to top groups that Serac finds");
            return Optional.empty();
        }
        List<ConnectorExpression> operands = arguments.subList(4, arguments.size());
        LookupPlanner.Request request = new LookupPlanner.Request(
                kind,
                fact.table(),
                operands.stream().limit(keyCount).map(fact::expressionOf).toList(),
                dimension.table(),
                operands.stream().skip(keyCount).map(dimension::expressionOf).toList());
        return plan(request).map(planned -> {
            List<SeracColumnHandle> columns =
                    new ArrayList<>(fact.table().columns().orElse(Set.of()));
            for (Column added : planned.added()) {
                columns.add(new SeracColumnHandle(text(arguments.get(2)) + InLookup.columnOf(added.fieldId()), added));
            }
            return new JoinApplicationResult<>(
                    planned.table().withColumns(columns), fact.unchanged(), dimension.unchanged(), false);
        });
    }

    private Optional<JoinApplicationResult<ConnectorTableHandle>> withTopGroups(
            Side left, Side right, List<ConnectorExpression> operands) {
        boolean groupsAreLeft = left.table().spec().aggregation().isPresent();
        Side rows = groupsAreLeft ? right : left;
        Side groups = groupsAreLeft ? left : right;
        Optional<Expression> key = operands.stream()
                .filter(operand ->
                        operand instanceof Variable variable && rows.columns().containsKey(variable.getName()))
                .findFirst()
                .map(rows::expressionOf);
        boolean onTheGroupsKey = operands.stream()
                .anyMatch(operand ->
                        operand instanceof Variable variable && groups.columns().containsKey(variable.getName()));
        if (key.isEmpty()
                || !onTheGroupsKey
                || !operands.getFirst().getType().equals(operands.getLast().getType())
                || !isKeyOfTopGroups(groups)
                || !rows.table().version().equals(groups.table().version())) {
            return Optional.empty();
        }
        List<Expression> groupsKey = List.of(new Column(0, key.get().type()));
        return plan(new LookupPlanner.Request(
                        LookupKind.SEMI, rows.table(), List.of(key.get()), groups.table(), groupsKey))
                .filter(planned -> !losesPruning(planned.table()))
                .map(planned -> {
                    // The engine wants no column twice in a scan, so the other side's key gets a name of its own.
                    SeracColumnHandle otherKey = new SeracColumnHandle(
                            "$lookup_key_" + rows.table().lookups().size(), key.get());
                    Map<ColumnHandle, ColumnHandle> ofRows = rows.unchanged();
                    Map<ColumnHandle, ColumnHandle> ofGroups = groups.unchanged();
                    groups.columns().values().forEach(column -> ofGroups.put(column, otherKey));
                    List<SeracColumnHandle> columns = new ArrayList<>(List.of(otherKey));
                    rows.columns().values().forEach(column -> columns.add((SeracColumnHandle) column));
                    return new JoinApplicationResult<>(
                            planned.table().withColumns(columns),
                            groupsAreLeft ? ofGroups : ofRows,
                            groupsAreLeft ? ofRows : ofGroups,
                            false);
                });
    }

    private Optional<LookupPlanner.Planned> plan(LookupPlanner.Request request) {
        return switch (lookups.plan(session, request)) {
            case LookupPlanner.Refused(String reason) -> {
                declines.addJoin(session, request.fact(), reason);
                yield Optional.empty();
            }
            case LookupPlanner.Planned planned -> {
                // The engine will not validate a scan that it no longer sees.
                PartitionFilterRule.check(session, request.dimension());
                yield Optional.of(planned);
            }
        };
    }

    private static String text(ConnectorExpression constant) {
        return ((Slice) ((Constant) constant).getValue()).toStringUtf8();
    }

    private static boolean isKeyOfTopGroups(Side side) {
        ScanSpec spec = side.table().spec();
        return spec.topN().isPresent()
                && spec.aggregation()
                        .filter(groups -> groups.keys().size() == 1)
                        .isPresent()
                && side.columns().size() == 1
                && ((SeracColumnHandle) side.columns().values().iterator().next()).fieldId() == 0;
    }

    /**
     * The engine's join prunes a scan of rows by its keys, but these keys come after planning. That matters unless the
     * groups open about as many files as the scan.
     */
    private boolean losesPruning(SeracTableHandle joined) {
        List<ScanUnit> read = joined.lookups()
                .getLast()
                .dimension()
                .plans()
                .getFirst()
                .decode()
                .read();
        long spare = 2 * read.stream().filter(unit -> unit.start() == 0).count();
        for (PlannedManifest manifest : planner.plan(
                joined.snapshot(), joined.spec().filter(), SessionSettings.planOptions(session), new Counters())) {
            spare -= manifest.files().size();
            if (spare < 0) {
                return true;
            }
        }
        return false;
    }
}
