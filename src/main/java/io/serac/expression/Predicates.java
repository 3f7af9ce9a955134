package io.serac.expression;

import static io.trino.spi.type.BooleanType.BOOLEAN;

import io.serac.expression.Call.Operator;
import io.serac.expression.value.NativeValues;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds predicates in canonical form: what compares one value with constants becomes one {@link InDomain}. */
final class Predicates {
    private static final Literal UNKNOWN = Literal.of(BOOLEAN, null);

    private Predicates() {}

    static Expression isNull(Expression value) {
        return Preimage.unwrap(new InDomain(value, Domain.onlyNull(value.type())));
    }

    static Expression not(Expression predicate) {
        if (predicate instanceof Call call && call.operator() == Operator.NOT) {
            return call.arguments().getFirst();
        }
        if (predicate instanceof InDomain(Expression value, Domain domain)
                && !domain.isNullAllowed()
                && !NativeValues.isFloatingPoint(value.type())) {
            return in(value, domain.getValues().complement());
        }
        return Call.of(Operator.NOT, predicate);
    }

    static Expression compare(Operator operator, Expression left, Expression right) {
        if (right instanceof Literal literal) {
            return compare(left, operator, literal, true);
        }
        return left instanceof Literal literal
                ? compare(right, operator, literal, false)
                : Call.of(operator, left, right);
    }

    private static Expression compare(Expression value, Operator operator, Literal literal, boolean valueIsLess) {
        Type type = value.type();
        Object bound = literal.value();
        if (bound == null) {
            return UNKNOWN;
        }
        if (TypeUtils.isFloatingPointNaN(type, bound)) {
            return in(value, ValueSet.none(type));
        }
        Range range = switch (operator) {
            case LESS -> valueIsLess ? Range.lessThan(type, bound) : Range.greaterThan(type, bound);
            case LESS_OR_EQUAL ->
                valueIsLess ? Range.lessThanOrEqual(type, bound) : Range.greaterThanOrEqual(type, bound);
            default -> Range.equal(type, bound);
        };
        return in(value, ValueSet.ofRanges(range));
    }

    static Expression between(Expression value, Expression low, Expression high) {
        return junction(
                Operator.AND,
                List.of(compare(Operator.LESS_OR_EQUAL, low, value), compare(Operator.LESS_OR_EQUAL, value, high)));
    }

    static Expression identical(Expression left, Expression right) {
        Expression equal = compare(Operator.EQUAL, left, right);
        if (NativeValues.isFloatingPoint(left.type())) {
            Expression bothNaN = junction(Operator.AND, List.of(isNaN(left), isNaN(right)));
            equal = junction(Operator.OR, List.of(equal, bothNaN));
        }
        Expression bothNull = junction(Operator.AND, List.of(isNull(left), isNull(right)));
        Expression neitherNull = junction(Operator.AND, List.of(not(isNull(left)), not(isNull(right)), equal));
        return junction(Operator.OR, List.of(bothNull, neitherNull));
    }

    private static Expression isNaN(Expression value) {
        return not(Call.of(Operator.EQUAL, value, value));
    }

    static @Nullable Expression in(Expression value, List<Expression> choices) {
        List<Object> constants = new ArrayList<>();
        List<Expression> terms = new ArrayList<>();
        for (Expression choice : choices) {
            Object constant = choice instanceof Literal literal ? literal.value() : null;
            if (constant != null && !TypeUtils.isFloatingPointNaN(value.type(), constant)) {
                constants.add(constant);
            } else if (Expressions.canFail(choice)) {
                // The engine chooses in which order it tries the list.
                return null;
            } else {
                terms.add(compare(Operator.EQUAL, value, choice));
            }
        }
        if (!constants.isEmpty()) {
            terms.addFirst(in(value, ValueSet.copyOf(value.type(), constants)));
        }
        return terms.isEmpty() ? null : junction(Operator.OR, terms);
    }

    private static Expression in(Expression value, ValueSet values) {
        return Preimage.unwrap(new InDomain(value, Domain.create(values, false)));
    }

    /** AND or OR, flattened, with neighbours that test the same value merged. */
    static Expression junction(Operator operator, List<Expression> arguments) {
        List<Expression> flat = new ArrayList<>();
        for (Expression argument : arguments) {
            boolean nested = argument instanceof Call call && call.operator() == operator;
            flat.addAll(nested ? argument.arguments() : List.of(argument));
        }
        List<Expression> terms = mergeNeighbours(operator, flat);
        return terms.size() == 1 ? terms.getFirst() : new Call(operator, terms);
    }

    /** By halves: merging one term at a time would copy the growing domain for each. */
    private static List<Expression> mergeNeighbours(Operator operator, List<Expression> terms) {
        if (terms.size() == 1) {
            return terms;
        }
        List<Expression> result = new ArrayList<>(mergeNeighbours(operator, terms.subList(0, terms.size() / 2)));
        List<Expression> rest = mergeNeighbours(operator, terms.subList(terms.size() / 2, terms.size()));
        Expression merged = merge(operator, result.getLast(), rest.getFirst());
        if (merged != null) {
            result.set(result.size() - 1, merged);
        }
        result.addAll(rest.subList(merged == null ? 0 : 1, rest.size()));
        return result;
    }

    private static @Nullable Expression merge(Operator operator, Expression left, Expression right) {
        if (!(left instanceof InDomain(Expression value, Domain first))
                || !(right instanceof InDomain(Expression other, Domain second))
                || !value.equals(other)) {
            return null;
        }
        Domain merged = operator == Operator.AND ? first.intersect(second) : first.union(second);
        // Ranges that add up to all values would gain NaN.
        return merged.getValues().isAll() && NativeValues.isFloatingPoint(value.type())
                ? null
                : new InDomain(value, merged);
    }
}
