package io.serac.aggregate.planning;

import io.serac.aggregate.state.ExpressionBounds;
import io.serac.expression.Expression;
import io.serac.expression.value.NativeValues;
import io.serac.plan.PlannedFile;
import io.serac.type.ValueRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Cuts files into sets that share no group, so that each set can have an owner of its own. */
final class DisjointSets {
    private DisjointSets() {}

    /** @param name derived from the least value of the key in the set, which seldom changes as the table does */
    record FileSet(String name, List<PlannedFile> files) {}

    private record Span(PlannedFile file, Object low, Object high, boolean mayBeNull) {}

    /** The finest sets between which the ranges of the key do not overlap. */
    static List<FileSet> byKey(Expression key, List<PlannedFile> files) {
        ExpressionBounds bounded = new ExpressionBounds(key);
        List<Span> spans = new ArrayList<>();
        // Null is one more value, which ties together all sets that may have it.
        List<PlannedFile> withNull = new ArrayList<>();
        for (PlannedFile file : files) {
            ValueRange range = bounded.range(file);
            Object low = range.low();
            Object high = range.high();
            if (!range.mayBeNonNull()) {
                withNull.add(file);
            } else if (low == null || high == null || range.mayBeNaN()) {
                return List.of(new FileSet("", files));
            } else {
                spans.add(new Span(file, low, high, range.mayBeNull()));
            }
        }
        Comparator<Object> order = NativeValues.order(key.type());
        spans.sort(Comparator.comparing(Span::low, order));

        List<FileSet> sets = new ArrayList<>();
        for (int start = 0; start < spans.size(); ) {
            List<Span> run = spans.subList(start, endOfOverlap(order, spans, start));
            List<PlannedFile> members = run.stream().map(Span::file).toList();
            if (run.stream().anyMatch(Span::mayBeNull)) {
                withNull.addAll(members);
            } else {
                sets.add(new FileSet(Integer.toString(run.getFirst().low().hashCode()), members));
            }
            start += run.size();
        }
        if (!withNull.isEmpty()) {
            sets.add(new FileSet("", withNull));
        }
        return sets;
    }

    private static int endOfOverlap(Comparator<Object> order, List<Span> spans, int start) {
        Object reach = spans.get(start).high();
        int end = start + 1;
        while (end < spans.size() && order.compare(spans.get(end).low(), reach) <= 0) {
            if (order.compare(spans.get(end).high(), reach) > 0) {
                reach = spans.get(end).high();
            }
            end++;
        }
        return end;
    }
}
