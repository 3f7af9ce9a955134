package io.serac.planner.rule;

import static io.trino.sql.ir.IrUtils.preOrder;
import static io.trino.sql.planner.DeterminismEvaluator.isDeterministic;
import static io.trino.sql.planner.ExpressionSymbolInliner.inlineSymbols;

import io.serac.planner.rule.GroupRequest.PartialCall;
import io.serac.planner.rule.GroupedRows.PartialColumn;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.Assignments;
import io.trino.sql.planner.plan.ProjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Groups by the inputs of a projection's keys, and computes the keys from the groups. A constant key needs no input. */
final class GroupBelowProject implements GroupingRule<ProjectNode> {
    /** Each of a stack of projections may use the one below twice, which doubles an expression that is inlined. */
    private static final int MAX_NODES = 1_000;

    @Override
    public boolean computes(ProjectNode project, Expression expression, GroupingContext context) {
        Expression inlined = inline(project, expression);
        return isMovable(inlined) && context.computes(project.getSource(), inlined);
    }

    @Override
    public Optional<GroupedRows> group(ProjectNode project, GroupRequest request, GroupingContext context) {
        KeyParts parts = new KeyParts(project.getSource(), context);
        Map<Expression, Expression> inlinedKeys = new LinkedHashMap<>();
        for (Expression key : request.keys()) {
            Expression inlined = inline(project, key);
            inlinedKeys.put(key, inlined);
            parts.add(inlined);
        }

        List<BranchedCall> calls = new ArrayList<>();
        for (PartialCall call : request.calls()) {
            PartialCall inlined = call.mapArguments(argument -> inline(project, argument));
            if (!inlined.arguments().stream().allMatch(GroupBelowProject::isMovable)) {
                return context.giveUp("an argument of an aggregate is not deterministic, or is too large");
            }
            calls.add(BranchedCall.of(inlined, project.getSource(), context));
            calls.getLast().conditions().forEach(parts::add);
        }
        List<PartialCall> branches = calls.stream()
                .flatMap(call -> call.branches().stream())
                .distinct()
                .toList();

        return parts.group(branches).map(groups -> {
            Assignments.Builder assignments = Assignments.builder();
            Map<Expression, Expression> keys = new HashMap<>();
            inlinedKeys.forEach((key, inlined) -> {
                Symbol symbol = key instanceof Reference ? Symbol.from(key) : context.newSymbol("key", key.type());
                assignments.put(symbol, parts.over(groups, inlined));
                keys.put(key, symbol.toSymbolReference());
            });
            List<PartialColumn> partials = new ArrayList<>();
            for (BranchedCall call : calls) {
                List<PartialColumn> columns = call.branches().stream()
                        .map(branch -> groups.partials().get(branches.indexOf(branch)))
                        .toList();
                Expression chosen = call.choose(columns, condition -> parts.over(groups, condition));
                Symbol symbol =
                        chosen instanceof Reference ? Symbol.from(chosen) : context.newSymbol("partial", chosen.type());
                assignments.put(symbol, chosen);
                partials.add(columns.getFirst().withSymbol(symbol));
            }
            return new GroupedRows(
                    new ProjectNode(context.newId(), groups.node(), assignments.build()),
                    keys,
                    partials,
                    groups.reduction());
        });
    }

    /** The expressions over the projection's source, or empty if one cannot be moved there. */
    static Optional<List<Expression>> inlineAll(ProjectNode project, List<Expression> expressions) {
        return Optional.of(expressions.stream()
                        .map(expression -> inline(project, expression))
                        .toList())
                .filter(inlined -> inlined.stream().allMatch(GroupBelowProject::isMovable));
    }

    private static Expression inline(ProjectNode project, Expression expression) {
        return inlineSymbols(project.getAssignments().assignments(), expression);
    }

    private static boolean isMovable(Expression expression) {
        return preOrder(expression).limit(MAX_NODES + 1).count() <= MAX_NODES && isDeterministic(expression);
    }
}
