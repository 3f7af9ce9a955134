package io.serac.expression.function;

import static io.trino.spi.type.TimeZoneKey.UTC_KEY;

import io.serac.expression.formula.Formula;
import io.serac.expression.value.Grain;
import io.serac.type.ValueRange;
import io.trino.spi.type.TimeZoneKey;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A scalar function bound to one call. {@code row} is its full meaning; the formula, the vector code and the memo key
 * are faster ways to the same results. Thread-safe. {@link Builder} explains each part.
 */
public record Implementation(
        RowCode row,
        boolean canFail,
        boolean mayReturnNull,
        RangeMapping range,
        Predicate<ValueRange[]> isSafe,
        @Nullable FormulaCode formula,
        @Nullable VectorCode vector,
        @Nullable LongUnaryOperator memoKey,
        boolean isInvertible,
        boolean hasFewValues,
        @Nullable Grain period,
        TimeZoneKey zone,
        Locale locale,
        @Nullable Function<List<String>, String> syntax) {
    @FunctionalInterface
    public interface RowCode {
        /** The result for native values, none of which is null. The caller reuses the array. */
        @Nullable
        Object apply(Object[] arguments);
    }

    @FunctionalInterface
    public interface FormulaCode {
        /**
         * The result for the arguments' long forms; a constant that has none is zero. The formula must throw wherever
         * the row code would fail or return null, and may throw elsewhere: the batch then goes row by row.
         *
         * @param needed 1 in the rows whose result is used, and 0 in the others, whose arguments are arbitrary
         */
        Formula apply(List<Formula> arguments, Formula needed);
    }

    /** A function that raises no error, whatever the row. */
    public static Builder infallible(RowCode row) {
        return new Builder(row, false);
    }

    /** A function that, if {@code canFail}, throws the engine's {@link TrinoException} for some rows. */
    public static Builder fallibleIf(boolean canFail, RowCode row) {
        return new Builder(row, canFail);
    }

    public static final class Builder {
        private final RowCode row;
        private final boolean canFail;
        private boolean mayReturnNull;
        private RangeMapping range = RangeMapping.UNBOUNDED;
        private Predicate<ValueRange[]> isSafe = _ -> false;
        private @Nullable FormulaCode formula;
        private @Nullable VectorCode vector;
        private @Nullable LongUnaryOperator memoKey;
        private boolean isInvertible;
        private boolean hasFewValues;
        private @Nullable Grain period;
        private TimeZoneKey zone = UTC_KEY;
        private Locale locale = Locale.ROOT;
        private @Nullable Function<List<String>, String> syntax;

        private Builder(RowCode row, boolean canFail) {
            this.row = row;
            this.canFail = canFail;
        }

        public RowCode row() {
            return row;
        }

        /** The result may be null although no argument is. */
        public Builder mayReturnNull() {
            mayReturnNull = true;
            return this;
        }

        /** What the function does to ranges. Arguments that each hold one value need no rule. */
        public Builder range(RangeMapping mapping) {
            range = mapping;
            return this;
        }

        /** The function is monotonically increasing in every argument that is not constant. */
        public Builder increasing() {
            return range(RangeMapping.monotonic(row, _ -> false));
        }

        /** Argument ranges in which no row fails, besides those that {@link #range} maps to two bounds. */
        public Builder safeIf(Predicate<ValueRange[]> test) {
            isSafe = test;
            return this;
        }

        /** For functions whose arguments and result have a long form. It can be fused with others and compiled. */
        public Builder formula(@Nullable FormulaCode code) {
            formula = code;
            return this;
        }

        /** For functions so cheap that calling the row code would cost more than the work. */
        public Builder vector(VectorCode code) {
            vector = code;
            return this;
        }

        /** For costly functions of the first argument alone: long forms with equal keys give equal results. */
        public Builder memoizeBy(LongUnaryOperator key) {
            memoKey = key;
            return this;
        }

        /** The function increases monotonically with its one date or timestamp, so a filter on it can move there. */
        public Builder invertibleIf(boolean invertible) {
            isInvertible = invertible;
            return this;
        }

        /** Many arguments give the same result, as with a time grain. */
        public Builder fewValues() {
            hasFewValues = true;
            return this;
        }

        /** The result is the same throughout each such period of the first argument. For estimates. */
        public Builder period(Grain grain) {
            period = grain;
            return this;
        }

        /** The zone that the function depends on, and that its result has. The call keeps it; any other is UTC. */
        public Builder zone(TimeZoneKey used) {
            zone = used;
            return this;
        }

        /** The locale that the function depends on. The call keeps it. */
        public Builder locale(Locale used) {
            locale = used;
            return this;
        }

        /** How a plan shows the call, given its arguments, if not as {@code name(arguments)}. */
        public Builder syntax(Function<List<String>, String> format) {
            syntax = format;
            return this;
        }

        public Implementation build() {
            return new Implementation(
                    row,
                    canFail,
                    mayReturnNull,
                    range,
                    isSafe,
                    formula,
                    vector,
                    memoKey,
                    isInvertible,
                    hasFewValues,
                    period,
                    zone,
                    locale,
                    syntax);
        }
    }
}
