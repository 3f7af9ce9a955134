package io.serac.expression;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.type.BooleanType.BOOLEAN;

import io.trino.spi.predicate.Domain;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Whether a value is in a domain: the one form of comparisons with constants, IN lists and IS NULL. For a null it is
 * true if the domain allows null, and otherwise null. NaN is only in a domain of all values.
 */
public record InDomain(Expression value, Domain domain) implements Expression {
    private static final int SHOWN_RANGES = 10;

    public InDomain {
        checkArgument(value.type().equals(domain.getType()), "%s is no domain of %s", domain.getType(), value.type());
    }

    /** Whether only nullness decides, in which case the value may be of any type. */
    public boolean testsOnlyNull() {
        return domain.getValues().isNone() || domain.getValues().isAll();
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
        return new InDomain(replacements.getFirst(), domain);
    }

    @Override
    public String format(IntFunction<String> columnNames) {
        if (domain.isOnlyNull()) {
            return value.format(columnNames) + " IS NULL";
        }
        return value.format(columnNames) + " IN " + domain.toString(SHOWN_RANGES);
    }

    @Override
    public String toString() {
        return format();
    }
}
