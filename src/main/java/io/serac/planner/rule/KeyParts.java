package io.serac.planner.rule;

import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.sql.planner.DeterminismEvaluator.isDeterministic;
import static io.trino.sql.planner.SymbolsExtractor.extractUnique;

import io.trino.sql.ir.Expression;
import io.trino.sql.ir.ExpressionRewriter;
import io.trino.sql.ir.ExpressionTreeRewriter;
import io.trino.sql.ir.Lambda;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.PlanNode;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Groups first and computes after. Cuts a node's expressions into the largest parts that a scan computes, which become
 * keys of its source's groups, and the rest, which the node then evaluates once for each group.
 */
final class KeyParts {
    private final PlanNode source;
    private final Set<Symbol> columns;
    private final GroupingContext context;
    private final Set<Expression> parts = new LinkedHashSet<>();
    private Optional<String> obstacle = Optional.empty();

    KeyParts(PlanNode source, GroupingContext context) {
        this.source = source;
        this.context = context;
        columns = Set.copyOf(source.getOutputSymbols());
    }

    /** Makes the expression's value the same for all rows of a group. Columns of a join's other side are left alone. */
    void add(Expression expression) {
        if (!isDeterministic(expression)) {
            obstacle = Optional.of("an expression is not deterministic");
        } else if (isPart(expression)) {
            parts.add(expression);
        } else {
            addInputs(expression);
        }
    }

    /** The source's groups, with all the parts as keys. */
    Optional<GroupedRows> group(List<GroupRequest.PartialCall> calls) {
        return obstacle.isPresent()
                ? context.giveUp(obstacle.get())
                : context.group(source, new GroupRequest(parts, calls));
    }

    /** An expression that was added, over the groups. */
    Expression over(GroupedRows groups, Expression expression) {
        return ExpressionTreeRewriter.rewriteWith(
                new ExpressionRewriter<>() {
                    @Override
                    protected @Nullable Expression rewriteExpression(
                            Expression node, Void unused, ExpressionTreeRewriter<Void> rewriter) {
                        if (node instanceof Lambda) {
                            return node;
                        }
                        return parts.contains(node) ? groups.key(node) : null;
                    }
                },
                expression);
    }

    private void addInputs(Expression expression) {
        // What a lambda captures is in the Bind around it.
        if (expression instanceof Lambda) {
            return;
        }
        for (Expression child : expression.children()) {
            if (!isPart(child)) {
                addInputs(child);
            } else if (child.type().equals(DOUBLE) || child.type().equals(REAL)) {
                // Zero and negative zero are one group, but a function can tell them apart.
                if (child instanceof Reference) {
                    obstacle = Optional.of("Serac does not compute an expression over a floating-point column");
                }
                addInputs(child);
            } else {
                parts.add(child);
            }
        }
    }

    private boolean isPart(Expression expression) {
        if (expression instanceof Lambda) {
            return false;
        }
        Set<Symbol> symbols = extractUnique(expression);
        return !symbols.isEmpty()
                && columns.containsAll(symbols)
                && (expression instanceof Reference || context.computes(source, expression));
    }
}
