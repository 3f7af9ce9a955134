package io.serac.expression.function;

import io.trino.spi.TrinoException;
import io.trino.spi.type.TimestampWithTimeZoneType;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code try_cast}: any of the casts, with null in place of an error. */
public final class TryCast implements ScalarFunction {
    private final Function<CallSite, @Nullable Implementation> functions;

    /** @param functions binds a call of any function */
    public TryCast(Function<CallSite, @Nullable Implementation> functions) {
        this.functions = functions;
    }

    @Override
    public Set<String> names() {
        return Set.of("$try_cast");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        // The engine notices only later, outside try_cast, that a precise timestamp is out of range.
        Implementation cast = call.type() instanceof TimestampWithTimeZoneType
                ? null
                : functions.apply(new CallSite("$cast", call.arguments(), call.type(), call.zone(), call.locale()));
        if (cast == null || !cast.canFail()) {
            return cast;
        }
        return Implementation.infallible(row -> {
                    try {
                        return cast.row().apply(row);
                    } catch (TrinoException _) {
                        return null;
                    }
                })
                .mayReturnNull()
                .range(cast.range())
                .formula(cast.formula())
                .zone(cast.zone())
                .syntax(arguments -> "TRY_CAST(" + arguments.getFirst() + " AS " + call.type() + ")")
                .build();
    }
}
