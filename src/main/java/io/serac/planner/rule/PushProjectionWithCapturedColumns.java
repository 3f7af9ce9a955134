package io.serac.planner.rule;

import static io.trino.sql.planner.ExpressionSymbolInliner.inlineSymbols;
import static io.trino.sql.planner.PartialTranslator.extractPartialTranslations;
import static io.trino.sql.planner.SymbolsExtractor.extractUnique;

import io.trino.cost.ScalarStatsCalculator;
import io.trino.matching.Captures;
import io.trino.sql.PlannerContext;
import io.trino.sql.ir.Bind;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.NodeRef;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.iterative.rule.PushProjectionIntoTableScan;
import io.trino.sql.planner.plan.Assignments;
import io.trino.sql.planner.plan.ProjectNode;
import io.trino.sql.planner.plan.TableScanNode;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Trino's rule neither offers nor renames the columns that an untranslatable lambda captures, so the plan breaks if the
 * connector accepts anything beside that lambda. This one offers them as columns of their own, and renames them.
 */
public final class PushProjectionWithCapturedColumns extends PushProjectionIntoTableScan {
    public PushProjectionWithCapturedColumns(PlannerContext plannerContext, ScalarStatsCalculator statsCalculator) {
        super(plannerContext, statsCalculator);
    }

    @Override
    public Result apply(ProjectNode project, Captures captures, Context context) {
        TableScanNode scan = (TableScanNode) context.getLookup().resolve(project.getSource());
        Set<Symbol> captured = new LinkedHashSet<>();
        if (SeracScans.isSerac(scan)) {
            for (Expression expression : project.getAssignments().expressions()) {
                collectCaptured(
                        expression,
                        extractPartialTranslations(expression, context.getSession())
                                .keySet(),
                        captured);
            }
            captured.retainAll(scan.getOutputSymbols());
        }
        if (captured.isEmpty()) {
            return super.apply(project, captures, context);
        }

        Map<Symbol, Symbol> copies = new LinkedHashMap<>();
        Assignments.Builder widened = Assignments.builder().putAll(project.getAssignments());
        for (Symbol symbol : captured) {
            Symbol copy = context.getSymbolAllocator().newSymbol(symbol);
            copies.put(symbol, copy);
            widened.put(copy, symbol.toSymbolReference());
        }
        Result result =
                super.apply(new ProjectNode(project.getId(), project.getSource(), widened.build()), captures, context);
        if (result.isEmpty()) {
            return result;
        }

        ProjectNode pushed = (ProjectNode) result.transformedPlan().orElseThrow();
        Assignments renamed = pushed.getAssignments()
                .filter(project.getOutputSymbols())
                .rewrite(expression -> inlineSymbols(
                        symbol -> copies.containsKey(symbol)
                                ? pushed.getAssignments().get(copies.get(symbol))
                                : symbol.toSymbolReference(),
                        expression));
        return Result.ofPlanNode(new ProjectNode(pushed.getId(), pushed.getSource(), renamed));
    }

    private static void collectCaptured(Expression expression, Set<NodeRef<Expression>> offered, Set<Symbol> captured) {
        if (offered.contains(NodeRef.of(expression))) {
            return;
        }
        if (expression instanceof Bind) {
            captured.addAll(extractUnique(expression));
        } else {
            expression.children().forEach(child -> collectCaptured(child, offered, captured));
        }
    }
}
