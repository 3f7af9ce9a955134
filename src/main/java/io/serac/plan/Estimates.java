package io.serac.plan;

import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_DAY;

import io.serac.cache.Retained;
import io.serac.expression.Call;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.RangeEvaluator;
import io.serac.expression.Truncation;
import io.serac.expression.value.Grain;
import io.serac.type.Ranges;
import io.serac.type.ValueRange;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Guesses about the rows that a filter keeps. Never base an answer on them.
 *
 * @param rows matching rows, deleted ones included
 *
 * @param columns by field id, for the columns that were asked for
 * @param columnRanges likewise, in native values
 */
public record Estimates(double rows, Map<Integer, ColumnEstimate> columns, Map<Integer, ValueRange> columnRanges)
        implements Retained {

    public Estimates {
        columns = Map.copyOf(columns);
        columnRanges = Map.copyOf(columnRanges);
    }

    public Ranges ranges() {
        return fieldId -> columnRanges.getOrDefault(fieldId, ValueRange.UNKNOWN);
    }

    public ColumnEstimate of(Expression expression) {
        return derive(expression, column -> columns.getOrDefault(column.fieldId(), ColumnEstimate.UNKNOWN), ranges());
    }

    /** How many groups the key makes, a null one too. Infinite where nothing limits it. */
    public double groups(Expression key) {
        ColumnEstimate values = of(key);
        double distinct = Double.isNaN(values.distinctValues())
                ? StatisticsScale.capacity(key.type(), values.low(), values.high())
                : values.distinctValues();
        return Math.max(distinct + (values.nullFraction() > 0 ? 1 : 0), 1);
    }

    /** An estimate for an expression from those of its columns. */
    static ColumnEstimate derive(Expression expression, Function<Column, ColumnEstimate> columns, Ranges ranges) {
        if (expression instanceof Column column) {
            return columns.apply(column);
        }
        double nonNull = 1;
        double distinct = 1;
        double bytes = 0;
        for (Expression argument : expression.arguments()) {
            ColumnEstimate input = derive(argument, columns, ranges);
            nonNull *= 1 - input.nullFraction();
            distinct *= input.distinctValues();
            bytes = Math.max(bytes, input.bytesPerRow());
        }
        Optional<Truncation> periods = Truncation.periodsOf(expression);
        if (periods.isPresent()) {
            distinct = derive(periods.get().toCall(), columns, ranges).distinctValues();
        } else if (expression instanceof Call(Call.Operator operator, List<Expression> arguments)
                && operator == Call.Operator.CASE) {
            // The results are at the odd places, and the default is last.
            distinct = IntStream.range(0, arguments.size())
                    .filter(i -> i % 2 == 1 || i == arguments.size() - 1)
                    .mapToDouble(i -> derive(arguments.get(i), columns, ranges).distinctValues())
                    .sum();
        }
        Type type = expression.type();
        ValueRange range = RangeEvaluator.of(expression).range(ranges);
        double low = StatisticsScale.low(type, range.low());
        double high = StatisticsScale.high(type, range.high());
        double capacity = Truncation.of(expression)
                .map(truncation -> Math.rint((high - low) * microsPerUnit(type) / micros(truncation.grain())) + 1)
                .orElseGet(() -> StatisticsScale.capacity(type, low, high));
        if (Double.isFinite(capacity)
                && (distinct > capacity || (Double.isNaN(distinct) && hasFewValues(expression)))) {
            distinct = capacity;
        }
        return new ColumnEstimate(range.mayBeNull() ? 1 - nonNull : 0, distinct, low, high, bytes);
    }

    /** Whether the values are likely to fill their range. */
    private static boolean hasFewValues(Expression expression) {
        return Expressions.hasFewValues(expression)
                || expression.type().equals(BOOLEAN)
                || expression.type().equals(DATE);
    }

    private static double microsPerUnit(Type type) {
        if (type.equals(DATE)) {
            return MICROSECONDS_PER_DAY;
        }
        return type instanceof TimestampWithTimeZoneType ? 1_000 : 1;
    }

    private static double micros(Grain grain) {
        return switch (grain) {
            case WEEK -> 7 * MICROSECONDS_PER_DAY;
            case MONTH -> 30.44 * MICROSECONDS_PER_DAY;
            case QUARTER -> 91.31 * MICROSECONDS_PER_DAY;
            case YEAR -> 365.25 * MICROSECONDS_PER_DAY;
            default -> grain.tickMicros();
        };
    }

    @Override
    public long retainedBytes() {
        return 1024 + 320L * columns.size();
    }
}
