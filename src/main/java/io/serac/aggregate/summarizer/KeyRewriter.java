package io.serac.aggregate.summarizer;

import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.InDomain;
import io.serac.expression.Literal;
import io.serac.expression.RangeEvaluator;
import io.serac.expression.Truncation;
import io.serac.expression.value.NativeValues;
import io.serac.type.ValueRange;
import io.serac.vector.Vector;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Expresses what a query computes from a row in terms of a summary's keys. Key {@code i} becomes column {@code i}. */
final class KeyRewriter {
    private final List<Expression> keys;
    private final Map<Integer, Predicate<Vector>> conditions = new HashMap<>();

    KeyRewriter(List<Expression> keys) {
        this.keys = keys;
    }

    /** By key, what its values must satisfy for the rewritten expressions to be right. */
    Map<Integer, Predicate<Vector>> conditions() {
        return Map.copyOf(conditions);
    }

    /** For a use that does not tell the two floating-point zeros apart, such as grouping or comparing. */
    Optional<Expression> rewriteCompared(Expression expression) {
        return keys.contains(expression) ? Optional.of(column(keys.indexOf(expression))) : rewrite(expression);
    }

    /** Empty unless all rows of a group have the same result. */
    Optional<Expression> rewrite(Expression expression) {
        if (expression instanceof Literal) {
            return Optional.of(expression);
        }
        // One group holds both zeros.
        if (keys.contains(expression) && !NativeValues.isFloatingPoint(expression.type())) {
            return Optional.of(column(keys.indexOf(expression)));
        }
        return switch (expression) {
            case Column _ -> Optional.empty();
            case InDomain predicate ->
                rewriteCompared(predicate.value())
                        .map(value -> predicate.withArguments(List.of(value)))
                        .or(() -> onWholePeriods(predicate));
            default -> rewriteArguments(expression).or(() -> fromFinerGrain(expression));
        };
    }

    private Optional<Expression> rewriteArguments(Expression expression) {
        List<Expression> arguments = expression.arguments().stream()
                .flatMap(argument -> rewrite(argument).stream())
                .toList();
        return arguments.size() == expression.arguments().size()
                ? Optional.of(expression.withArguments(arguments))
                : Optional.empty();
    }

    private Optional<Expression> fromFinerGrain(Expression expression) {
        Optional<Truncation> coarse = Truncation.of(expression);
        for (int key = 0; key < keys.size() && coarse.isPresent(); key++) {
            Truncation fine = Truncation.of(keys.get(key)).orElse(null);
            if (fine != null && TimeGrains.nests(fine, coarse.get())) {
                conditions.put(key, TimeGrains.nestsAt(fine));
                return Optional.of(new Truncation(coarse.get().grain(), column(key), fine.zone()).toCall());
            }
        }
        return Optional.empty();
    }

    /**
     * A filter on a time grain arrives as a range of the column itself. This finds the periods that the range touches,
     * and takes them if a filter on them would have become just that range.
     */
    private Optional<Expression> onWholePeriods(InDomain predicate) {
        if (!(predicate.value() instanceof Column column) || !NativeValues.isDateOrTimestamp(column.type())) {
            return Optional.empty();
        }
        Domain wanted = withInclusiveBounds(predicate.domain());
        for (int key = 0; key < keys.size(); key++) {
            Expression grain = keys.get(key);
            if (Expressions.columns(List.of(grain)).equals(List.of(column))) {
                Optional<Domain> periods = image(grain, wanted)
                        .filter(image -> Expressions.inDomain(grain, image)
                                .filter(new InDomain(column, wanted)::equals)
                                .isPresent());
                if (periods.isPresent()) {
                    return Optional.of(new InDomain(column(key), periods.get()));
                }
            }
        }
        return Optional.empty();
    }

    /** Encloses the values of an expression over one column, where that has the domain's values. */
    private static Optional<Domain> image(Expression expression, Domain domain) {
        RangeEvaluator evaluator = RangeEvaluator.of(expression);
        Type type = expression.type();
        List<Range> ranges = new ArrayList<>();
        for (Range range : domain.getValues().getRanges().getOrderedRanges()) {
            // An open end would leave the other end unknown too, so it is mapped as if it were that one.
            Object low = range.getLowValue().or(range::getHighValue).orElse(null);
            Object high = range.getHighValue().or(range::getLowValue).orElse(null);
            ValueRange image = evaluator.range(_ -> new ValueRange(low, high, false, true, false));
            if (image.low() == null || image.high() == null || NativeValues.isFloatingPoint(type)) {
                return Optional.empty();
            }
            Range above = range.isLowUnbounded() ? Range.all(type) : Range.greaterThanOrEqual(type, image.low());
            Range below = range.isHighUnbounded() ? Range.all(type) : Range.lessThanOrEqual(type, image.high());
            above.intersect(below).ifPresent(ranges::add);
        }
        return Optional.of(Domain.create(ValueSet.copyOfRanges(type, ranges), domain.isNullAllowed()));
    }

    private static Domain withInclusiveBounds(Domain domain) {
        Type type = domain.getType();
        List<Range> ranges = new ArrayList<>();
        for (Range range : domain.getValues().getRanges().getOrderedRanges()) {
            Range above = range.getLowValue()
                    .flatMap(low -> range.isLowInclusive() ? Optional.of(low) : type.getNextValue(low))
                    .map(low -> Range.greaterThanOrEqual(type, low))
                    .orElse(Range.all(type));
            Range below = range.getHighValue()
                    .flatMap(high -> range.isHighInclusive() ? Optional.of(high) : type.getPreviousValue(high))
                    .map(high -> Range.lessThanOrEqual(type, high))
                    .orElse(Range.all(type));
            above.intersect(below).flatMap(range::intersect).ifPresent(ranges::add);
        }
        return Domain.create(ValueSet.copyOfRanges(type, ranges), domain.isNullAllowed());
    }

    private Column column(int key) {
        return new Column(key, keys.get(key).type());
    }
}
