package io.serac.scan;

import io.serac.expression.Expression;
import io.serac.expression.kernel.Filter;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.serac.plan.ScanUnit;
import io.serac.scan.condition.UnitMatches;
import io.serac.vector.Batch;
import io.serac.vector.Selection;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.Optional;

/** Applies conjuncts to one unit's batches. What the condition cache knows of a row is not evaluated again. */
final class UnitFilter implements Filter.Listener {
    private final TableScanner scanner;
    private final ScanUnit unit;
    private final Counters counters;
    private final IdentityHashMap<Expression, Optional<UnitMatches>> matches = new IdentityHashMap<>();

    UnitFilter(TableScanner scanner, ScanUnit unit) {
        this.scanner = scanner;
        this.unit = unit;
        this.counters = scanner.counters();
    }

    /** Enforces the conjuncts of the scan's filter that the file's metadata does not prove. */
    void applyResidual(Batch batch) {
        BitSet residual = unit.residual();
        if (residual.isEmpty() || batch.size() == 0) {
            return;
        }
        BitSet open = (BitSet) residual.clone();
        for (int index = residual.nextSetBit(0); index >= 0; index = residual.nextSetBit(index + 1)) {
            open.set(index, !isSettled(scanner.filter().get(index), batch));
        }
        if (!open.isEmpty() && batch.size() > 0) {
            evaluate(scanner.filterOf(open), batch, Counter.ROWS_SKIPPED_BY_FILTER);
        }
    }

    /** @param filter evaluates the conjunct */
    void applyRuntimeFilter(Expression conjunct, Filter filter, Batch batch) {
        if (!isSettled(conjunct, batch) && batch.size() > 0) {
            evaluate(filter, batch, Counter.ROWS_SKIPPED_BY_RUNTIME_FILTER);
        }
    }

    /** Drops the rows that are known to fail the conjunct. True if all that remain are known to pass. */
    private boolean isSettled(Expression conjunct, Batch batch) {
        Optional<UnitMatches> known = matches.computeIfAbsent(conjunct, _ -> scanner.matchesOf(conjunct, unit));
        int before = batch.size();
        boolean settled = known.isPresent() && known.get().narrow(batch);
        if (batch.size() < before) {
            counters.add(Counter.ROWS_SKIPPED_BY_CONDITION_CACHE, before - batch.size());
        }
        if (settled) {
            counters.add(Counter.ROWS_MATCHED_BY_CONDITION_CACHE, batch.size());
        }
        return settled;
    }

    private void evaluate(Filter filter, Batch batch, Counter skipped) {
        int before = batch.size();
        filter.apply(batch, this);
        counters.add(skipped, before - batch.size());
    }

    @Override
    public void evaluated(Expression conjunct, Batch batch, Selection passed) {
        matches.getOrDefault(conjunct, Optional.empty()).ifPresent(known -> known.record(batch, passed));
    }

    long retainedBytes() {
        long bytes = 0;
        for (Optional<UnitMatches> known : matches.values()) {
            bytes += known.isPresent() ? known.get().retainedBytes() : 0;
        }
        return bytes;
    }

    /** Called once the unit has been read to its end without an error. */
    void storeMatches() {
        matches.values().forEach(known -> known.ifPresent(UnitMatches::store));
        matches.clear();
    }
}
