package io.serac.expression.function.math;

import static io.trino.spi.type.TimeZoneKey.UTC_KEY;

import io.serac.expression.formula.Formula;
import io.serac.expression.formula.Primitive;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.RangeMapping;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.LongSet;
import io.serac.expression.value.NativeValues;
import io.serac.expression.value.Numbers;
import io.serac.type.ValueRange;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.util.Comparator;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code greatest} and {@code least}. The first of equal values wins, and NaN loses to every number. */
public final class GreatestAndLeast implements ScalarFunction {
    @Override
    public Set<String> names() {
        return Set.of("greatest", "least");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        Type type = call.type();
        if (!NativeValues.isOrdered(type) || Numbers.isUsuallyWide(type)) {
            return null;
        }
        boolean least = call.name().equals("least");
        Comparator<Object> order = least ? NativeValues.order(type).reversed() : NativeValues.order(type);
        boolean hasNaN = NativeValues.isFloatingPoint(type);
        Implementation.RowCode row = values -> {
            Object best = values[0];
            for (Object value : values) {
                if (!(hasNaN && TypeUtils.isFloatingPointNaN(type, value))
                        && ((hasNaN && TypeUtils.isFloatingPointNaN(type, best)) || order.compare(value, best) > 0)) {
                    best = value;
                }
            }
            return best;
        };
        RangeMapping increasing = RangeMapping.monotonic(row, _ -> false);
        return Implementation.infallible(row)
                .range(arguments -> hasNaN && Stream.of(arguments).anyMatch(ValueRange::mayBeNaN)
                        ? RangeMapping.ANY_VALUE
                        : increasing.apply(arguments))
                .formula((arguments, _) -> arguments.stream()
                        .reduce((best, value) -> beats(type, least, value, best).choose(value, best))
                        .orElseThrow())
                .zone(type instanceof TimestampWithTimeZoneType ? call.zone() : UTC_KEY)
                .build();
    }

    private static Formula beats(Type type, boolean least, Formula value, Formula best) {
        Formula valueKey = LongSet.key(type, value);
        Formula bestKey = LongSet.key(type, best);
        Formula beats = least ? valueKey.apply(Primitive.LESS, bestKey) : bestKey.apply(Primitive.LESS, valueKey);
        return NativeValues.isFloatingPoint(type)
                ? NumberFormulas.isNumber(valueKey)
                        .and(beats.or(NumberFormulas.isNumber(bestKey).not()))
                : beats;
    }
}
