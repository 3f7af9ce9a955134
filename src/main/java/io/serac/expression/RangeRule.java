package io.serac.expression;

import io.serac.type.Ranges;
import io.serac.type.ValueRange;
import java.util.Arrays;
import java.util.Objects;

/** What one node of an expression makes of its arguments' ranges. Where an argument may fail, nothing is known. */
abstract class RangeRule {
    final RangeRule[] arguments;
    private final boolean canFailItself;
    private final boolean canFail;

    RangeRule(Expression expression) {
        arguments = expression.arguments().stream().map(RangeRule::of).toArray(RangeRule[]::new);
        canFailItself = Expressions.canFailItself(expression);
        canFail = canFailItself || Arrays.stream(arguments).anyMatch(argument -> argument.canFail);
    }

    static RangeRule of(Expression expression) {
        return switch (expression) {
            case Column column -> new ValueRule.OfColumn(column);
            case Literal literal -> new ValueRule.OfLiteral(literal);
            case InDomain predicate -> new PredicateRule.OfDomain(predicate);
            case InLookup predicate -> new PredicateRule.Unknown(predicate);
            case Like like -> new PredicateRule.OfLike(like);
            case FunctionCall call -> new ValueRule.OfFunction(call);
            case Call call ->
                switch (call.operator()) {
                    case AND, OR, NOT -> new PredicateRule.OfLogic(call);
                    case EQUAL, LESS, LESS_OR_EQUAL -> new PredicateRule.OfComparison(call);
                    case COALESCE, NULLIF, CASE -> new ValueRule.OfChoice(call);
                };
        };
    }

    /** Encloses the results of the rows that do not fail. */
    abstract ValueRange range(Ranges ranges);

    /** The results that a boolean can have, as bits of {@link PredicateRule}. */
    int outcomes(Ranges ranges) {
        ValueRange range = range(ranges);
        return PredicateRule.outcomes(
                range.mayBeNonNull() && !Objects.equals(range.high(), false),
                range.mayBeNonNull() && !Objects.equals(range.low(), true),
                range.mayBeNull());
    }

    final boolean mayFail(Ranges ranges) {
        if (!canFail) {
            return false;
        }
        for (RangeRule argument : arguments) {
            if (argument.mayFail(ranges)) {
                return true;
            }
        }
        return canFailItself && !provesSafe(ranges);
    }

    /** For a node that can fail itself: whether the ranges rule that out. */
    boolean provesSafe(Ranges ranges) {
        return false;
    }
}
