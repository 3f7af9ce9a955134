package io.serac.expression;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.VarcharType.VARCHAR;

import io.airlift.slice.Slice;
import io.serac.expression.function.time.DateTrunc;
import io.serac.expression.value.Grain;
import io.trino.spi.type.TimeZoneKey;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The parts of a call of {@code date_trunc}. The zone is UTC unless the value is a timestamp in another. */
public record Truncation(Grain grain, Expression value, TimeZoneKey zone) {
    public static Optional<Truncation> of(Expression expression) {
        if (expression instanceof FunctionCall call
                && call.name().equals(DateTrunc.NAME)
                && call.arguments().getFirst() instanceof Literal unit
                && unit.value() instanceof Slice name) {
            return Optional.ofNullable(Grain.named(name.toStringUtf8()))
                    .map(grain -> new Truncation(grain, call.arguments().getLast(), call.zone()));
        }
        return Optional.empty();
    }

    /** The periods for each of which a function, such as {@code date_format}, has one result. */
    public static Optional<Truncation> periodsOf(Expression expression) {
        return expression instanceof FunctionCall call
                ? Optional.ofNullable(call.implementation().period())
                        .map(grain -> new Truncation(grain, call.arguments().getFirst(), call.zone()))
                : Optional.empty();
    }

    /** The call, spelled as translation spells it. */
    public FunctionCall toCall() {
        Literal unit = Literal.of(VARCHAR, utf8Slice(grain.name().toLowerCase(Locale.ROOT)));
        return FunctionCall.of(DateTrunc.NAME, List.of(unit, value), value.type(), zone, Locale.ROOT);
    }
}
