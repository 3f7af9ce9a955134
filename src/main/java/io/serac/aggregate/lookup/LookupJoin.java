package io.serac.aggregate.lookup;

import com.google.common.hash.HashCode;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.InLookup;
import io.serac.plan.LookupKind;
import io.serac.vector.Vector;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * One join of a scan, with its table built.
 *
 * @param index among the scan's joins, which gives its columns their field ids
 * @param keys over the scan's columns and those of earlier joins
 */
public record LookupJoin(int index, LookupKind kind, List<Expression> keys, LookupTable table) {
    private record Identity(int index, LookupKind kind, List<Expression> keys, HashCode table) {}

    /** The conjunct that does all that this join does, if there is one. Unlike a join, it lets charts share summaries. */
    Optional<Expression> asFilter() {
        return kind != LookupKind.LEFT && table.isSetOfFewValues() && isStored(keys.getFirst())
                ? Expressions.inDomain(keys.getFirst(), table.keyDomains().getFirst())
                : Optional.empty();
    }

    /** Conjuncts on the scan's own columns that hold for every row which the join keeps. */
    List<Expression> keyConjuncts() {
        return IntStream.range(0, keys.size())
                .filter(key -> kind != LookupKind.LEFT && isStored(keys.get(key)))
                .mapToObj(key ->
                        Expressions.inDomain(keys.get(key), table.keyDomains().get(key)))
                .flatMap(Optional::stream)
                .toList();
    }

    boolean adds(int fieldId) {
        return InLookup.isLookedUp(fieldId) && InLookup.lookupOf(fieldId) == index;
    }

    Vector column(int fieldId, int[] rows, int count) {
        return table.column(InLookup.columnOf(fieldId), rows, count);
    }

    Object identity() {
        return new Identity(index, kind, keys, table.fingerprint());
    }

    private static boolean isStored(Expression key) {
        Set<Integer> fieldIds = Expressions.fieldIds(key);
        return !fieldIds.isEmpty() && fieldIds.stream().noneMatch(InLookup::isLookedUp);
    }
}
