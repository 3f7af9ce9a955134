package io.serac.expression;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static java.util.Objects.requireNonNull;

import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import java.util.List;
import java.util.function.IntFunction;

/** A LIKE whose escape is the backslash. */
public record Like(Expression value, String pattern) implements Expression {
    public Like {
        checkArgument(value.type() instanceof VarcharType, "LIKE on %s", value.type());
        requireNonNull(pattern, "pattern is null");
    }

    @Override
    public Type type() {
        return BOOLEAN;
    }

    @Override
    public List<Expression> arguments() {
        return List.of(value);
    }

    @Override
    public Expression withArguments(List<Expression> replacements) {
        return new Like(replacements.getFirst(), pattern);
    }

    @Override
    public String format(IntFunction<String> columnNames) {
        return value.format(columnNames) + " LIKE '" + pattern + "'";
    }

    @Override
    public String toString() {
        return format();
    }
}
