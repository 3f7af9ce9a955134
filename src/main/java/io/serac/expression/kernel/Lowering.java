package io.serac.expression.kernel;

import static io.serac.expression.lane.Lane.Constant.ONE;
import static io.serac.expression.lane.Lane.Constant.ZERO;

import io.serac.expression.Calculation;
import io.serac.expression.Call;
import io.serac.expression.Call.Operator;
import io.serac.expression.Cast;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.Extract;
import io.serac.expression.InDomain;
import io.serac.expression.InSubquery;
import io.serac.expression.Like;
import io.serac.expression.Literal;
import io.serac.expression.TimeFunctions;
import io.serac.expression.Truncate;
import io.serac.expression.lane.Lane;
import io.serac.expression.lane.Primitive;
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
 * Describes expressions as formulas on lanes, nulls included. A formula computes every branch for every row, and gives
 * up wherever the engine might fail or a value outgrows a long; {@link RowFunction} then decides.
 */
final class Lowering {
    private static final int MAX_INTERVALS = 3;

    /** A result, arbitrary where it is not valid. A truth value is 0 or 1 even there. */
    record Value(Lane lane, Lane valid) {
        Lane is(boolean outcome) {
            return valid.and(outcome ? lane : lane.not());
        }
    }

    private final Function<Expression, Value> inputs;
    private final Map<Expression, Value> shared = new HashMap<>();
    private final List<Lane> checks = new ArrayList<>();

    /** @param inputs gives the lanes of the expressions that have no formula */
    Lowering(Function<Expression, Value> inputs) {
        this.inputs = inputs;
    }

    static boolean hasFormula(Expression expression) {
        if (!NativeValues.hasLane(expression.type())
                || !expression.arguments().stream().allMatch(argument -> NativeValues.hasLane(argument.type()))) {
            return false;
        }
        return switch (expression) {
            case Column _, InSubquery _, Like _ -> false;
            case Literal literal ->
                literal.value() == null
                        || NativeValues.toLane(literal.type(), literal.value()).isPresent();
            case InDomain predicate ->
                predicate.testsOnlyNull()
                        || LongSet.of(predicate.domain().getValues()).intervalCount() <= MAX_INTERVALS;
            case Calculation calculation -> NumberFormulas.exists(calculation);
            case Cast cast -> TimeFunctions.isTimeFunction(cast) || NumberFormulas.exists(cast);
            case Call _, Truncate _, Extract _ -> true;
        };
    }

    Value lower(Expression expression) {
        return lower(expression, ONE);
    }

    /** @param reached the rows in which the engine would get to the expression; a zero divisor elsewhere is harmless */
    private Value lower(Expression expression, Lane reached) {
        if (!hasFormula(expression)) {
            return inputs.apply(expression);
        }
        // Literals that happen to be equal stay apart, or the shape would depend on their values.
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
    List<Lane> checks() {
        return checks;
    }

    private Value checked(Expression expression, Lane reached) {
        Value value = formula(expression, reached);
        if (!reached.equals(ZERO) && Expressions.canFail(expression)) {
            checks.add(value.lane());
        }
        return value;
    }

    private Value formula(Expression expression, Lane reached) {
        if (expression instanceof Literal literal) {
            Object value = literal.value();
            return value == null
                    ? new Value(ZERO, ZERO)
                    : new Value(
                            new Lane.Parameter(
                                    NativeValues.toLane(literal.type(), value).orElseThrow()),
                            ONE);
        }
        if (expression instanceof Call call) {
            return call(call, reached);
        }
        Value first = lower(expression.arguments().getFirst(), reached);
        if (TimeFunctions.isTimeFunction(expression)) {
            return new Value(
                    TimeFunctions.lane(
                            expression, argument -> lower(argument, reached).lane()),
                    first.valid());
        }
        if (expression instanceof Calculation calculation) {
            Value second = lower(calculation.right(), reached);
            Lane valid = first.valid().and(second.valid());
            return new Value(NumberFormulas.of(calculation, first.lane(), second.lane(), reached.and(valid)), valid);
        }
        return expression instanceof InDomain predicate
                ? inDomain(predicate, first)
                : new Value(NumberFormulas.of((Cast) expression, first.lane()), first.valid());
    }

    private Value inDomain(InDomain predicate, Value value) {
        Domain domain = predicate.domain();
        Lane contains = domain.getValues().isAll() ? ONE : ZERO;
        if (!predicate.testsOnlyNull()) {
            // The test may fold to false because its domain lies beyond a long. A value that does too must be noticed.
            checks.add(value.lane());
            contains = LongSet.of(domain.getValues()).contains(LongSet.key(domain.getType(), value.lane()));
        }
        return domain.isNullAllowed()
                ? new Value(contains.or(value.valid().not()), ONE)
                : new Value(contains, value.valid());
    }

    private Value call(Call call, Lane reached) {
        Operator operator = call.operator();
        Type type = call.arguments().getFirst().type();
        Value result = lower(call.arguments().getFirst(), reached);
        if (operator == Operator.NOT || operator == Operator.NEGATE) {
            Lane lane = result.lane();
            return new Value(operator == Operator.NOT ? lane.not() : NumberFormulas.negate(type, lane), result.valid());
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
                            result.valid().choose(result.lane(), next.lane()),
                            result.valid().or(next.valid()));
                }
                case NULLIF -> {
                    Value equal = compare(Operator.EQUAL, type, result, lower(argument, reached));
                    yield new Value(
                            result.lane(), result.valid().and(equal.is(true).not()));
                }
                default -> compare(operator, type, result, lower(argument, reached));
            };
        }
        return result;
    }

    private static Value junction(Value left, Value right, boolean decisive) {
        Lane bothValid = left.valid().and(right.valid());
        Lane isTrue =
                decisive ? left.is(true).or(right.is(true)) : left.is(true).and(right.is(true));
        return new Value(isTrue, bothValid.or(left.is(decisive).or(right.is(decisive))));
    }

    private static Value compare(Operator operator, Type type, Value left, Value right) {
        Lane first = LongSet.key(type, left.lane());
        Lane second = LongSet.key(type, right.lane());
        Lane result = switch (operator) {
            case LESS -> first.apply(Primitive.LESS, second);
            case LESS_OR_EQUAL -> second.apply(Primitive.LESS, first).not();
            default -> first.apply(Primitive.EQUAL, second);
        };
        if (NativeValues.isFloatingPoint(type)) {
            result = result.and(isNumber(first)).and(isNumber(second));
        }
        return new Value(result, left.valid().and(right.valid()));
    }

    private static Lane isNumber(Lane order) {
        long infinity = Double.doubleToLongBits(Double.POSITIVE_INFINITY);
        return order.plus(infinity).apply(Primitive.UNSIGNED_AT_MOST, 2 * infinity);
    }
}
