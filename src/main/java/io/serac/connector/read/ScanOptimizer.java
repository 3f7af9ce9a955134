package io.serac.connector.read;

import com.google.inject.Inject;
import io.serac.connector.aggregate.AggregateSplits;
import io.serac.connector.aggregate.AggregationPushdown;
import io.serac.connector.aggregate.Declines;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.lookup.LookupPlanner;
import io.serac.connector.partial.PartialAggregationPushdown;
import io.serac.connector.plan.ScanProperties;
import io.serac.connector.plan.ScanStatistics;
import io.serac.connector.session.Shortcut;
import io.serac.plan.FilePlanner;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableProperties;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.JoinApplicationResult;
import io.trino.spi.connector.JoinType;
import io.trino.spi.connector.LimitApplicationResult;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.connector.SortItem;
import io.trino.spi.connector.TopNApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.statistics.TableStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Answers the optimizer's questions about a scan, and hands each of its offers to the class for that kind. One instance
 * serves one transaction.
 */
public final class ScanOptimizer {
    private final TableColumns tableColumns;
    private final FilePlanner planner;
    private final ScanStatistics statistics;
    private final ScanProperties properties;
    private final AggregationPushdown aggregation;
    private final PartialAggregationPushdown partialAggregation;
    private final AggregateSplits aggregateSplits;
    private final LookupPlanner lookups;
    private final Declines declines;
    private final SelfJoins selfJoins = new SelfJoins();

    @Inject
    ScanOptimizer(
            TableColumns tableColumns,
            FilePlanner planner,
            ScanStatistics statistics,
            ScanProperties properties,
            AggregationPushdown aggregation,
            Declines declines,
            PartialAggregationPushdown partialAggregation,
            LookupPlanner lookups,
            AggregateSplits aggregateSplits) {
        this.tableColumns = tableColumns;
        this.planner = planner;
        this.statistics = statistics;
        this.properties = properties;
        this.aggregation = aggregation;
        this.partialAggregation = partialAggregation;
        this.aggregateSplits = aggregateSplits;
        this.lookups = lookups;
        this.declines = declines;
    }

    public TableStatistics getTableStatistics(ConnectorSession session, ConnectorTableHandle handle) {
        SeracTableHandle table = SeracTableHandle.from(handle);
        selfJoins.noteEstimate(session, table);
        return Shortcut.STATISTICS.isOn(session) ? statistics.of(session, table) : TableStatistics.empty();
    }

    public ConnectorTableProperties getTableProperties(ConnectorTableHandle handle) {
        SeracTableHandle table = SeracTableHandle.from(handle);
        selfJoins.noteProperties(table);
        return properties.of(table);
    }

    public Optional<ConnectorTableHandle> applyPartitioning(
            ConnectorSession session,
            ConnectorTableHandle handle,
            Optional<ConnectorPartitioningHandle> partitioning,
            List<ColumnHandle> columns) {
        return properties.applyPartitioning(session, SeracTableHandle.from(handle), partitioning, columns);
    }

    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(
            ConnectorSession session, ConnectorTableHandle handle, Constraint constraint) {
        return FilterPushdown.apply(session, SeracTableHandle.from(handle), constraint, planner);
    }

    public Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(
            ConnectorSession session,
            ConnectorTableHandle handle,
            List<ConnectorExpression> projections,
            Map<String, ColumnHandle> variables) {
        SeracTableHandle table = SeracTableHandle.from(handle);
        Optional<ProjectionApplicationResult<ConnectorTableHandle>> result =
                ProjectionPushdown.apply(session, table, projections, variables, planner);
        // After a result, the engine offers what is left again.
        if (result.isEmpty() && table.spec().aggregation().isEmpty()) {
            declines.addProjections(session, table, projections, variables);
        }
        return result;
    }

    public Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(
            ConnectorSession session,
            ConnectorTableHandle handle,
            List<AggregateFunction> aggregates,
            Map<String, ColumnHandle> variables,
            List<List<ColumnHandle>> groupingSets) {
        if (PartialAggregationPushdown.isFromExtension(aggregates)) {
            return partialAggregation.apply(
                    session, SeracTableHandle.from(handle), aggregates, variables, groupingSets.getFirst());
        }
        return aggregation.apply(session, SeracTableHandle.from(handle), aggregates, variables, groupingSets);
    }

    public Optional<LimitApplicationResult<ConnectorTableHandle>> applyLimit(
            ConnectorSession session, ConnectorTableHandle handle, long limit) {
        return OrderPushdown.applyLimit(session, SeracTableHandle.from(handle), limit);
    }

    public Optional<TopNApplicationResult<ConnectorTableHandle>> applyTopN(
            ConnectorSession session,
            ConnectorTableHandle handle,
            long count,
            List<SortItem> sortItems,
            Map<String, ColumnHandle> variables) {
        return OrderPushdown.applyTopN(
                session, SeracTableHandle.from(handle), count, sortItems, variables, aggregateSplits, selfJoins);
    }

    public Optional<JoinApplicationResult<ConnectorTableHandle>> applyJoin(
            ConnectorSession session,
            JoinType type,
            ConnectorTableHandle left,
            ConnectorTableHandle right,
            ConnectorExpression condition,
            Map<String, ColumnHandle> leftColumns,
            Map<String, ColumnHandle> rightColumns) {
        return new JoinPushdown(session, planner, lookups, declines)
                .apply(
                        type,
                        new JoinPushdown.Side(
                                SeracTableHandle.from(left),
                                leftColumns,
                                () -> tableColumns.getColumnHandles(left).values()),
                        new JoinPushdown.Side(
                                SeracTableHandle.from(right),
                                rightColumns,
                                () -> tableColumns.getColumnHandles(right).values()),
                        condition);
    }

    public void cleanupQuery(ConnectorSession session) {
        declines.forget(session);
    }

    public void validateScan(ConnectorSession session, ConnectorTableHandle handle) {
        PartitionFilterRule.check(session, SeracTableHandle.from(handle));
    }
}
