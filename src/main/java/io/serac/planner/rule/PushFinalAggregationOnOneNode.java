package io.serac.planner.rule;

import io.trino.cost.TaskCountEstimator;
import io.trino.matching.Captures;
import io.trino.sql.PlannerContext;
import io.trino.sql.planner.iterative.rule.PushAggregationIntoTableScan;
import io.trino.sql.planner.plan.AggregationNode;
import io.trino.sql.planner.plan.TableScanNode;

/**
 * Trino's offer of a whole aggregation, which on a cluster waits until a partial one has been tried. Where a whole aggregation runs depends
 * on the table's size, so its summaries would be lost as the table grows. A partial one keeps each file on its worker.
 */
public final class PushFinalAggregationOnOneNode extends PushAggregationIntoTableScan {
    private final TaskCountEstimator taskCounts;

    public PushFinalAggregationOnOneNode(PlannerContext plannerContext, TaskCountEstimator taskCounts) {
        super(plannerContext);
        this.taskCounts = taskCounts;
    }

    @Override
    public Result apply(AggregationNode node, Captures captures, Context context) {
        TableScanNode scan = (TableScanNode) context.getLookup().resolve(node.getSource());
        if (SeracScans.isEnabled(scan, context.getSession())
                && taskCounts.estimateSourceDistributedTaskCount(context.getSession()) > 1) {
            return Result.empty();
        }
        return super.apply(node, captures, context);
    }
}
