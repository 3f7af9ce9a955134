package io.serac.expression.value;

import io.serac.expression.formula.Formula;
import io.serac.expression.formula.Primitive;

/** The parts of a date or timestamp, each named as the function that extracts it. Weeks are those of ISO 8601. */
public enum TimeField {
    YEAR(Grain.DAY, Integer.MIN_VALUE, Integer.MAX_VALUE),
    YEAR_OF_WEEK(Grain.DAY, Integer.MIN_VALUE, Integer.MAX_VALUE),
    QUARTER(Grain.DAY, 1, 4),
    MONTH(Grain.DAY, 1, 12),
    WEEK(Grain.DAY, 1, 53),
    DAY(Grain.DAY, 1, 31),
    DAY_OF_WEEK(Grain.DAY, 1, 7),
    DAY_OF_YEAR(Grain.DAY, 1, 366),
    HOUR(Grain.HOUR, 0, 23),
    MINUTE(Grain.MINUTE, 0, 59),
    SECOND(Grain.SECOND, 0, 59),
    MILLISECOND(Grain.MILLISECOND, 0, 999);

    private final Grain tick;
    private final long minimum;
    private final long maximum;

    TimeField(Grain tick, long minimum, long maximum) {
        this.tick = tick;
        this.minimum = minimum;
        this.maximum = maximum;
    }

    /** The unit that {@link #extract} and {@link #cycle} count in. */
    public Grain tick() {
        return tick;
    }

    public long minimum() {
        return minimum;
    }

    public long maximum() {
        return maximum;
    }

    /** Whether the field starts over now and then. Otherwise it is monotonic. */
    public boolean isCyclic() {
        return this != YEAR && this != YEAR_OF_WEEK;
    }

    public Formula extract(Formula ticks) {
        return switch (this) {
            case YEAR -> ticks.apply(Primitive.EPOCH_MONTH).floorDivide(12).plus(1970);
            case YEAR_OF_WEEK -> YEAR.extract(thursday(ticks));
            case QUARTER ->
                ticks.apply(Primitive.EPOCH_MONTH)
                        .floorModulo(12)
                        .floorDivide(3)
                        .plus(1);
            case MONTH -> ticks.apply(Primitive.EPOCH_MONTH).floorModulo(12).plus(1);
            case WEEK -> thursday(ticks).minus(cycle(ticks)).floorDivide(7).plus(1);
            case DAY, DAY_OF_WEEK, DAY_OF_YEAR, HOUR, MINUTE, SECOND, MILLISECOND ->
                ticks.minus(cycle(ticks)).plus(minimum);
        };
    }

    /** Identifies the period within which the field is monotonic. */
    public Formula cycle(Formula ticks) {
        return switch (this) {
            case YEAR, YEAR_OF_WEEK -> Formula.Constant.ZERO;
            case QUARTER, MONTH, DAY_OF_YEAR -> Grain.YEAR.floor(ticks);
            case WEEK -> Grain.YEAR.floor(thursday(ticks));
            case DAY -> Grain.MONTH.floor(ticks);
            case DAY_OF_WEEK -> Grain.WEEK.floor(ticks);
            case HOUR, MINUTE, SECOND, MILLISECOND -> ticks.floorTo(maximum + 1);
        };
    }

    private static Formula thursday(Formula days) {
        return Grain.WEEK.floor(days).plus(3);
    }
}
