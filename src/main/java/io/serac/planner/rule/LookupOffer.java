package io.serac.planner.rule;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Objects.requireNonNull;

import io.airlift.slice.Slices;
import io.trino.metadata.TableHandle;
import io.trino.spi.connector.BasicRelationStatistics;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.JoinApplicationResult;
import io.trino.spi.connector.JoinStatistics;
import io.trino.spi.connector.JoinType;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.predicate.TupleDomain;
import io.trino.sql.ir.Expression;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.AggregationNode;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.ProjectNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trino.sql.planner.plan.TopNNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A dimension, ready to be offered to a scan. The offer is an ordinary one of a join, whose condition is
 * {@code $lookup(kind, n, prefix, top, ...)}, with n keys of the scan, as many of the dimension, and then the columns to
 * add. The plugin names those columns with the prefix and their number.
 *
 * @param top if not zero, the dimension's scan must itself give just this many top groups
 * @param columns the dimension's keys, and then one for each of {@code added}
 */
record LookupOffer(
        String kind,
        long top,
        TableScanNode dimension,
        List<GroupInTableScan.Operand> columns,
        List<Symbol> added,
        GroupingContext context) {
    private static final FunctionName LOOKUP = new FunctionName("$lookup");
    private static final JoinStatistics NO_STATISTICS = new JoinStatistics() {
        @Override
        public Optional<BasicRelationStatistics> getLeftStatistics() {
            return Optional.empty();
        }

        @Override
        public Optional<BasicRelationStatistics> getRightStatistics() {
            return Optional.empty();
        }

        @Override
        public Optional<BasicRelationStatistics> getJoinStatistics() {
            return Optional.empty();
        }
    };

    /** Empty unless the node is a scan of Serac's, below projections that it computes and perhaps a top-N or a DISTINCT of the keys. */
    static Optional<LookupOffer> of(
            PlanNode node, List<Symbol> keys, List<Symbol> added, boolean inner, GroupingContext context) {
        boolean semi = false;
        long top = 0;
        List<Expression> columns = Stream.concat(keys.stream(), added.stream())
                .<Expression>map(Symbol::toSymbolReference)
                .toList();
        PlanNode current = node;
        while (!(current instanceof TableScanNode scan)) {
            if (current instanceof ProjectNode project) {
                Optional<List<Expression>> inlined = GroupBelowProject.inlineAll(project, columns);
                if (inlined.isEmpty()) {
                    return Optional.empty();
                }
                columns = inlined.get();
            } else if (current instanceof AggregationNode distinct
                    && inner
                    && added.isEmpty()
                    && isDistinctOf(distinct, columns)) {
                semi = true;
            } else if (current instanceof TopNNode topN
                    && topN.getSource() instanceof TableScanNode
                    && topN.getCount() > 0) {
                top = topN.getCount();
            } else {
                return Optional.empty();
            }
            current = current.getSources().getFirst();
        }
        String kind = semi ? "SEMI" : inner ? "INNER" : "LEFT";
        long count = top;
        return operands(scan, columns, context)
                .map(operands -> new LookupOffer(kind, count, scan, operands, added, context));
    }

    /** Tells the plugin why a join above its scan is no look-up. */
    static void report(TableScanNode scan, String reason, GroupingContext context) {
        offer(
                scan,
                scan,
                new Call(BOOLEAN, new FunctionName("$no_lookup"), List.of(text(reason))),
                Map.of(),
                Map.of(),
                context);
    }

    /** The scan with the look-up, and with the added columns among its outputs. */
    Optional<TableScanNode> makeTo(TableScanNode scan, List<Expression> keys) {
        if (!GroupInTableScan.isOpen(scan, context)) {
            return Optional.empty();
        }
        Optional<List<GroupInTableScan.Operand>> keyOperands = operands(scan, keys, context);
        if (keyOperands.isEmpty()
                || !scan.getTable().catalogHandle().equals(dimension.getTable().catalogHandle())) {
            report(
                    scan,
                    keyOperands.isEmpty() ? "Serac does not compute its key" : "its other side is in another catalog",
                    context);
            return Optional.empty();
        }
        String prefix = "$lookup_" + context.newId() + "_";
        Map<String, ColumnHandle> ours = new HashMap<>();
        Map<String, ColumnHandle> theirs = new HashMap<>();
        List<ConnectorExpression> arguments = new ArrayList<>(
                List.of(text(kind), new Constant((long) keys.size(), BIGINT), text(prefix), new Constant(top, BIGINT)));
        keyOperands.get().forEach(key -> arguments.add(key.declareIn(ours)));
        columns.forEach(column -> arguments.add(column.declareIn(theirs)));
        return offer(scan, dimension, new Call(BOOLEAN, LOOKUP, arguments), ours, theirs, context)
                .map(table -> withAddedColumns(scan, table, prefix));
    }

    private TableScanNode withAddedColumns(TableScanNode scan, TableHandle table, String prefix) {
        Map<String, ColumnHandle> byName = context.planner().getMetadata().getColumnHandles(context.session(), table);
        Map<Symbol, ColumnHandle> assignments = new LinkedHashMap<>(scan.getAssignments());
        for (int column = 0; column < added.size(); column++) {
            assignments.put(added.get(column), requireNonNull(byName.get(prefix + column)));
        }
        return new TableScanNode(
                context.newId(),
                table,
                Stream.concat(scan.getOutputSymbols().stream(), added.stream()).toList(),
                assignments,
                TupleDomain.all(),
                Optional.empty(),
                false,
                Optional.empty());
    }

    /** An inner join with the distinct values of its keys keeps each row that has a match, once. */
    private static boolean isDistinctOf(AggregationNode node, List<Expression> keys) {
        return node.producesDistinctRows()
                && node.getStep() == AggregationNode.Step.SINGLE
                && node.getGroupingKeys().stream()
                        .map(Symbol::toSymbolReference)
                        .collect(toImmutableSet())
                        .equals(Set.copyOf(keys));
    }

    private static Optional<List<GroupInTableScan.Operand>> operands(
            TableScanNode scan, List<Expression> expressions, GroupingContext context) {
        List<GroupInTableScan.Operand> operands = expressions.stream()
                .filter(_ -> GroupInTableScan.isOpen(scan, context))
                .flatMap(expression -> GroupInTableScan.column(scan, expression, context).stream())
                .toList();
        return Optional.of(operands).filter(_ -> operands.size() == expressions.size());
    }

    private static Optional<TableHandle> offer(
            TableScanNode left,
            TableScanNode right,
            ConnectorExpression condition,
            Map<String, ColumnHandle> leftColumns,
            Map<String, ColumnHandle> rightColumns,
            GroupingContext context) {
        return context.planner()
                .getMetadata()
                .applyJoin(
                        context.session(),
                        JoinType.INNER,
                        left.getTable(),
                        right.getTable(),
                        condition,
                        leftColumns,
                        rightColumns,
                        NO_STATISTICS)
                .map(JoinApplicationResult::getTableHandle);
    }

    private static ConnectorExpression text(String text) {
        return new Constant(Slices.utf8Slice(text), VARCHAR);
    }
}
