package io.serac.format.parquet.pruning;

import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.RangeEvaluator;
import io.serac.expression.Verdict;
import io.serac.type.Ranges;
import io.trino.spi.predicate.ValueSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A predicate, prepared for pruning.
 *
 * @param candidates for some fields, the few values of which a passing row must have one
 * @param bounded the fields whose bounds are likely to rule rows out
 */
record Conjunct(
        RangeEvaluator evaluator, Set<Integer> fieldIds, Map<Integer, List<Object>> candidates, Set<Integer> bounded) {
    /** At the usual rate of false positives, 1%, more probes than this would nearly always find something. */
    private static final int MAX_CANDIDATES = 256;

    static Conjunct of(Expression predicate) {
        Map<Integer, List<Object>> candidates = new HashMap<>();
        Set<Integer> bounded = new HashSet<>();
        Expressions.domain(predicate).forEach((fieldId, domain) -> {
            if (hasAnEnd(domain.getValues())) {
                bounded.add(fieldId);
            }
            if (!domain.isNullAllowed()) {
                discreteValues(domain.getValues())
                        .filter(values -> values.size() <= MAX_CANDIDATES)
                        .ifPresent(values -> candidates.put(fieldId, List.copyOf(values)));
            }
        });
        return new Conjunct(RangeEvaluator.of(predicate), Expressions.fieldIds(predicate), candidates, bounded);
    }

    private static boolean hasAnEnd(ValueSet values) {
        return values.isNone()
                || (values.getType().isOrderable()
                        && !values.getRanges().getSpan().isAll());
    }

    private static Optional<Collection<Object>> discreteValues(ValueSet values) {
        return values.isDiscreteSet() ? Optional.of(values.getDiscreteSet()) : values.tryExpandRanges(MAX_CANDIDATES);
    }

    boolean excludes(Ranges ranges) {
        return evaluator.test(ranges) == Verdict.NONE;
    }
}
