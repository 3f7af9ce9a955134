package io.serac.plan;

import io.serac.expression.Call;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.InDomain;
import io.serac.expression.InLookup;
import io.serac.expression.Like;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/** Guesses what share of some rows a predicate keeps, taking values to be spread evenly between their bounds. */
final class Selectivity {
    // Guesses for when nothing better is known
    private static final double EQUALITY = 0.05;
    private static final double RANGE = 0.5;
    private static final double PATTERN = 0.2;
    private static final double NULLS = 0.1;
    private static final double OTHER = 0.9;
    // As in the engine: each further conjunct counts for less, since filters tend to be correlated
    private static final double INDEPENDENCE = 0.75;

    private final Function<Expression, ColumnEstimate> values;

    Selectivity(Function<Expression, ColumnEstimate> values) {
        this.values = values;
    }

    double ofAll(List<Expression> conjuncts) {
        // The two ends of a range often arrive as separate conjuncts
        Map<Expression, Domain> domains = new HashMap<>();
        DoubleStream.Builder shares = DoubleStream.builder();
        for (Expression conjunct : conjuncts) {
            if (conjunct instanceof InDomain(Expression value, Domain domain)) {
                domains.merge(value, domain, Domain::intersect);
            } else {
                shares.add(of(conjunct));
            }
        }
        domains.forEach((value, domain) -> shares.add(ofDomain(values.apply(value), domain)));
        double kept = 1;
        double weight = 1;
        for (double share : shares.build().sorted().toArray()) {
            kept *= Math.pow(share, weight);
            weight *= INDEPENDENCE;
        }
        return kept;
    }

    private double of(Expression predicate) {
        return switch (predicate) {
            case InDomain(Expression value, Domain domain) -> ofDomain(values.apply(value), domain);
            case InLookup join ->
                Math.min(
                        join.maxKeys()
                                * shareOfOne(
                                        values.apply(join.keys().getFirst()).distinctValues()),
                        1);
            case Like _ -> PATTERN;
            case Column _ -> RANGE;
            case Call(Call.Operator operator, List<Expression> terms) ->
                switch (operator) {
                    case AND -> ofAll(terms);
                    case OR ->
                        1 - terms.stream().mapToDouble(term -> 1 - of(term)).reduce(1, (left, right) -> left * right);
                    case NOT -> 1 - Math.min(of(terms.getFirst()), terms.getFirst() instanceof InDomain ? 1 : OTHER);
                    case EQUAL ->
                        shareOfOne(Math.max(
                                values.apply(terms.getFirst()).distinctValues(),
                                values.apply(terms.getLast()).distinctValues()));
                    case LESS, LESS_OR_EQUAL -> RANGE;
                    default -> OTHER;
                };
            default -> OTHER;
        };
    }

    static double ofDomain(ColumnEstimate column, Domain domain) {
        double nulls = Double.isNaN(column.nullFraction()) ? NULLS : column.nullFraction();
        return (domain.isNullAllowed() ? nulls : 0) + (1 - nulls) * ofValues(column, domain.getValues());
    }

    /** The share of the values that are not null. */
    static double ofValues(ColumnEstimate column, ValueSet allowed) {
        if (allowed.isNone() || allowed.isAll()) {
            return allowed.isAll() ? 1 : 0;
        }
        if (allowed.isDiscreteSet()) {
            return ofPoints(column, allowed);
        }
        ValueSet excluded = allowed.complement();
        if (excluded.isDiscreteSet()) {
            return Math.max(1 - ofPoints(column, excluded), EQUALITY);
        }
        if (!column.isBounded() || column.low() == column.high()) {
            return RANGE;
        }
        double share = 0;
        for (Range range : allowed.getRanges().getOrderedRanges()) {
            double low = Math.max(
                    StatisticsScale.low(range.getType(), range.getLowValue().orElse(null)), column.low());
            double high = Math.min(
                    StatisticsScale.high(range.getType(), range.getHighValue().orElse(null)), column.high());
            if (low <= high) {
                share += Math.max((high - low) / (column.high() - column.low()), shareOfOne(column, range.getType()));
            }
        }
        return Double.isNaN(share) ? RANGE : Math.min(share, 1);
    }

    private static double ofPoints(ColumnEstimate column, ValueSet points) {
        Type type = points.getType();
        long inside = points.getDiscreteSet().stream()
                .filter(point -> StatisticsScale.high(type, point) >= column.low()
                        && StatisticsScale.low(type, point) <= column.high())
                .count();
        return Math.min(inside * shareOfOne(column, type), 1);
    }

    private static double shareOfOne(ColumnEstimate column, Type type) {
        double capacity = StatisticsScale.capacity(type, column.low(), column.high());
        return shareOfOne(
                Double.isNaN(column.distinctValues()) && Double.isFinite(capacity)
                        ? capacity
                        : column.distinctValues());
    }

    private static double shareOfOne(double distinctValues) {
        return Double.isNaN(distinctValues) ? EQUALITY : 1 / Math.max(distinctValues, 1);
    }
}
