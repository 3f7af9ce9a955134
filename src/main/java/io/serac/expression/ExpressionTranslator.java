package io.serac.expression;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.serac.expression.Call.Operator;
import io.serac.expression.value.LikePattern;
import io.serac.expression.value.NativeValues;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.FieldDereference;
import io.trino.spi.expression.Variable;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Translates the engine's expressions on which Serac equals it in meaning, and no others. */
public final class ExpressionTranslator {
    /** Evaluation recurses, and compiled code has a size limit. */
    private static final int MAX_DEPTH = 64;

    private final Function<ConnectorExpression, Optional<Expression>> references;
    private final ConnectorSession session;
    private @Nullable ConnectorExpression unsupported;

    private ExpressionTranslator(
            Function<ConnectorExpression, Optional<Expression>> references, ConnectorSession session) {
        this.references = references;
        this.session = session;
    }

    /** Translates an expression whose variables and struct members the function resolves. */
    public static Optional<Expression> translate(
            ConnectorExpression expression,
            Function<ConnectorExpression, Optional<Expression>> references,
            ConnectorSession session) {
        return Optional.ofNullable(new ExpressionTranslator(references, session).visit(expression, 0));
    }

    /** The innermost part that keeps the expression from being translated; empty if there is none. */
    public static Optional<ConnectorExpression> unsupportedPart(
            ConnectorExpression expression,
            Function<ConnectorExpression, Optional<Expression>> references,
            ConnectorSession session) {
        ExpressionTranslator translator = new ExpressionTranslator(references, session);
        translator.visit(expression, 0);
        return Optional.ofNullable(translator.unsupported);
    }

    private @Nullable Expression visit(ConnectorExpression expression, int depth) {
        Expression result = switch (expression) {
            case Variable _, FieldDereference _ -> references.apply(expression).orElse(null);
            case Constant constant -> literal(constant);
            case io.trino.spi.expression.Call call when depth < MAX_DEPTH -> visitCall(call, depth + 1);
            default -> null;
        };
        if (result != null
                && (result instanceof Literal || result.type().equals(expression.getType()))
                && (depth > 0 || isResult(result))) {
            return result;
        }
        unsupported = unsupported == null ? expression : unsupported;
        return null;
    }

    /** Only constants that are equal by value and survive JSON. The engine gives trim its characters as numbers. */
    private static @Nullable Literal literal(Constant constant) {
        if (constant.getValue() instanceof int[] codePoints) {
            return Literal.of(VARCHAR, SliceUtf8.fromCodePoints(codePoints));
        }
        return constant.getValue() == null || NativeValues.isOrdered(constant.getType()) ? new Literal(constant) : null;
    }

    /** Intervals, and constants that a vector cannot hold whole, are only good as arguments. */
    private static boolean isResult(Expression expression) {
        Type type = expression.type();
        return !NativeValues.isInterval(type)
                && !(expression instanceof Literal
                        && (!NativeValues.isOrdered(type) || type instanceof TimestampWithTimeZoneType));
    }

    private @Nullable Expression visitCall(io.trino.spi.expression.Call call, int depth) {
        if (call.getFunctionName().getCatalogSchema().isPresent()) {
            return null;
        }
        String name = call.getFunctionName().getName();
        List<ConnectorExpression> inputs = new ArrayList<>(call.getArguments());
        if (name.equals("$in")) {
            if (!(inputs.removeLast() instanceof io.trino.spi.expression.Call list)
                    || !list.getFunctionName().getName().equals("$array")) {
                return null;
            }
            inputs.addAll(list.getArguments());
        }
        List<Expression> arguments = new ArrayList<>();
        for (ConnectorExpression input : inputs) {
            Expression argument = visit(input, depth);
            if (argument == null) {
                return null;
            }
            arguments.add(argument);
        }
        if (arguments.isEmpty()
                || (call.getType() instanceof TimestampWithTimeZoneType
                        && zones(arguments).size() > 1)) {
            return null;
        }
        return call(name, arguments, call.getType());
    }

    private @Nullable Expression call(String name, List<Expression> arguments, Type type) {
        Expression first = arguments.getFirst();
        Expression last = arguments.getLast();
        return switch (name) {
            case "$and" -> Predicates.junction(Operator.AND, arguments);
            case "$or" -> Predicates.junction(Operator.OR, arguments);
            case "$not" -> Predicates.not(first);
            case "$is_null" -> Predicates.isNull(first);
            case "$like" -> like(arguments);
            case "starts_with" -> like(first, text(last).map(prefix -> LikePattern.quote(prefix) + "%"));
            case "ends_with" -> like(first, text(last).map(suffix -> "%" + LikePattern.quote(suffix)));
            case "$coalesce" -> choice(Operator.COALESCE, arguments);
            case "$nullif" -> NativeValues.isOrdered(type) ? choice(Operator.NULLIF, arguments) : null;
            case "$case" -> choice(Operator.CASE, arguments);
            case "$equal",
                    "$not_equal",
                    "$less_than",
                    "$less_than_or_equal",
                    "$greater_than",
                    "$greater_than_or_equal",
                    "$between",
                    "$identical",
                    "$in" -> comparison(name, arguments);
            case "$cast", "$try_cast", "date" -> first.type().equals(type) ? first : function(name, arguments, type);
            default -> function(name, arguments, type);
        };
    }

    private @Nullable Expression function(String name, List<Expression> arguments, Type type) {
        TimeZoneKey zone = Iterables.getFirst(zones(arguments), session.getTimeZoneKey());
        return FunctionCall.bind(name, arguments, type, requireNonNull(zone), session.getLocale())
                .map(call -> Truncation.of(call).map(Truncation::toCall).orElse(call))
                .orElse(null);
    }

    /** Vectors have no place for a zone, so a result must have the same one in every row. */
    private static List<TimeZoneKey> zones(List<Expression> arguments) {
        return arguments.stream()
                .filter(Expressions::hasZone)
                .map(Expressions::zone)
                .distinct()
                .toList();
    }

    private static @Nullable Expression comparison(String name, List<Expression> arguments) {
        Expression first = arguments.getFirst();
        Expression last = arguments.getLast();
        if (!NativeValues.isOrdered(first.type()) || !Call.accepts(Operator.EQUAL, arguments)) {
            return null;
        }
        return switch (name) {
            case "$equal" -> Predicates.compare(Operator.EQUAL, first, last);
            case "$not_equal" -> Predicates.not(Predicates.compare(Operator.EQUAL, first, last));
            case "$less_than" -> Predicates.compare(Operator.LESS, first, last);
            case "$less_than_or_equal" -> Predicates.compare(Operator.LESS_OR_EQUAL, first, last);
            case "$greater_than" -> Predicates.compare(Operator.LESS, last, first);
            case "$greater_than_or_equal" -> Predicates.compare(Operator.LESS_OR_EQUAL, last, first);
            case "$between" -> Predicates.between(first, arguments.get(1), last);
            case "$identical" -> Predicates.identical(first, last);
            default -> Predicates.in(first, arguments.subList(1, arguments.size()));
        };
    }

    private static @Nullable Expression choice(Operator operator, List<Expression> arguments) {
        return Call.accepts(operator, arguments) ? new Call(operator, arguments) : null;
    }

    private static @Nullable Expression like(List<Expression> arguments) {
        Optional<Character> escape = arguments.size() == 2
                ? Optional.empty()
                : text(arguments.getLast()).filter(text -> text.length() == 1).map(text -> text.charAt(0));
        if (arguments.size() > 2 && escape.isEmpty()) {
            return null;
        }
        return like(arguments.getFirst(), text(arguments.get(1)).flatMap(text -> LikePattern.respell(text, escape)));
    }

    private static @Nullable Expression like(Expression value, Optional<String> pattern) {
        return pattern.filter(text -> value.type() instanceof VarcharType && LikePattern.matchesAsTheEngine(text))
                .map(text -> new Like(value, text))
                .orElse(null);
    }

    private static Optional<String> text(Expression expression) {
        if (expression instanceof Literal literal
                && literal.type() instanceof VarcharType
                && literal.value() instanceof Slice text
                && utf8Slice(text.toStringUtf8()).equals(text)) {
            return Optional.of(text.toStringUtf8());
        }
        return Optional.empty();
    }
}
