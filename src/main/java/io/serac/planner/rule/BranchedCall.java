package io.serac.planner.rule;

import io.serac.planner.rule.GroupRequest.PartialCall;
import io.serac.planner.rule.GroupedRows.PartialColumn;
import io.trino.sql.ir.Case;
import io.trino.sql.ir.Cast;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.Match;
import io.trino.sql.ir.WhenClause;
import io.trino.sql.planner.plan.PlanNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A call whose argument may be a CASE that no scan computes whole, as when its condition is on a dimension. Each branch
 * is then aggregated on its own, the conditions become keys, and they choose among the branches for each group.
 *
 * @param branches one for each condition, and then the default; the call itself where there is no condition
 */
record BranchedCall(List<Expression> conditions, List<PartialCall> branches) {
    static BranchedCall of(PartialCall call, PlanNode source, GroupingContext context) {
        PartialCall folded = call.mapArguments(argument -> fold(argument, context));
        BranchedCall whole = new BranchedCall(List.of(), List.of(folded));
        if (folded.arguments().size() != 1) {
            return whole;
        }
        Expression argument = folded.arguments().getFirst();
        Case conditional = asCase(argument).orElse(null);
        if (conditional == null || context.computes(source, argument)) {
            return whole;
        }
        List<Expression> results = new ArrayList<>();
        conditional.whenClauses().forEach(clause -> results.add(fold(clause.getResult(), context)));
        results.add(fold(conditional.defaultValue(), context));
        // A branch is computed for rows that do not take it, so it must be one that cannot fail.
        if (!results.stream().allMatch(result -> context.computes(source, result))) {
            return whole;
        }
        return new BranchedCall(
                conditional.whenClauses().stream().map(WhenClause::getOperand).toList(),
                results.stream()
                        .map(result -> new PartialCall(call.function(), List.of(result)))
                        .toList());
    }

    /** The call's partial value for a group, given those of its branches. */
    Expression choose(List<PartialColumn> columns, UnaryOperator<Expression> overGroups) {
        Expression otherwise = columns.getLast().symbol().toSymbolReference();
        if (conditions.isEmpty()) {
            return otherwise;
        }
        return new Case(
                IntStream.range(0, conditions.size())
                        .mapToObj(branch -> new WhenClause(
                                overGroups.apply(conditions.get(branch)),
                                columns.get(branch).symbol().toSymbolReference()))
                        .toList(),
                otherwise);
    }

    /** Sees through the cast that widens the argument of a sum. */
    private static Optional<Case> asCase(Expression expression) {
        return switch (expression) {
            case Case conditional -> Optional.of(conditional);
            case Match match -> Optional.of(ConditionalTranslator.toSearchedCase(match));
            case Cast cast ->
                asCase(cast.expression())
                        .map(inner -> new Case(
                                inner.whenClauses().stream()
                                        .map(clause -> new WhenClause(
                                                clause.getOperand(),
                                                new Cast(clause.getResult(), cast.type(), cast.kind())))
                                        .toList(),
                                new Cast(inner.defaultValue(), cast.type(), cast.kind())));
            default -> Optional.empty();
        };
    }

    private static Expression fold(Expression expression, GroupingContext context) {
        return context.planner()
                .getExpressionOptimizer()
                .process(expression, context.session(), context.query().symbolAllocator(), Map.of())
                .orElse(expression);
    }
}
