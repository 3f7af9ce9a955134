package io.serac.connector.plan;

import com.google.inject.Inject;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.session.SessionSettings;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.InLookup;
import io.serac.plan.ColumnEstimate;
import io.serac.plan.Estimates;
import io.serac.plan.Estimator;
import io.serac.plan.ScanThreads;
import io.serac.plan.TopN;
import io.serac.type.TypeMapping;
import io.trino.spi.NodeManager;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.statistics.ColumnStatistics;
import io.trino.spi.statistics.DoubleRange;
import io.trino.spi.statistics.Estimate;
import io.trino.spi.statistics.TableStatistics;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;
import java.util.List;
import java.util.Optional;

/** Statistics for the optimizer. An enforced filter is gone from the engine's plan, so they allow for it. */
public final class ScanStatistics {
    // How much larger values are in memory than in files: a rough mean, and what the bundled connector assumes
    private static final double TEXT_EXPANSION = 2.7;
    private static final double BINARY_EXPANSION = 1.4;

    /** With nothing known of a call, the engine has no estimate for HAVING, and orders no join above it. */
    private static final ColumnStatistics CALL_RESULTS =
            ColumnStatistics.builder().setNullsFraction(Estimate.zero()).build();

    private final Estimator estimator;
    private final TypeMapping types;
    private final NodeManager nodes;

    @Inject
    ScanStatistics(Estimator estimator, TypeMapping types, NodeManager nodes) {
        this.estimator = estimator;
        this.types = types;
        this.nodes = nodes;
    }

    public TableStatistics of(ConnectorSession session, SeracTableHandle table) {
        if (table.spec().aggregation().isPresent()) {
            return ofGroups(session, table, table.spec().aggregation().get().keys());
        }
        List<SeracColumnHandle> columns = table.columns()
                .map(List::copyOf)
                .orElseGet(() -> table.snapshot().schema().columns().stream()
                        .map(field -> SeracColumnHandle.of(field, types))
                        .toList());

        Estimates estimates = estimator.estimate(
                table.snapshot(),
                table.spec().filter(),
                columns.stream().map(SeracColumnHandle::expression).toList(),
                SessionSettings.planOptions(session));
        double rows = estimates.rows();
        TableStatistics.Builder statistics = TableStatistics.builder().setRowCount(Estimate.of(rows));
        if (rows > 0) {
            for (SeracColumnHandle column : columns) {
                statistics.setColumnStatistics(
                        column, describe(column.type(), estimates.of(column.expression()), rows));
            }
        }
        return statistics.build();
    }

    /** The engine's own estimate for the aggregation would lose its keys' statistics, and a join above it its order. */
    private TableStatistics ofGroups(ConnectorSession session, SeracTableHandle table, List<Expression> keys) {
        if (keys.isEmpty()) {
            return TableStatistics.builder().setRowCount(Estimate.of(1)).build();
        }
        // Joins above the scan are ordered by what its look-ups are expected to leave.
        List<Expression> filter = InLookup.withExpectedKeys(table.spec().filter());
        Estimates estimates = estimator.estimate(table.snapshot(), filter, keys, SessionSettings.planOptions(session));
        double groups = Math.min(
                keys.stream().mapToDouble(estimates::groups).reduce(1, (left, right) -> left * right),
                Math.min(estimates.rows(), table.spec().topN().map(TopN::count).orElse(Long.MAX_VALUE)));
        if (table.spec().isPartiallyAggregated()) {
            // Each split may have every group.
            groups =
                    Math.min(groups * Math.max(nodes.getWorkerNodes().size(), 1) * ScanThreads.CORES, estimates.rows());
        }
        TableStatistics.Builder statistics = TableStatistics.builder().setRowCount(Estimate.of(groups));
        for (SeracColumnHandle column : table.columns().orElseThrow()) {
            if (groups > 0 && column.expression() instanceof Column output) {
                // An aggregated scan's columns are numbered: the keys, and then the calls.
                statistics.setColumnStatistics(
                        column,
                        output.fieldId() < keys.size()
                                ? describe(column.type(), estimates.of(keys.get(output.fieldId())), groups)
                                : CALL_RESULTS);
            }
        }
        return statistics.build();
    }

    private static ColumnStatistics describe(Type type, ColumnEstimate values, double rows) {
        double expansion = type instanceof VarcharType
                ? TEXT_EXPANSION
                : type instanceof VarbinaryType ? BINARY_EXPANSION : Double.NaN;
        return new ColumnStatistics(
                estimate(values.nullFraction()),
                estimate(Math.min(values.distinctValues(), rows)),
                estimate(values.bytesPerRow() > 0 ? Math.floor(values.bytesPerRow() * rows * expansion) : Double.NaN),
                values.isBounded() && values.low() <= values.high()
                        ? Optional.of(new DoubleRange(values.low(), values.high()))
                        : Optional.empty());
    }

    private static Estimate estimate(double value) {
        return Double.isFinite(value) ? Estimate.of(value) : Estimate.unknown();
    }
}
