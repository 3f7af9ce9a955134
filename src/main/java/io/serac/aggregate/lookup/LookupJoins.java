package io.serac.aggregate.lookup;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.type.BooleanType.BOOLEAN;

import com.google.common.collect.Sets;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.InLookup;
import io.serac.expression.Literal;
import io.serac.expression.RangeEvaluator;
import io.serac.expression.Verdict;
import io.serac.expression.kernel.Evaluators;
import io.serac.plan.ScanUnit;
import io.serac.scan.JoinedDimensions;
import io.serac.type.Ranges;
import io.serac.type.ValueRange;
import io.serac.vector.BatchReader;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** All joins of a scan, with their tables built. */
public final class LookupJoins implements JoinedDimensions {
    private final List<Expression> filter;
    private final List<LookupJoin> joins;
    private final Set<Integer> keyFields;
    private final List<Expression> pruning;
    private final List<RangeEvaluator> filePruning;

    /**
     * @param filter has an {@link InLookup} for each join
     * @param prunes whether to skip files and row groups by the tables' keys
     */
    public LookupJoins(List<Expression> filter, List<LookupJoin> all, boolean prunes) {
        List<Optional<Expression>> asFilters =
                all.stream().map(LookupJoin::asFilter).toList();
        this.filter = filter.stream()
                .map(conjunct -> conjunct instanceof InLookup open
                        ? asFilters.get(open.lookup()).orElse(Literal.of(BOOLEAN, true))
                        : conjunct)
                .toList();
        joins = all.stream()
                .filter(join -> asFilters.get(join.index()).isEmpty())
                .toList();
        keyFields = Expressions.fieldIds(
                joins.stream().flatMap(join -> join.keys().stream()).toList());
        pruning = prunes
                ? joins.stream().flatMap(join -> join.keyConjuncts().stream()).toList()
                : List.of();
        filePruning = Stream.concat(pruning.stream(), asFilters.stream().flatMap(Optional::stream))
                .filter(_ -> prunes)
                .map(RangeEvaluator::of)
                .toList();
    }

    /** The scan's conjuncts, each in its place. That of a join is now the filter that replaces it, or true. */
    public List<Expression> filter() {
        return filter;
    }

    @Override
    public Set<Integer> fieldsToRead(Set<Integer> wanted) {
        return Sets.union(wanted, keyFields).stream()
                .filter(fieldId -> !InLookup.isLookedUp(fieldId))
                .collect(toImmutableSet());
    }

    @Override
    public List<Expression> pruning() {
        return pruning;
    }

    @Override
    public boolean excludes(ScanUnit unit) {
        Ranges ranges = fieldId -> unit.keyRanges().getOrDefault(fieldId, ValueRange.UNKNOWN);
        return filePruning.stream().anyMatch(conjunct -> conjunct.test(ranges) == Verdict.NONE);
    }

    @Override
    public BatchReader join(BatchReader rows, Evaluators evaluators) {
        BatchReader joined = rows;
        for (LookupJoin join : joins) {
            joined = new LookupReader(joined, join, evaluators);
        }
        return joined;
    }

    @Override
    public List<Object> identity() {
        return joins.stream().map(LookupJoin::identity).toList();
    }
}
