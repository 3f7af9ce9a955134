package io.serac.planner.rule;

import static io.trino.sql.planner.ExpressionSymbolInliner.inlineSymbols;

import io.trino.Session;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.FunctionName;
import io.trino.sql.ir.Bind;
import io.trino.sql.ir.Case;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.Match;
import io.trino.sql.ir.MatchClause;
import io.trino.sql.ir.WhenClause;
import io.trino.sql.planner.ConnectorExpressionTranslator.SqlToConnectorExpressionTranslator;
import io.trino.sql.planner.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Trino's translation of deterministic expressions for a connector, which here also covers CASE and IF. */
final class ConditionalTranslator extends SqlToConnectorExpressionTranslator {
    /** Its arguments are each condition and its result, and then the default. */
    private static final FunctionName CASE = new FunctionName("$case");

    ConditionalTranslator(Session session) {
        super(session);
    }

    /** {@code CASE x WHEN 1 THEN ...} as {@code CASE WHEN x = 1 THEN ...}. */
    static Case toSearchedCase(Match match) {
        List<WhenClause> clauses = new ArrayList<>();
        for (MatchClause clause : match.clauses()) {
            List<Expression> values = new ArrayList<>();
            if (clause.predicate() instanceof Bind bind) {
                values.addAll(bind.values());
            }
            values.add(match.operand());
            List<Symbol> parameters = clause.lambda().arguments();
            Expression condition = inlineSymbols(
                    symbol -> parameters.contains(symbol)
                            ? values.get(parameters.indexOf(symbol))
                            : symbol.toSymbolReference(),
                    clause.lambda().body());
            clauses.add(new WhenClause(condition, clause.result()));
        }
        return new Case(clauses, match.defaultValue());
    }

    @Override
    protected Optional<ConnectorExpression> visitMatch(Match node, Context context) {
        return visitCase(toSearchedCase(node), context);
    }

    @Override
    protected Optional<ConnectorExpression> visitCase(Case node, Context context) {
        List<Expression> operands = new ArrayList<>();
        for (WhenClause clause : node.whenClauses()) {
            operands.add(clause.getOperand());
            operands.add(clause.getResult());
        }
        operands.add(node.defaultValue());

        List<ConnectorExpression> arguments = new ArrayList<>();
        for (Expression operand : operands) {
            Optional<ConnectorExpression> argument = process(operand, context);
            if (argument.isEmpty()) {
                return Optional.empty();
            }
            arguments.add(argument.get());
        }
        return Optional.of(new Call(node.type(), CASE, arguments));
    }
}
