package io.serac.planner.rule;

import io.trino.sql.ir.Expression;
import io.trino.sql.planner.plan.PlanNode;
import java.util.Optional;

/**
 * Makes one kind of plan node work on groups in place of rows.
 *
 * <p>The plugin computes only expressions that cannot fail, so those may move anywhere. A rule leaves every other
 * expression in its node, where it meets the same values as before, once for each group. Errors therefore stay as they
 * were. Nodes and table handles are immutable, so a rule that gives up has changed nothing.
 */
interface GroupingRule<N extends PlanNode> {
    /** Whether a scan below the node would compute this expression over the node's outputs. */
    boolean computes(N node, Expression expression, GroupingContext context);

    /** Empty after a call of {@link GroupingContext#giveUp}. */
    Optional<GroupedRows> group(N node, GroupRequest request, GroupingContext context);
}
