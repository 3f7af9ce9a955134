package io.serac.plan;

import io.serac.expression.Expression;
import io.serac.manifest.ListedManifest;
import io.serac.manifest.TableSnapshot;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A list of conjuncts, made ready to be decided from one table's metadata. Thread-safe. */
public final class Pruner {
    private final TableSnapshot table;
    private final List<Expression> conjuncts;
    private final PlanOptions options;
    private final Map<Integer, SpecPruner> bySpec = new ConcurrentHashMap<>();

    public Pruner(TableSnapshot table, List<Expression> conjuncts, PlanOptions options) {
        this.table = table;
        this.conjuncts = List.copyOf(conjuncts);
        this.options = options;
    }

    SpecPruner forSpec(int specId) {
        return bySpec.computeIfAbsent(
                specId,
                _ -> new SpecPruner(
                        new SpecRanges(table, specId, options.trustStatistics()), conjuncts, options.pruning()));
    }

    /** A manifest of a spec that the table does not have is let through, so that reading it names the fault. */
    boolean mayMatch(ListedManifest listed) {
        return conjuncts.isEmpty()
                || table.metadata().spec(listed.specId()) == null
                || forSpec(listed.specId()).mayMatch(listed);
    }

    /** Whether rows that were planned for another filter may match this one too. */
    public boolean mayMatch(PlannedRows rows) {
        return conjuncts.isEmpty()
                || switch (rows) {
                    case PlannedManifest planned ->
                        forSpec(planned.manifest().specId()).ofManifest(planned.manifest()) != null;
                    case PlannedFile planned ->
                        forSpec(planned.manifest().specId()).mayMatch(planned.manifest(), planned.index());
                };
    }
}
