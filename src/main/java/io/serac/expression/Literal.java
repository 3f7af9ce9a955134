package io.serac.expression;

import static io.trino.spi.type.BooleanType.BOOLEAN;
import static java.util.Objects.requireNonNull;

import io.serac.expression.value.NativeValues;
import io.trino.spi.expression.Constant;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A constant. The engine's own class carries it, because that survives JSON for every type. */
public record Literal(Constant constant) implements Expression {
    public Literal {
        requireNonNull(constant, "constant is null");
    }

    public static Literal of(Type type, @Nullable Object nativeValue) {
        return new Literal(new Constant(nativeValue, type));
    }

    public @Nullable Object value() {
        return constant.getValue();
    }

    @Override
    public Type type() {
        return constant.getType();
    }

    @Override
    public List<Expression> arguments() {
        return List.of();
    }

    @Override
    public Expression withArguments(List<Expression> replacements) {
        return this;
    }

    @Override
    public String format(IntFunction<String> columnNames) {
        String text = NativeValues.format(type(), value());
        return value() == null || NativeValues.isNumber(type()) || type().equals(BOOLEAN) ? text : "'" + text + "'";
    }

    @Override
    public String toString() {
        return format();
    }
}
