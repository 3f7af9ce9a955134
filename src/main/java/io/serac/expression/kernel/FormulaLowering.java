package io.serac.expression.kernel;

import static io.serac.expression.formula.Formula.Constant.ONE;
import static io.serac.expression.formula.Formula.Constant.ZERO;
import static java.util.Objects.requireNonNull;

import io.serac.expression.Call;
import io.serac.expression.Call.Operator;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.FunctionCall;
import io.serac.expression.InDomain;
import io.serac.expression.InLookup;
import io.serac.expression.Like;
import io.serac.expression.Literal;
import io.serac.expression.RowFunction;
import io.serac.expression.formula.Formula;
import io.serac.expression.formula.Primitive;
import io.serac.expression.function.math.NumberFormulas;
import io.serac.expression.value.LongSet;
import io.serac.expression.value.NativeValues;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Describes expressions as formulas on long forms, nulls included. A formula computes every branch for every row, and gives
 * up wherever the engine might fail or a value outgrows a long; {@link RowFunction} then decides.
 */
final class FormulaLowering {
    private static final int MAX_INTERVALS = 3;

    /** A result, arbitrary where it is not valid. A truth value is 0 or 1 even there. */
    record Value(Formula result, Formula valid) {
        Formula is(boolean outcome) {
            return valid.and(outcome ? result : result.not());
        }
    }

    private final Function<Expression, Value> inputs;
    private final Map<Expression, Value> shared = new HashMap<>();
    private final List<Formula> checks = new ArrayList<>();

    /** @param inputs gives the values of the expressions that have no formula */
    FormulaLowering(Function<Expression, Value> inputs) {
        this.inputs = inputs;
    }

    static boolean hasFormula(Expression expression) {
        if (!NativeValues.hasLongForm(expression.type())
                || !operands(expression).stream().allMatch(operand -> NativeValues.hasLongForm(operand.type()))) {
            return false;
        }
        return switch (expression) {
            case Column _, InLookup _, Like _ -> false;
            case Literal literal ->
                literal.value() == null
                        || NativeValues.toLong(literal.type(), literal.value()).isPresent();
            case InDomain predicate ->
                predicate.testsOnlyNull()
                        || LongSet.of(predicate.domain().getValues()).intervalCount() <= MAX_INTERVALS;
            case FunctionCall call -> call.implementation().formula() != null;
            case Call call ->
                switch (call.operator()) {
                    case AND, OR ->
                        call.arguments().size() <= JunctionEvaluator.MAX_TERMS_IN_A_FORMULA && !skipsCostlyWork(call);
                    case CASE, COALESCE -> !skipsCostlyWork(call);
                    default -> true;
                };
        };
    }

    private static boolean skipsCostlyWork(Call call) {
        return call.arguments().stream().skip(1).anyMatch(FormulaLowering::isCostly);
    }

    /** The arguments that a formula computes with. A function is bound to its other ones, such as a unit's name. */
    static List<Expression> operands(Expression expression) {
        return expression instanceof FunctionCall
                ? expression.arguments().stream()
                        .filter(FormulaLowering::isOperand)
                        .toList()
                : expression.arguments();
    }

    private static boolean isOperand(Expression argument) {
        return !(argument instanceof Literal) || NativeValues.hasLongForm(argument.type());
    }

    /** Whether the expression has a part that is worth evaluating only for the rows that need it. */
    static boolean isCostly(Expression expression) {
        return (expression instanceof FunctionCall call && call.implementation().formula() == null)
                || expression.arguments().stream().anyMatch(FormulaLowering::isCostly);
    }

    Value lower(Expression expression) {
        return lower(expression, ONE);
    }

    /** @param reached the rows in which the engine would get to the expression; a zero divisor elsewhere is harmless */
    private Value lower(Expression expression, Formula reached) {
        if (!hasFormula(expression)) {
            return inputs.apply(expression);
        }
        // Literals that happen to be equal stay apart, or the program would depend on their values.
        if (expression instanceof Literal || (!reached.equals(ONE) && Expressions.canFail(expression))) {
            return checked(expression, reached);
        }
        Value value = shared.get(expression);
        if (value == null) {
            value = checked(expression, ONE);
            shared.put(expression, value);
        }
        return value;
    }

    /** The results that can fail. They must be computed even where, as under IS NULL, nothing uses them. */
    List<Formula> checks() {
        return checks;
    }

    private Value checked(Expression expression, Formula reached) {
        Value value = formula(expression, reached);
        boolean throwsForNull =
                expression instanceof FunctionCall call && call.implementation().mayReturnNull();
        if (!reached.equals(ZERO) && (throwsForNull || Expressions.canFail(expression))) {
            checks.add(value.result());
        }
        return value;
    }

    private Value formula(Expression expression, Formula reached) {
        if (expression instanceof Literal literal) {
            Object value = literal.value();
            return value == null
                    ? new Value(ZERO, ZERO)
                    : new Value(
                            new Formula.Parameter(
                                    NativeValues.toLong(literal.type(), value).orElseThrow()),
                            ONE);
        }
        return switch (expression) {
            case Call call ->
                call.operator() == Operator.CASE ? branches(call.arguments(), reached) : call(call, reached);
            case FunctionCall call -> function(call, reached);
            default ->
                inDomain((InDomain) expression, lower(expression.arguments().getFirst(), reached));
        };
    }

    private Value function(FunctionCall call, Formula reached) {
        List<Formula> arguments = new ArrayList<>();
        Formula valid = ONE;
        for (Expression argument : call.arguments()) {
            Value value = isOperand(argument) ? lower(argument, reached) : new Value(ZERO, ONE);
            arguments.add(value.result());
            valid = valid.and(value.valid());
        }
        return new Value(requireNonNull(call.implementation().formula()).apply(arguments, reached.and(valid)), valid);
    }

    private Value branches(List<Expression> arguments, Formula reached) {
        if (arguments.size() == 1) {
            return lower(arguments.getFirst(), reached);
        }
        Formula holds = lower(arguments.getFirst(), reached).is(true);
        Value result = lower(arguments.get(1), reached.and(holds));
        Value otherwise = branches(arguments.subList(2, arguments.size()), reached.and(holds.not()));
        return new Value(
                holds.choose(result.result(), otherwise.result()), holds.choose(result.valid(), otherwise.valid()));
    }

    private Value inDomain(InDomain predicate, Value value) {
        Domain domain = predicate.domain();
        Formula contains = domain.getValues().isAll() ? ONE : ZERO;
        if (!predicate.testsOnlyNull()) {
            // The test may fold to false because its domain lies beyond a long. A value that does too must be noticed.
            if (!domain.getType().getJavaType().isPrimitive()) {
                checks.add(value.result());
            }
            contains = LongSet.of(domain.getValues()).contains(LongSet.key(domain.getType(), value.result()));
        }
        return domain.isNullAllowed()
                ? new Value(contains.or(value.valid().not()), ONE)
                : new Value(contains, value.valid());
    }

    private Value call(Call call, Formula reached) {
        Operator operator = call.operator();
        Type type = call.arguments().getFirst().type();
        Value result = lower(call.arguments().getFirst(), reached);
        if (operator == Operator.NOT) {
            return new Value(result.result().not(), result.valid());
        }
        for (Expression argument : call.arguments().subList(1, call.arguments().size())) {
            result = switch (operator) {
                case AND ->
                    junction(
                            result, lower(argument, reached.and(result.is(false).not())), false);
                case OR ->
                    junction(result, lower(argument, reached.and(result.is(true).not())), true);
                case COALESCE -> {
                    Value next = lower(argument, reached.and(result.valid().not()));
                    yield new Value(
                            result.valid().choose(result.result(), next.result()),
                            result.valid().or(next.valid()));
                }
                case NULLIF -> {
                    Value equal = compare(Operator.EQUAL, type, result, lower(argument, reached));
                    yield new Value(
                            result.result(), result.valid().and(equal.is(true).not()));
                }
                default -> compare(operator, type, result, lower(argument, reached));
            };
        }
        return result;
    }

    private static Value junction(Value left, Value right, boolean decisive) {
        Formula bothValid = left.valid().and(right.valid());
        Formula isTrue =
                decisive ? left.is(true).or(right.is(true)) : left.is(true).and(right.is(true));
        return new Value(isTrue, bothValid.or(left.is(decisive).or(right.is(decisive))));
    }

    private static Value compare(Operator operator, Type type, Value left, Value right) {
        Formula first = LongSet.key(type, left.result());
        Formula second = LongSet.key(type, right.result());
        Formula result = switch (operator) {
            case LESS -> first.apply(Primitive.LESS, second);
            case LESS_OR_EQUAL -> second.apply(Primitive.LESS, first).not();
            default -> first.apply(Primitive.EQUAL, second);
        };
        if (NativeValues.isFloatingPoint(type)) {
            result = result.and(NumberFormulas.isNumber(first)).and(NumberFormulas.isNumber(second));
        }
        return new Value(result, left.valid().and(right.valid()));
    }
}
