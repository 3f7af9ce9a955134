package io.serac.aggregate.summary;

import io.serac.aggregate.function.AggregateDefinitions;
import io.serac.aggregate.state.ExtremeMeasure;
import io.serac.aggregate.state.Measure;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.plan.AggregateCall;
import io.serac.plan.Aggregation;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a {@link Summary} holds. It names columns by field id and type, so it outlives renames and snapshots. */
public record SummaryLayout(List<Expression> keys, List<Measure> measures) {
    public SummaryLayout {
        keys = List.copyOf(keys);
        measures = List.copyOf(measures);
    }

    /** The argument of DISTINCT calls becomes one more key, which {@link Output} rolls up at the end. */
    public static SummaryLayout of(Aggregation aggregation) {
        Stream<Expression> distinctArguments = aggregation.calls().stream()
                .filter(AggregateCall::distinct)
                .flatMap(call -> call.arguments().stream())
                .distinct()
                .filter(argument -> !aggregation.keys().contains(argument));
        return new SummaryLayout(
                Stream.concat(aggregation.keys().stream(), distinctArguments).toList(), measures(aggregation, false));
    }

    static List<Measure> measures(Aggregation aggregation, boolean distinct) {
        return aggregation.calls().stream()
                .filter(call -> call.distinct() == distinct)
                .flatMap(call -> AggregateDefinitions.measures(call).stream())
                .distinct()
                .toList();
    }

    public List<Type> keyTypes() {
        return keys.stream().map(Expression::type).toList();
    }

    public Set<Integer> fieldIds() {
        return Stream.concat(keys.stream(), measures.stream().flatMap(measure -> measure.arguments().stream()))
                .flatMap(expression -> Expressions.fieldIds(expression).stream())
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Whether the answer is one row of minimums and maximums, to which most files add nothing. */
    public boolean isGlobalExtremes() {
        return keys.isEmpty() && measures.stream().allMatch(ExtremeMeasure.class::isInstance);
    }
}
