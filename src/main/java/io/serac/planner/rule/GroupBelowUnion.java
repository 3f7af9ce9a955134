package io.serac.planner.rule;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.sql.planner.ExpressionSymbolInliner.inlineSymbols;

import com.google.common.collect.ImmutableListMultimap;
import io.serac.planner.rule.GroupedRows.PartialColumn;
import io.serac.planner.rule.GroupedRows.Reduction;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.Assignments;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.ProjectNode;
import io.trino.sql.planner.plan.UnionNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** UNION ALL: groups each branch on its own. */
final class GroupBelowUnion implements GroupingRule<UnionNode> {
    @Override
    public boolean computes(UnionNode union, Expression expression, GroupingContext context) {
        return IntStream.range(0, union.getSources().size())
                .allMatch(branch -> context.computes(
                        union.getSources().get(branch), inBranch(union, branch).apply(expression)));
    }

    @Override
    public Optional<GroupedRows> group(UnionNode union, GroupRequest request, GroupingContext context) {
        List<GroupedRows> branches = new ArrayList<>();
        List<List<Expression>> rows = new ArrayList<>();
        for (int branch = 0; branch < union.getSources().size(); branch++) {
            UnaryOperator<Expression> inBranch = inBranch(union, branch);
            GroupRequest branchRequest = new GroupRequest(
                    request.keys().stream().map(inBranch).collect(toImmutableSet()),
                    request.calls().stream()
                            .map(call -> call.mapArguments(inBranch))
                            .toList());
            GroupedRows groups =
                    context.group(union.getSources().get(branch), branchRequest).orElse(null);
            if (groups == null) {
                return Optional.empty();
            }
            branches.add(groups);
            rows.add(Stream.concat(
                            request.keys().stream().map(inBranch).map(groups::key),
                            groups.partialSymbols().stream().map(Symbol::toSymbolReference))
                    .toList());
        }
        return Optional.of(union(request.keys(), branches, rows, context));
    }

    /**
     * @param branches the first of them describes the partial columns
     * @param rows for each branch, the keys and then the partial columns
     */
    static GroupedRows union(
            Iterable<Expression> requestedKeys,
            List<GroupedRows> branches,
            List<List<Expression>> rows,
            GroupingContext context) {
        List<Symbol> outputs = new ArrayList<>();
        Map<Expression, Expression> keys = new HashMap<>();
        for (Expression key : requestedKeys) {
            outputs.add(key instanceof Reference ? Symbol.from(key) : context.newSymbol("key", key.type()));
            keys.put(key, outputs.getLast().toSymbolReference());
        }
        List<PartialColumn> partials = new ArrayList<>();
        for (PartialColumn partial : branches.getFirst().partials()) {
            outputs.add(context.newSymbol("partial", partial.symbol().type()));
            partials.add(partial.withSymbol(outputs.getLast()));
        }

        List<PlanNode> sources = new ArrayList<>();
        ImmutableListMultimap.Builder<Symbol, Symbol> inputs = ImmutableListMultimap.builder();
        for (int branch = 0; branch < branches.size(); branch++) {
            Assignments.Builder assignments = Assignments.builder();
            for (int column = 0; column < outputs.size(); column++) {
                Symbol input = context.query().symbolAllocator().newSymbol(outputs.get(column));
                assignments.put(input, rows.get(branch).get(column));
                inputs.put(outputs.get(column), input);
            }
            sources.add(new ProjectNode(context.newId(), branches.get(branch).node(), assignments.build()));
        }
        return new GroupedRows(
                new UnionNode(context.newId(), sources, inputs.build(), outputs),
                keys,
                partials,
                branches.stream()
                        .map(GroupedRows::reduction)
                        .reduce(Reduction::plus)
                        .orElseThrow());
    }

    private static UnaryOperator<Expression> inBranch(UnionNode union, int branch) {
        Map<Symbol, Reference> inputs = union.sourceSymbolMap(branch);
        return expression -> inlineSymbols(inputs, expression);
    }
}
