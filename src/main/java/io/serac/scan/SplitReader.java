package io.serac.scan;

import io.serac.expression.Expression;
import io.serac.expression.kernel.Filter;
import io.serac.plan.ScanUnit;
import io.serac.vector.Batch;
import io.serac.vector.BatchReader;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A split's rows that pass the filter, less those that a join's runtime filter rules out. */
public final class SplitReader extends ReaderChain {
    /** After this many rows, a runtime filter that keeps most of them costs more than it saves the join. */
    private static final long TRIAL_ROWS = 32_768;

    private static final double MAX_USEFUL_SHARE_KEPT = 0.6;

    private final TableScanner scanner;
    private final List<ScanUnit> units;
    private final Set<Integer> fieldIds;
    private final Supplier<List<Expression>> runtimeFilter;
    private final IdentityHashMap<Expression, AdaptiveFilter> runtimeFilters = new IdentityHashMap<>();

    private int nextUnit;

    /** @param runtimeFilter conjuncts on {@code fieldIds}; the same objects for as long as they do not change */
    public SplitReader(
            TableScanner scanner,
            List<ScanUnit> units,
            Set<Integer> fieldIds,
            Supplier<List<Expression>> runtimeFilter) {
        this.scanner = scanner;
        this.units = units;
        this.fieldIds = fieldIds;
        this.runtimeFilter = runtimeFilter;
    }

    @Override
    protected @Nullable BatchReader openNext() {
        if (nextUnit == units.size()) {
            return null;
        }
        scanner.fetchSmallFiles(units.subList(nextUnit, units.size()));
        ScanUnit unit = units.get(nextUnit++);
        scanner.expect(units.subList(nextUnit, units.size()));
        return scanner.open(unit, fieldIds, runtimeFilter, (batch, filter) -> {
            filter.applyResidual(batch);
            for (Expression conjunct : runtimeFilter.get()) {
                runtimeFilters.computeIfAbsent(conjunct, AdaptiveFilter::new).apply(batch, filter);
            }
        });
    }

    @Override
    public long retainedBytes() {
        return super.retainedBytes() + scanner.readAhead().retainedBytes();
    }

    @Override
    public void close() {
        super.close();
        scanner.stopReadingAhead();
    }

    private final class AdaptiveFilter {
        private final Expression conjunct;
        private final Filter filter;
        private long seen;
        private long kept;

        AdaptiveFilter(Expression conjunct) {
            this.conjunct = conjunct;
            filter = scanner.evaluators().filter(List.of(conjunct));
        }

        void apply(Batch batch, UnitFilter unit) {
            if (seen < TRIAL_ROWS || (double) kept <= seen * MAX_USEFUL_SHARE_KEPT) {
                seen += batch.size();
                unit.applyRuntimeFilter(conjunct, filter, batch);
                kept += batch.size();
            }
        }
    }
}
