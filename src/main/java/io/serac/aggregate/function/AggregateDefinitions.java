package io.serac.aggregate.function;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import io.serac.aggregate.state.Measure;
import io.serac.plan.AggregateCall;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The aggregate functions that Serac computes. Any other stays with Trino. */
public final class AggregateDefinitions {
    private static final Map<String, AggregateDefinition> BY_NAME = Stream.of(
                    Stream.of(
                            new CountAggregate(),
                            new CountIfAggregate(),
                            new SumAggregate(),
                            new AverageAggregate(),
                            new ExtremeAggregate(List.of("min", "bool_and", "every"), false),
                            new ExtremeAggregate(List.of("max", "bool_or"), true),
                            new ExtremeByAggregate(List.of("min_by"), false),
                            new ExtremeByAggregate(List.of("max_by"), true),
                            new AnyValueAggregate(),
                            new ApproximateDistinctAggregate(),
                            new ApproximatePercentileAggregate()),
                    VarianceAggregate.family(),
                    CovarianceAggregate.family())
            .flatMap(family -> family)
            .flatMap(definition -> definition.names().stream().map(name -> Map.entry(name, definition)))
            .collect(toImmutableMap(Map.Entry::getKey, Map.Entry::getValue));

    private AggregateDefinitions() {}

    public static Optional<AggregateDefinition> find(String name) {
        return Optional.ofNullable(BY_NAME.get(name));
    }

    /** The definition of a call that Serac has accepted. */
    public static AggregateDefinition of(AggregateCall call) {
        return find(call.function())
                .orElseThrow(() -> new IllegalArgumentException("Unknown aggregate function: " + call.function()));
    }

    public static List<Measure> measures(AggregateCall call) {
        return of(call).measures(call);
    }
}
