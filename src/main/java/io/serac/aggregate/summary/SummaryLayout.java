package io.serac.aggregate.summary;

import io.serac.aggregate.state.ExtremeMeasure;
import io.serac.aggregate.state.Measure;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a {@link Summary} holds. It names columns by field id and type, so it outlives renames and snapshots. */
public record SummaryLayout(List<Expression> keys, List<Measure> measures) {
    public SummaryLayout {
        keys = List.copyOf(keys);
        measures = List.copyOf(measures);
    }

    public SummaryLayout withMeasures(List<Measure> others) {
        return new SummaryLayout(keys, others);
    }

    public List<Type> keyTypes() {
        return keys.stream().map(Expression::type).toList();
    }

    public Set<Integer> fieldIds() {
        return Expressions.fieldIds(
                Stream.concat(keys.stream(), measures.stream().flatMap(measure -> measure.arguments().stream()))
                        .toList());
    }

    /** Whether the answer is one row of minimums and maximums, to which most files add nothing. */
    public boolean isGlobalExtremes() {
        return keys.isEmpty() && measures.stream().allMatch(ExtremeMeasure.class::isInstance);
    }
}
