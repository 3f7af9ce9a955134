package io.serac.aggregate.summarizer;

import com.google.common.base.Suppliers;
import io.serac.aggregate.state.Measure;
import io.serac.aggregate.summary.GroupTable;
import io.serac.aggregate.summary.Summary;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.expression.Expression;
import io.serac.expression.InDomain;
import io.serac.expression.kernel.Filter;
import io.serac.expression.kernel.Projection;
import io.serac.scan.TableScanner;
import io.serac.vector.Batch;
import io.serac.vector.LazyBatch;
import io.serac.vector.Selection;
import io.serac.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Computes a grouping's summary from that of a finer one: drops the groups that the filter excludes, and merges those
 * that differ only in other keys. The groups come out in the order of their first rows, as if the unit had been read.
 * For one thread.
 */
final class RollUp {
    private static final int BATCH_GROUPS = 8192;

    private final Grouping source;
    private final List<Expression> sourceKeys;
    private final List<Expression> targetKeys;
    private final Map<Integer, Predicate<Vector>> conditions;
    private final TableScanner scanner;
    private final Supplier<Filter> filter;
    private final Supplier<List<Projection>> keys;

    private RollUp(
            Grouping source,
            Grouping target,
            List<Expression> rewrittenKeys,
            List<Expression> rewrittenFilter,
            Map<Integer, Predicate<Vector>> conditions,
            TableScanner scanner) {
        this.source = source;
        this.conditions = conditions;
        this.scanner = scanner;
        sourceKeys = List.copyOf(source.keys());
        targetKeys = List.copyOf(target.keys());
        // Most roll-ups find nothing cached to run on.
        filter = Suppliers.memoize(() -> scanner.evaluators().filter(rewrittenFilter));
        keys = Suppliers.memoize(() ->
                rewrittenKeys.stream().map(scanner.evaluators()::projection).toList());
    }

    /**
     * Empty unless the source has all of the target's rows, and its keys decide the target's keys and filter.
     *
     * @param conjuncts the target's filter, in the query's order
     */
    static Optional<RollUp> of(Grouping source, Grouping target, List<Expression> conjuncts, TableScanner scanner) {
        if (!source.context().equals(target.context())
                || !source.filter().stream().allMatch(conjunct -> implies(target.filter(), conjunct))) {
            return Optional.empty();
        }
        KeyRewriter rewriter = new KeyRewriter(List.copyOf(source.keys()));
        List<Expression> keys = target.keys().stream()
                .flatMap(key -> rewriter.rewriteCompared(key).stream())
                .toList();
        if (keys.size() < target.keys().size()) {
            return Optional.empty();
        }
        List<Expression> remaining = conjuncts.stream()
                .filter(conjunct -> !source.filter().contains(conjunct))
                .toList();
        List<Expression> filter = remaining.stream()
                .flatMap(conjunct -> rewriter.rewrite(conjunct).stream())
                .toList();
        return filter.size() < remaining.size()
                ? Optional.empty()
                : Optional.of(new RollUp(source, target, keys, filter, rewriter.conditions(), scanner));
    }

    Grouping source() {
        return source;
    }

    /** Whether this roll-up is right for the values of the summary's keys. */
    boolean appliesTo(CachedSummary finer) {
        if (conditions.isEmpty() || finer.summary().size() == 0) {
            return true;
        }
        List<Vector> values = finer.as(new SummaryLayout(sourceKeys, List.of())).keys();
        return conditions.entrySet().stream()
                .allMatch(condition -> condition.getValue().test(values.get(condition.getKey())));
    }

    /** @param measures some of the finer summary's */
    CachedSummary apply(CachedSummary finer, List<Measure> measures) {
        Summary groups = finer.as(new SummaryLayout(sourceKeys, measures));
        SummaryLayout layout = new SummaryLayout(targetKeys, measures);
        GroupTable table = new GroupTable(layout);
        boolean empty = true;
        for (int start = 0; start < groups.size(); start += BATCH_GROUPS) {
            Summary matching = rekey(groups.slice(start, BATCH_GROUPS));
            scanner.memory().reserve(table.reservedBytes() + table.maxBytesToMerge(matching));
            table.merge(matching);
            empty &= matching.size() == 0;
        }
        return new CachedSummary(layout, empty ? Summary.EMPTY : table.summary(), false);
    }

    private Summary rekey(Summary groups) {
        Batch batch = new LazyBatch(0, Selection.all(groups.size())) {
            @Override
            protected Vector decode(int key, Selection selected) {
                return groups.keys().get(key).select(selected);
            }
        };
        filter.get().apply(batch);
        if (batch.size() == 0) {
            return Summary.EMPTY;
        }
        int[] kept = Arrays.stream(batch.rowPositions().values())
                .mapToInt(Math::toIntExact)
                .toArray();
        return new Summary(
                kept.length,
                keys.get().stream().map(key -> key.evaluate(batch)).toList(),
                groups.select(new Selection(kept, kept.length)).states());
    }

    private static boolean implies(Set<Expression> conjuncts, Expression other) {
        return conjuncts.contains(other)
                || (other instanceof InDomain wide
                        && conjuncts.stream()
                                .anyMatch(conjunct -> conjunct instanceof InDomain narrow
                                        && narrow.value().equals(wide.value())
                                        && wide.domain().contains(narrow.domain())));
    }
}
