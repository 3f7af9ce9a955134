package io.serac.plan;

import io.serac.expression.Expression;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Everything that was pushed into a scan. The first four parts are in the order in which they apply.
 *
 * @param filter conjuncts that every row returned satisfies
 * @param limit a hint that any this many rows are enough
 */
public record ScanSpec(
        List<Expression> filter,
        Optional<Aggregation> aggregation,
        Optional<TopN> topN,
        OptionalLong limit,
        Optional<Bucketing> bucketing,
        Optional<Rewrite> rewrite) {
    public static final ScanSpec ALL_ROWS = new ScanSpec(
            List.of(), Optional.empty(), Optional.empty(), OptionalLong.empty(), Optional.empty(), Optional.empty());

    public ScanSpec {
        filter = List.copyOf(filter);
    }

    /** Whether the scan's rows are not yet final, so that no filter, top-N or limit may apply to them. */
    public boolean isPartiallyAggregated() {
        return aggregation.filter(Aggregation::isPartial).isPresent();
    }

    public ScanSpec withFilter(List<Expression> filter) {
        return new ScanSpec(filter, aggregation, topN, limit, bucketing, rewrite);
    }

    /** Groups are not emitted by bucket, so this ends bucketed execution. */
    public ScanSpec withAggregation(Aggregation aggregation) {
        return new ScanSpec(filter, Optional.of(aggregation), topN, limit, Optional.empty(), rewrite);
    }

    public ScanSpec withTopN(TopN topN) {
        return new ScanSpec(filter, aggregation, Optional.of(topN), limit, bucketing, rewrite);
    }

    public ScanSpec withLimit(long limit) {
        return new ScanSpec(filter, aggregation, topN, OptionalLong.of(limit), bucketing, rewrite);
    }

    public ScanSpec withBucketing(Bucketing bucketing) {
        return new ScanSpec(filter, aggregation, topN, limit, Optional.of(bucketing), rewrite);
    }

    public ScanSpec withRewrite(Rewrite rewrite) {
        return new ScanSpec(filter, aggregation, topN, limit, bucketing, Optional.of(rewrite));
    }
}
