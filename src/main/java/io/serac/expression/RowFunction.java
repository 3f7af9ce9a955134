package io.serac.expression;

import io.airlift.slice.Slice;
import io.serac.expression.Call.Operator;
import io.serac.expression.function.Implementation;
import io.serac.expression.value.LikePattern;
import io.serac.expression.value.NativeValues;
import io.serac.expression.value.RangeSet;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An expression on one row of native values. This is the full meaning, errors included, which the kernels fall back on
 * wherever a long is too narrow. Like the engine, it stops at the first argument that decides the result.
 */
@FunctionalInterface
public interface RowFunction {
    /** The row holds the values of the columns that the function was made for, in their order. */
    @Nullable
    Object evaluate(@Nullable Object[] row);

    static RowFunction of(Expression expression, List<Column> columns) {
        List<RowFunction> arguments = expression.arguments().stream()
                .map(argument -> of(argument, columns))
                .toList();
        return switch (expression) {
            case Column column -> {
                int index = columns.indexOf(column);
                yield row -> row[index];
            }
            case Literal literal -> _ -> literal.value();
            case InDomain predicate -> inDomain(predicate, arguments.getFirst());
            case InLookup _ -> throw new IllegalStateException("The look-up is not built: " + expression);
            case Like like -> {
                LikePattern pattern = new LikePattern(like.pattern());
                yield strict(arguments.getFirst(), value -> pattern.matches((Slice) value));
            }
            case FunctionCall call -> function(call.implementation().row(), arguments);
            case Call call -> call(call, arguments);
        };
    }

    /**
     * Whether a predicate has the given outcome, which is all that a filter asks. The terms of AND and OR that cannot
     * fail go first, and a null ends the search where it rules the outcome out, so that fewer rows fail.
     */
    static RowFunction hasOutcome(Expression predicate, boolean outcome, List<Column> columns) {
        if (predicate instanceof Call(Operator operator, List<Expression> terms)) {
            if (operator == Operator.NOT) {
                return hasOutcome(terms.getFirst(), !outcome, columns);
            }
            if (operator == Operator.AND || operator == Operator.OR) {
                List<RowFunction> tests = terms.stream()
                        .sorted(Comparator.comparing(Expressions::canFail))
                        .map(term -> hasOutcome(term, outcome, columns))
                        .toList();
                return junction(tests, (operator == Operator.OR) == outcome);
            }
        }
        RowFunction function = of(predicate, columns);
        return row -> Objects.equals(function.evaluate(row), outcome);
    }

    private static RowFunction function(Implementation.RowCode function, List<RowFunction> arguments) {
        return row -> {
            Object[] values = new Object[arguments.size()];
            for (int i = 0; i < values.length; i++) {
                Object value = arguments.get(i).evaluate(row);
                if (value == null) {
                    return null;
                }
                values[i] = value;
            }
            return function.apply(values);
        };
    }

    private static RowFunction call(Call call, List<RowFunction> arguments) {
        RowFunction first = arguments.getFirst();
        RowFunction last = arguments.getLast();
        return switch (call.operator()) {
            case AND, OR -> junction(arguments, call.operator() == Operator.OR);
            case NOT -> strict(first, value -> !(boolean) value);
            case CASE ->
                row -> {
                    for (int i = 0; i + 1 < arguments.size(); i += 2) {
                        if (Objects.equals(arguments.get(i).evaluate(row), true)) {
                            return arguments.get(i + 1).evaluate(row);
                        }
                    }
                    return last.evaluate(row);
                };
            case EQUAL, LESS, LESS_OR_EQUAL ->
                strict(
                        first,
                        last,
                        comparison(call.operator(), call.arguments().getFirst().type()));
            case NULLIF -> {
                BinaryOperator<Object> equal = comparison(Operator.EQUAL, call.type());
                yield row -> {
                    Object value = first.evaluate(row);
                    Object other = value == null ? null : last.evaluate(row);
                    return other != null && (boolean) equal.apply(value, other) ? null : value;
                };
            }
            case COALESCE ->
                row -> {
                    Object value = null;
                    for (int i = 0; i < arguments.size() && value == null; i++) {
                        value = arguments.get(i).evaluate(row);
                    }
                    return value;
                };
        };
    }

    private static RowFunction junction(List<RowFunction> terms, boolean decisive) {
        return row -> {
            Boolean result = !decisive;
            for (RowFunction term : terms) {
                Object value = term.evaluate(row);
                if (value == null) {
                    result = null;
                } else if (value.equals(decisive)) {
                    return decisive;
                }
            }
            return result;
        };
    }

    private static BinaryOperator<Object> comparison(Operator operator, Type type) {
        Comparator<Object> order = NativeValues.order(type);
        return (left, right) -> {
            if (TypeUtils.isFloatingPointNaN(type, left) || TypeUtils.isFloatingPointNaN(type, right)) {
                return false;
            }
            int sign = order.compare(left, right);
            return sign == 0 ? operator != Operator.LESS : sign < 0 && operator != Operator.EQUAL;
        };
    }

    private static RowFunction inDomain(InDomain predicate, RowFunction argument) {
        Domain domain = predicate.domain();
        Boolean ofNull = domain.isNullAllowed() ? true : null;
        boolean all = domain.getValues().isAll();
        RangeSet values = predicate.testsOnlyNull() ? null : RangeSet.of(domain.getValues());
        return row -> {
            Object value = argument.evaluate(row);
            if (value == null) {
                return ofNull;
            }
            return values == null
                    ? all
                    : !TypeUtils.isFloatingPointNaN(domain.getType(), value) && values.overlaps(value, value);
        };
    }

    private static RowFunction strict(RowFunction argument, UnaryOperator<Object> function) {
        return row -> {
            Object value = argument.evaluate(row);
            return value == null ? null : function.apply(value);
        };
    }

    private static RowFunction strict(RowFunction left, RowFunction right, BinaryOperator<Object> function) {
        return row -> {
            Object first = left.evaluate(row);
            Object second = first == null ? null : right.evaluate(row);
            return second == null ? null : function.apply(first, second);
        };
    }
}
