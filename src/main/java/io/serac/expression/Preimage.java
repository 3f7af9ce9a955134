package io.serac.expression;

import static io.trino.spi.type.DateType.DATE;
import static java.util.Objects.requireNonNull;

import io.serac.expression.formula.Gregorian;
import io.serac.expression.function.time.Ticks;
import io.serac.expression.value.NativeValues;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Turns a domain of a monotonic time function into the domain of its argument, by bisection. */
final class Preimage {
    private static final int MAX_RANGES = 1000;

    private final Type source;
    private final UnaryOperator<Object> function;
    private final Comparator<Object> order;
    /** VectorEvaluator numbers times this are the source's long forms. */
    private final long unit;

    private final long limit;

    private Preimage(FunctionCall expression, Expression argument) {
        source = argument.type();
        function = value -> requireNonNull(expression
                .implementation()
                .row()
                .apply(expression.arguments().stream()
                        .map(each -> each instanceof Literal literal ? literal.value() : value)
                        .toArray()));
        order = NativeValues.order(expression.type());
        boolean nanos = NativeValues.countsNanos(source);
        unit = source.equals(DATE)
                ? 1
                : Decimals.longTenToNth((nanos ? 9 : 6) - NativeValues.timestampPrecision(source));
        long maxLong = nanos ? Long.MAX_VALUE / 2 : Ticks.MAX_ORDINARY_DAYS * Gregorian.MICROS_PER_DAY;
        limit = source.equals(DATE) ? Ticks.MAX_ORDINARY_DAYS : maxLong / unit;
    }

    /** The same predicate on the innermost expression that it can be moved to. */
    static InDomain unwrap(InDomain predicate) {
        if (!(predicate.value() instanceof FunctionCall call)
                || !call.implementation().isInvertible()
                || predicate.domain().getValues().getRanges().getRangeCount() > MAX_RANGES) {
            return predicate;
        }
        return call.arguments().stream()
                .filter(argument -> !(argument instanceof Literal))
                .findFirst()
                .flatMap(argument -> new Preimage(call, argument)
                        .of(predicate.domain())
                        .map(domain -> unwrap(new InDomain(argument, domain))))
                .orElse(predicate);
    }

    private Optional<Domain> of(Domain domain) {
        List<Range> ranges = new ArrayList<>();
        for (Range range : domain.getValues().getRanges().getOrderedRanges()) {
            Optional<Long> from = range.getLowValue().map(low -> firstPast(low, range.isLowInclusive()));
            Optional<Long> to = range.getHighValue().map(high -> firstPast(high, !range.isHighInclusive()));
            if (Stream.concat(from.stream(), to.stream()).anyMatch(step -> Math.abs(step) >= limit)) {
                return Optional.empty();
            }
            Range above = from.map(step -> Range.greaterThanOrEqual(source, value(step)))
                    .orElse(Range.all(source));
            Range below = to.map(step -> Range.lessThanOrEqual(source, value(step - 1)))
                    .orElse(Range.all(source));
            above.intersect(below).ifPresent(ranges::add);
        }
        return Optional.of(Domain.create(ValueSet.copyOfRanges(source, ranges), domain.isNullAllowed()));
    }

    /** The first step whose result is above the bound, or at it if that counts. */
    private long firstPast(Object bound, boolean orEqual) {
        long from = -limit;
        long to = limit;
        while (from < to) {
            long middle = (from + to) >> 1;
            if (order.compare(function.apply(value(middle)), bound) >= (orEqual ? 0 : 1)) {
                to = middle;
            } else {
                from = middle + 1;
            }
        }
        return from;
    }

    private Object value(long step) {
        return NativeValues.fromLong(source, step * unit);
    }
}
