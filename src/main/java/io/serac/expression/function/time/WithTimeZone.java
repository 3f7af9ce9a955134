package io.serac.expression.function.time;

import static io.trino.spi.type.TimeZoneKey.UTC_KEY;

import io.serac.expression.formula.Primitive;
import io.serac.expression.formula.TimeZones;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.NativeValues;
import io.trino.spi.type.TimeZoneKey;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code with_timezone} with a constant zone: the instant at which that zone's clocks show a timestamp. */
public final class WithTimeZone implements ScalarFunction {
    @Override
    public Set<String> names() {
        return Set.of("with_timezone");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        TimeZoneKey zone = AtTimeZone.constantZone(call, 1);
        if (zone == null || !NativeValues.isTimestamp(call.type()) || NativeValues.countsNanos(call.type())) {
            return null;
        }
        Implementation.Builder builder = Ticks.implement(
                call,
                0,
                true,
                local -> zone.equals(UTC_KEY) ? local : local.apply(Primitive.KEEP_LOCAL_TIME, zone.getKey()));
        return builder.range(TimeRanges.increasing(call, 0, builder.row(), zone, TimeRanges.ZONE_SLACK_DAYS))
                .invertibleIf(TimeZones.rules(zone).isFixed())
                .zone(zone)
                .build();
    }
}
