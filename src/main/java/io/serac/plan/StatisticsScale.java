package io.serac.plan;

import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateType.DATE;

import io.serac.expression.value.NativeValues;
import io.trino.spi.statistics.StatsUtil;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Type;
import org.jspecify.annotations.Nullable;

/** Converts native values to the scale of doubles that the engine's statistics use. */
final class StatisticsScale {
    private StatisticsScale() {}

    static double low(Type type, @Nullable Object bound) {
        return position(type, bound, Double.NEGATIVE_INFINITY);
    }

    static double high(Type type, @Nullable Object bound) {
        return position(type, bound, Double.POSITIVE_INFINITY);
    }

    /** How many values of the type lie between two inclusive positions; infinite if they are dense. */
    static double capacity(Type type, double low, double high) {
        if (type.equals(BOOLEAN)) {
            return low == high ? 1 : 2;
        }
        if (type instanceof DecimalType decimal) {
            return (high - low) * Math.pow(10, decimal.getScale()) + 1;
        }
        return NativeValues.isInteger(type) || type.equals(DATE) ? high - low + 1 : Double.POSITIVE_INFINITY;
    }

    private static double position(Type type, @Nullable Object value, double otherwise) {
        return value == null
                ? otherwise
                : StatsUtil.toStatsRepresentation(type, value).orElse(otherwise);
    }
}
