package io.serac.connector.read;

import static io.trino.spi.expression.StandardFunctions.EQUAL_OPERATOR_FUNCTION_NAME;

import io.serac.aggregate.planning.EncodedSummaryPlan;
import io.serac.aggregate.planning.SummaryPlan;
import io.serac.connector.aggregate.AggregateSplits;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.handle.Subquery;
import io.serac.connector.session.SessionSettings;
import io.serac.connector.session.Shortcut;
import io.serac.expression.Expression;
import io.serac.expression.InSubquery;
import io.serac.expression.value.NativeValues;
import io.serac.metrics.Counters;
import io.serac.plan.FilePlanner;
import io.serac.plan.PlannedManifest;
import io.serac.plan.ScanSpec;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.JoinApplicationResult;
import io.trino.spi.connector.JoinType;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Variable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Takes over one kind of join: that of a table with the top groups of an aggregation over the same table, as in a chart
 * of the largest few series. Each key is there once, so the join only filters the scan, and an aggregation can follow.
 */
final class JoinPushdown {
    /** The subquery's units travel in the handle, to every task and into the query's history. */
    private static final int MAX_UNITS = 5_000;

    private final ConnectorSession session;
    private final FilePlanner planner;
    private final AggregateSplits splits;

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
    }

    JoinPushdown(ConnectorSession session, FilePlanner planner, AggregateSplits splits) {
        this.session = session;
        this.planner = planner;
        this.splits = splits;
    }

    Optional<JoinApplicationResult<ConnectorTableHandle>> apply(
            JoinType type, Side left, Side right, ConnectorExpression condition) {
        boolean groupsAreLeft = left.table().spec().aggregation().isPresent();
        Side rows = groupsAreLeft ? right : left;
        Side groups = groupsAreLeft ? left : right;
        if (!Shortcut.JOIN_PUSHDOWN.isOn(session)
                || type != JoinType.INNER
                || !isPlainScan(rows.table())
                || !isKeyOfTopGroups(groups)
                || !rows.table().version().equals(groups.table().version())) {
            return Optional.empty();
        }
        Optional<Expression> key = joinKey(condition, rows, groups);
        if (key.isEmpty()) {
            return Optional.empty();
        }
        List<SummaryPlan> plans = splits.plansOfOneOwner(session, groups.table());
        if (plans.stream().mapToLong(SummaryPlan::unitCount).sum() > MAX_UNITS
                || losesPruning(rows.table(), plans.getFirst())) {
            return Optional.empty();
        }
        // The engine will not validate a scan that it no longer sees.
        PartitionFilterRule.check(session, groups.table());

        // The engine wants no column twice in a scan, so the other side's key gets a name of its own.
        SeracColumnHandle otherKey = new SeracColumnHandle("$subquery_key", key.get());
        Map<ColumnHandle, ColumnHandle> ofRows = rows.unchanged();
        Map<ColumnHandle, ColumnHandle> ofGroups = groups.unchanged();
        groups.columns().values().forEach(column -> ofGroups.put(column, otherKey));
        List<SeracColumnHandle> columns = new ArrayList<>(List.of(otherKey));
        rows.columns().values().forEach(column -> columns.add((SeracColumnHandle) column));
        return Optional.of(new JoinApplicationResult<>(
                filtered(rows.table(), key.get(), groups.table().spec(), plans).withColumns(columns),
                groupsAreLeft ? ofGroups : ofRows,
                groupsAreLeft ? ofRows : ofGroups,
                false));
    }

    private static boolean isPlainScan(SeracTableHandle table) {
        ScanSpec spec = table.spec();
        return table.subquery().isEmpty() && spec.equals(ScanSpec.ALL_ROWS.withFilter(spec.filter()));
    }

    private static boolean isKeyOfTopGroups(Side side) {
        ScanSpec spec = side.table().spec();
        return side.table().subquery().isEmpty()
                && spec.topN().isPresent()
                && spec.aggregation()
                        .filter(groups -> groups.keys().size() == 1)
                        .isPresent()
                && side.columns().size() == 1
                && ((SeracColumnHandle) side.columns().values().iterator().next()).fieldId() == 0;
    }

    /** What the rows are joined on, if that is one equality. A domain cannot say how NaN and the two zeros join. */
    private static Optional<Expression> joinKey(ConnectorExpression condition, Side rows, Side groups) {
        if (!(condition instanceof Call call)
                || !call.getFunctionName().equals(EQUAL_OPERATOR_FUNCTION_NAME)
                || !(call.getArguments().getFirst() instanceof Variable first)
                || !(call.getArguments().getLast() instanceof Variable second)
                || !first.getType().equals(second.getType())
                || !NativeValues.isOrdered(first.getType())
                || NativeValues.isFloatingPoint(first.getType())) {
            return Optional.empty();
        }
        boolean groupsFirst = groups.columns().containsKey(first.getName());
        if (!groupsFirst && !groups.columns().containsKey(second.getName())) {
            return Optional.empty();
        }
        return Optional.ofNullable((SeracColumnHandle) rows.columns().get((groupsFirst ? second : first).getName()))
                .map(SeracColumnHandle::expression);
    }

    /**
     * The engine's join prunes files by its keys, but these keys come after planning. That matters unless the subquery
     * opens about as many files as the scan.
     */
    private boolean losesPruning(SeracTableHandle rows, SummaryPlan subquery) {
        long spare =
                2 * subquery.read().stream().filter(unit -> unit.start() == 0).count();
        for (PlannedManifest manifest : planner.plan(
                rows.snapshot(), rows.spec().filter(), SessionSettings.planOptions(session), new Counters())) {
            spare -= manifest.files().size();
            if (spare < 0) {
                return true;
            }
        }
        return false;
    }

    private static SeracTableHandle filtered(
            SeracTableHandle rows, Expression key, ScanSpec groups, List<SummaryPlan> plans) {
        List<Expression> filter = new ArrayList<>(rows.spec().filter());
        filter.add(new InSubquery(key, groups.topN().orElseThrow().count()));
        return rows.withSpec(rows.spec().withFilter(filter))
                .withSubquery(new Subquery(
                        groups, plans.stream().map(EncodedSummaryPlan::of).toList()));
    }
}
