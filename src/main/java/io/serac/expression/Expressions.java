package io.serac.expression;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import io.airlift.slice.Slice;
import io.serac.expression.Call.Operator;
import io.serac.expression.value.LikePattern;
import io.serac.expression.value.NativeValues;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Builds and inspects expressions. */
public final class Expressions {
    /** Each layer of a query may use the one below twice, which doubles an expression that is pushed whole. */
    private static final int MAX_NODES = 1_000;

    /** Tools write an OR with a term for each selected row or each column. Its terms are evaluated apart. */
    private static final int MAX_JUNCTION_NODES = 20_000;

    private Expressions() {}

    public static Set<Integer> fieldIds(Expression expression) {
        return fieldIds(List.of(expression));
    }

    public static Set<Integer> fieldIds(List<? extends Expression> expressions) {
        Set<Integer> fieldIds = new LinkedHashSet<>();
        columns(expressions).forEach(column -> fieldIds.add(column.fieldId()));
        return fieldIds;
    }

    /** The distinct columns, in the order of their first use. */
    public static List<Column> columns(List<? extends Expression> expressions) {
        Set<Column> columns = new LinkedHashSet<>();
        expressions.forEach(expression -> addColumns(expression, columns));
        return List.copyOf(columns);
    }

    private static void addColumns(Expression expression, Set<Column> columns) {
        if (expression instanceof Column column) {
            columns.add(column);
        }
        expression.arguments().forEach(argument -> addColumns(argument, columns));
    }

    /** The terms of a conjunction, in their order; the predicate itself if it is none. */
    public static List<Expression> conjuncts(Expression predicate) {
        if (predicate instanceof Call call && call.operator() == Operator.AND) {
            return call.arguments().stream()
                    .flatMap(term -> conjuncts(term).stream())
                    .toList();
        }
        return List.of(predicate);
    }

    /** The predicate that keeps the rows whose value is in the domain; empty if Serac cannot compare such values. */
    public static Optional<Expression> inDomain(Expression value, Domain domain) {
        InDomain predicate = new InDomain(value, domain);
        if (!predicate.testsOnlyNull() && !NativeValues.isOrdered(value.type())) {
            return Optional.empty();
        }
        return Optional.of(Preimage.unwrap(predicate));
    }

    /** Whether the expression is too large to be evaluated well. */
    public static boolean isTooLarge(Expression expression) {
        if (expression instanceof Call(Operator operator, List<Expression> terms)
                && (operator == Operator.AND || operator == Operator.OR)) {
            return exceeds(expression, MAX_JUNCTION_NODES) || terms.stream().anyMatch(term -> exceeds(term, MAX_NODES));
        }
        return exceeds(expression, MAX_NODES);
    }

    private static boolean exceeds(Expression expression, int nodes) {
        Iterable<Expression> all = Traverser.forTree(Expression::arguments).depthFirstPreOrder(expression);
        return Iterables.size(Iterables.limit(all, nodes + 1)) > nodes;
    }

    /** Whether some row could make the expression raise an error. */
    public static boolean canFail(Expression expression) {
        return canFailItself(expression) || expression.arguments().stream().anyMatch(Expressions::canFail);
    }

    static boolean canFailItself(Expression expression) {
        return expression instanceof FunctionCall call && call.implementation().canFail();
    }

    /** Whether the expression maps many values to each of its own, as a time grain does. */
    public static boolean hasFewValues(Expression expression) {
        return expression instanceof FunctionCall call && call.implementation().hasFewValues();
    }

    /**
     * Puts the map's values in place of its keys, outermost first. Literals stay. The result computes the same instants,
     * but take the {@link #zone} from the original.
     */
    public static Expression replace(Expression expression, Map<? extends Expression, ? extends Expression> parts) {
        Expression replacement = expression instanceof Literal ? expression : parts.get(expression);
        if (replacement != null) {
            return replacement;
        }
        List<Expression> arguments = expression.arguments().stream()
                .map(argument -> replace(argument, parts))
                .toList();
        return arguments.equals(expression.arguments()) ? expression : expression.withArguments(arguments);
    }

    /** The zone of all results of a timestamp with time zone, for {@link ResultZones}. UTC for other types. */
    public static TimeZoneKey zone(Expression expression) {
        if (!hasZone(expression)) {
            return UTC_KEY;
        }
        return switch (expression) {
            case FunctionCall call -> call.zone();
            case Literal literal ->
                literal.value() instanceof LongTimestampWithTimeZone precise
                        ? TimeZoneKey.getTimeZoneKey(precise.getTimeZoneKey())
                        : DateTimeEncoding.unpackZoneKey((long) requireNonNull(literal.value()));
            default ->
                expression.arguments().stream()
                        .filter(Expressions::hasZone)
                        .findFirst()
                        .map(Expressions::zone)
                        .orElse(UTC_KEY);
        };
    }

    static boolean hasZone(Expression expression) {
        return expression.type() instanceof TimestampWithTimeZoneType
                && !(expression instanceof Literal literal && literal.value() == null);
    }

    /** Domains of plain columns, by field id, that hold in every row for which the predicate is true. */
    public static Map<Integer, Domain> domain(Expression predicate) {
        return implied(predicate, true);
    }

    /** The same for a list of conjuncts. */
    public static Map<Integer, Domain> domain(List<Expression> conjuncts) {
        return allOf(conjuncts, true);
    }

    private static Map<Integer, Domain> implied(Expression predicate, boolean outcome) {
        return switch (predicate) {
            case Column column -> Map.of(column.fieldId(), Domain.singleValue(BOOLEAN, outcome));
            case InDomain(Column column, Domain domain) -> Map.of(column.fieldId(), outcome ? domain : outside(domain));
            case Like(Column column, String pattern)
            when outcome -> Map.of(column.fieldId(), startingWith(column.type(), new LikePattern(pattern).prefix()));
            case Call(Operator operator, List<Expression> terms) ->
                switch (operator) {
                    case NOT -> implied(terms.getFirst(), !outcome);
                    case AND, OR ->
                        (operator == Operator.AND) == outcome ? allOf(terms, outcome) : anyOf(terms, outcome);
                    default -> Map.of();
                };
            default -> Map.of();
        };
    }

    private static Domain outside(Domain domain) {
        // NaN is outside, and only the domain of all values has it.
        return NativeValues.isFloatingPoint(domain.getType())
                ? Domain.notNull(domain.getType())
                : Domain.create(domain.getValues().complement(), false);
    }

    private static Map<Integer, Domain> allOf(List<Expression> terms, boolean outcome) {
        Map<Integer, Domain> domains = new LinkedHashMap<>();
        for (Expression term : terms) {
            implied(term, outcome).forEach((fieldId, domain) -> domains.merge(fieldId, domain, Domain::intersect));
        }
        return domains;
    }

    private static Map<Integer, Domain> anyOf(List<Expression> terms, boolean outcome) {
        List<Map<Integer, Domain>> choices =
                terms.stream().map(term -> implied(term, outcome)).toList();
        Map<Integer, Domain> domains = new LinkedHashMap<>();
        for (int fieldId : choices.getFirst().keySet()) {
            if (choices.stream().allMatch(choice -> choice.containsKey(fieldId))) {
                domains.put(
                        fieldId,
                        Domain.union(choices.stream()
                                .map(choice -> choice.get(fieldId))
                                .toList()));
            }
        }
        return domains;
    }

    private static Domain startingWith(Type type, Slice prefix) {
        String text = prefix.toStringUtf8();
        // The bound must be valid text, so the last character that has a plain successor is the one to raise.
        for (int i = text.length() - 1; i >= 0; i--) {
            if (text.charAt(i) < Character.MIN_SURROGATE - 1) {
                Slice end = utf8Slice(text.substring(0, i) + (char) (text.charAt(i) + 1));
                return Domain.create(ValueSet.ofRanges(Range.range(type, prefix, true, end, false)), false);
            }
        }
        return Domain.notNull(type);
    }
}
