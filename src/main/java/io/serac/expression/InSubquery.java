package io.serac.expression;

import static io.trino.spi.type.BooleanType.BOOLEAN;

import io.trino.spi.predicate.Domain;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Whether a value is among the results of its scan's subquery. Planning can neither prove this conjunct nor rule it
 * out, and a task {@linkplain #resolve resolves} it before it reads a row.
 *
 * @param maxResults how many results there can be
 */
public record InSubquery(Expression value, long maxResults) implements Expression {
    /** The conjuncts, each in its place, once the subquery's results are known. */
    public static List<Expression> resolve(List<Expression> conjuncts, Domain results) {
        return conjuncts.stream()
                .map(conjunct -> conjunct instanceof InSubquery open
                        ? Expressions.inDomain(open.value(), results).orElseThrow()
                        : conjunct)
                .toList();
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
        return new InSubquery(replacements.getFirst(), maxResults);
    }

    @Override
    public String format(IntFunction<String> columnNames) {
        return value.format(columnNames) + " IN subquery";
    }

    @Override
    public String toString() {
        return format();
    }
}
