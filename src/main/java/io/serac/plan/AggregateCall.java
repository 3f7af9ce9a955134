package io.serac.plan;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.serac.expression.Expression;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.function.IntFunction;

/**
 * One aggregate function over the rows of a group.
 *
 * @param function the function's name in SQL
 * @param arguments empty for {@code count(*)}
 * @param type the type of the result
 */
public record AggregateCall(String function, List<Expression> arguments, boolean distinct, Type type) {
    public AggregateCall {
        requireNonNull(function, "function is null");
        arguments = List.copyOf(arguments);
        requireNonNull(type, "type is null");
        checkArgument(!distinct || arguments.size() == 1, "%s(DISTINCT) needs exactly one argument", function);
    }

    public List<Type> argumentTypes() {
        return arguments.stream().map(Expression::type).toList();
    }

    /** The call as SQL-like text, with columns called by the given names. */
    public String format(IntFunction<String> columnNames) {
        String text = arguments.isEmpty()
                ? "*"
                : arguments.stream().map(value -> value.format(columnNames)).collect(joining(", "));
        return function + "(" + (distinct ? "DISTINCT " : "") + text + ")";
    }
}
