package io.serac.expression;

import static java.util.Objects.requireNonNull;

import io.trino.spi.type.Type;
import java.util.List;
import java.util.function.IntFunction;

/** A column or struct member, by Iceberg field id. */
public record Column(int fieldId, Type type) implements Expression {
    public Column {
        requireNonNull(type, "type is null");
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
        return columnNames.apply(fieldId);
    }

    @Override
    public String toString() {
        return format();
    }
}
