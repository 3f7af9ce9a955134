package io.serac.planner.rule;

import io.trino.Session;
import io.trino.cost.CachingStatsProvider;
import io.trino.cost.StatsCalculator;
import io.trino.cost.StatsProvider;
import io.trino.spi.type.Type;
import io.trino.sql.PlannerContext;
import io.trino.sql.ir.Expression;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.optimizations.PlanOptimizer;
import io.trino.sql.planner.plan.FilterNode;
import io.trino.sql.planner.plan.GroupIdNode;
import io.trino.sql.planner.plan.JoinNode;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.PlanNodeId;
import io.trino.sql.planner.plan.ProjectNode;
import io.trino.sql.planner.plan.SemiJoinNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trino.sql.planner.plan.UnionNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Hands a request to the rule for a node's type, and holds what the rules need of one query. */
final class GroupingContext {
    private static final Map<Class<? extends PlanNode>, TypedRule<?>> RULES = Map.ofEntries(
            rule(TableScanNode.class, new GroupInTableScan()),
            rule(ProjectNode.class, new GroupBelowProject()),
            rule(FilterNode.class, new GroupBelowFilter()),
            rule(GroupIdNode.class, new GroupBelowGroupingSets()),
            rule(UnionNode.class, new GroupBelowUnion()),
            rule(JoinNode.class, new GroupBelowJoin()),
            rule(SemiJoinNode.class, new GroupBelowSemiJoin()));

    private final PlannerContext planner;
    private final PlanOptimizer.Context query;
    private final StatsProvider stats;
    private final Map<Question, Boolean> computed = new HashMap<>();
    private Optional<String> reason = Optional.empty();

    /** Plan nodes are equal only to themselves. */
    private record Question(PlanNode node, Expression expression) {}

    private record TypedRule<N extends PlanNode>(Class<N> type, GroupingRule<N> rule) {
        boolean computes(PlanNode node, Expression expression, GroupingContext context) {
            return rule.computes(type.cast(node), expression, context);
        }

        Optional<GroupedRows> group(PlanNode node, GroupRequest request, GroupingContext context) {
            return rule.group(type.cast(node), request, context);
        }
    }

    GroupingContext(PlannerContext planner, StatsCalculator statsCalculator, PlanOptimizer.Context query) {
        this.planner = planner;
        this.query = query;
        stats = new CachingStatsProvider(statsCalculator, query.session(), query.tableStatsProvider());
    }

    /** See {@link GroupingRule#computes}. */
    boolean computes(PlanNode node, Expression expression) {
        Question question = new Question(node, expression);
        Boolean answer = computed.get(question);
        if (answer == null) {
            TypedRule<?> rule = RULES.get(node.getClass());
            answer = rule != null && rule.computes(node, expression, this);
            computed.put(question, answer);
        }
        return answer;
    }

    Optional<GroupedRows> group(PlanNode node, GroupRequest request) {
        TypedRule<?> rule = RULES.get(node.getClass());
        return rule == null
                ? giveUp("the step " + node.getClass().getSimpleName().replaceFirst("Node$", "")
                        + " stands between the aggregation and the scan")
                : rule.group(node, request, this);
    }

    /** @param why what {@code system.scans} shows to the user */
    <T> Optional<T> giveUp(String why) {
        reason = Optional.of(why);
        return Optional.empty();
    }

    /** Why a rule last gave up. Empty if it was the plugin that declined, which keeps its own reasons. */
    Optional<String> takeReason() {
        Optional<String> taken = reason;
        reason = Optional.empty();
        return taken;
    }

    PlannerContext planner() {
        return planner;
    }

    PlanOptimizer.Context query() {
        return query;
    }

    Session session() {
        return query.session();
    }

    StatsProvider stats() {
        return stats;
    }

    PlanNodeId newId() {
        return query.idAllocator().getNextId();
    }

    Symbol newSymbol(String hint, Type type) {
        return query.symbolAllocator().newSymbol(hint, type);
    }

    private static <N extends PlanNode> Map.Entry<Class<N>, TypedRule<N>> rule(Class<N> type, GroupingRule<N> rule) {
        return Map.entry(type, new TypedRule<>(type, rule));
    }
}
