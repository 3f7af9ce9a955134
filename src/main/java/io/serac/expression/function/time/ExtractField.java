package io.serac.expression.function.time;

import static io.trino.spi.type.DateType.DATE;
import static java.util.Objects.requireNonNull;

import io.serac.expression.formula.TimeZones;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.RangeMapping;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.TimeField;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** {@code year}, {@code month} and the other functions that extract a {@link TimeField}. */
public final class ExtractField implements ScalarFunction {
    private static final Map<String, TimeField> FIELDS = fieldsByName();

    private static Map<String, TimeField> fieldsByName() {
        Map<String, TimeField> fields = new HashMap<>(Map.of(
                "day_of_month", TimeField.DAY,
                "dow", TimeField.DAY_OF_WEEK,
                "doy", TimeField.DAY_OF_YEAR,
                "week_of_year", TimeField.WEEK,
                "yow", TimeField.YEAR_OF_WEEK));
        for (TimeField field : TimeField.values()) {
            fields.put(field.name().toLowerCase(Locale.ROOT), field);
        }
        return Map.copyOf(fields);
    }

    @Override
    public Set<String> names() {
        return FIELDS.keySet();
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        TimeField field = requireNonNull(FIELDS.get(call.name()));
        Type source = call.argumentType(0);
        if (!field.tick().appliesTo(source)) {
            return null;
        }
        TimeZoneKey zone = Ticks.zoneOf(call, 0);
        long unit = source.equals(DATE) ? 1 : field.tick().tickMicros();
        LongUnaryOperator extract = Ticks.function(local -> field.extract(local.floorDivide(unit)));
        LongUnaryOperator cycle = Ticks.function(local -> field.cycle(local.floorDivide(unit)));
        return Ticks.implement(
                        call,
                        0,
                        false,
                        ticks -> field.extract(Ticks.toLocalTime(ticks, zone).floorDivide(unit)))
                .range(arguments -> {
                    TimeRanges.LocalRange local = TimeRanges.localTimes(source, arguments[0], zone);
                    return local != null && cycle.applyAsLong(local.low()) == cycle.applyAsLong(local.high())
                            ? RangeMapping.between(extract.applyAsLong(local.low()), extract.applyAsLong(local.high()))
                            : RangeMapping.between(field.minimum(), field.maximum());
                })
                .invertibleIf(!field.isCyclic() && TimeZones.rules(zone).isFixed())
                .fewValues()
                .zone(zone)
                .build();
    }
}
