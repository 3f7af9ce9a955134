package io.serac.expression;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.type.BooleanType.BOOLEAN;

import io.trino.spi.type.Type;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Logic, a comparison or a choice. The arguments are evaluated from the left, as far as needed. */
public record Call(Operator operator, List<Expression> arguments) implements Expression {
    private static final int SHOWN_ARGUMENTS = 20;

    public enum Operator {
        AND(" AND "),
        OR(" OR "),
        NOT(""),
        EQUAL(" = "),
        LESS(" < "),
        LESS_OR_EQUAL(" <= "),
        COALESCE(", "),
        NULLIF(", "),
        /** A searched CASE: conditions, each followed by its result, and then the default. */
        CASE(", ");

        private final String separator;

        Operator(String separator) {
            this.separator = separator;
        }
    }

    public Call {
        arguments = List.copyOf(arguments);
        checkArgument(accepts(operator, arguments), "%s needs arguments of one type", operator);
    }

    public static Call of(Operator operator, Expression... arguments) {
        return new Call(operator, List.of(arguments));
    }

    /** Whether the arguments have one type, apart from the conditions of a CASE. */
    static boolean accepts(Operator operator, List<Expression> arguments) {
        boolean isCase = operator == Operator.CASE;
        for (int i = 0; i + 1 < arguments.size(); i++) {
            Type expected = isCase && i % 2 == 0 ? BOOLEAN : arguments.getLast().type();
            if (!arguments.get(i).type().equals(expected)) {
                return false;
            }
        }
        return isCase ? arguments.size() % 2 == 1 : !arguments.isEmpty();
    }

    @Override
    public Type type() {
        return switch (operator) {
            case AND, OR, NOT, EQUAL, LESS, LESS_OR_EQUAL -> BOOLEAN;
            case COALESCE, NULLIF, CASE -> arguments.getLast().type();
        };
    }

    @Override
    public Expression withArguments(List<Expression> replacements) {
        return new Call(operator, replacements);
    }

    @Override
    public String format(IntFunction<String> columnNames) {
        List<String> texts = arguments.stream()
                .limit(operator == Operator.CASE ? arguments.size() : SHOWN_ARGUMENTS)
                .map(argument -> argument.format(columnNames))
                .toList();
        int hidden = arguments.size() - texts.size();
        String list = "(" + String.join(operator.separator, texts)
                + (hidden == 0 ? "" : operator.separator + hidden + " more") + ")";
        return switch (operator) {
            case AND, OR, EQUAL, LESS, LESS_OR_EQUAL -> list;
            case NOT, COALESCE, NULLIF -> operator + list;
            case CASE ->
                IntStream.range(0, texts.size() / 2)
                        .mapToObj(i -> " WHEN " + texts.get(2 * i) + " THEN " + texts.get(2 * i + 1))
                        .collect(Collectors.joining("", "CASE", " ELSE " + texts.getLast() + " END"));
        };
    }

    @Override
    public String toString() {
        return format();
    }
}
