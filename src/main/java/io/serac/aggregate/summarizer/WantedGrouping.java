package io.serac.aggregate.summarizer;

import static java.util.Comparator.comparingInt;

import io.serac.expression.Expression;
import io.serac.scan.TableScanner;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The grouping that a query wants of the units with one residual, and how it relates to those of earlier queries. */
final class WantedGrouping {
    private final Grouping grouping;
    private final List<Expression> conjuncts;
    private final TableScanner scanner;
    private final Map<Grouping, Optional<RollUp>> rollUpsBySource = new HashMap<>();

    private boolean compared;
    private List<RollUp> rollUps = List.of();
    private List<ChangingFilter> changingFilters = List.of();

    WantedGrouping(List<Expression> keys, List<Expression> conjuncts, ReadContext context, TableScanner scanner) {
        this.conjuncts = conjuncts;
        this.scanner = scanner;
        grouping = Grouping.of(keys, conjuncts, context);
    }

    Grouping grouping() {
        return grouping;
    }

    /** Looks at the earlier groupings, the first time that it is called. */
    void compareWith(Supplier<List<Grouping>> recent) {
        if (compared) {
            return;
        }
        compared = true;
        List<Grouping> others = recent.get().stream()
                .filter(other -> other.context().equals(grouping.context()))
                .toList();
        rollUps = others.stream()
                .filter(other -> !other.equals(grouping))
                .sorted(comparingInt(other -> other.keys().size()))
                .flatMap(other -> rollUpFrom(other).stream())
                .toList();
        changingFilters = ChangingFilter.find(grouping, others);
    }

    /** From the finer of the earlier groupings, those with the fewest keys first. */
    List<RollUp> rollUps() {
        return rollUps;
    }

    List<ChangingFilter> changingFilters() {
        return changingFilters;
    }

    Optional<RollUp> rollUpFrom(Grouping finer) {
        return rollUpsBySource.computeIfAbsent(finer, _ -> RollUp.of(finer, grouping, conjuncts, scanner));
    }

    /** A filter's conjuncts, those of this query last and in its order, which decides what rows can raise an error. */
    List<Expression> inQueryOrder(Set<Expression> filter) {
        return filter.stream().sorted(comparingInt(conjuncts::indexOf)).toList();
    }
}
