package io.serac.expression.function.time;

import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.NativeValues;
import io.trino.spi.TrinoException;
import io.trino.spi.type.TimeZoneKey;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code AT TIME ZONE} with a constant zone or offset. The instant stays; only the call's zone is new. */
public final class AtTimeZone implements ScalarFunction {
    private static final long MILLIS_PER_MINUTE = 60_000;

    @Override
    public Set<String> names() {
        return Set.of("at_timezone");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        TimeZoneKey zone = constantZone(call, 1);
        if (zone == null || !NativeValues.isTimestamp(call.type())) {
            return null;
        }
        return Implementation.infallible(row -> row[0])
                .range(arguments -> arguments[0])
                .formula((arguments, _) -> arguments.getFirst())
                .invertibleIf(true)
                .zone(zone)
                .build();
    }

    /** Null if the argument is not constant, or is no zone that the engine accepts. */
    static @Nullable TimeZoneKey constantZone(CallSite call, int argument) {
        String id = call.constantText(argument);
        try {
            if (call.constant(argument) instanceof Long millis && millis % MILLIS_PER_MINUTE == 0) {
                return TimeZoneKey.getTimeZoneKeyForOffset(millis / MILLIS_PER_MINUTE);
            }
            return id == null ? null : TimeZoneKey.getTimeZoneKey(id);
        } catch (TrinoException | IllegalArgumentException _) {
            return null;
        }
    }
}
