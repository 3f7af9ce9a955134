package io.serac.aggregate.execution;

import io.serac.aggregate.planning.PlannedUnits;
import io.serac.plan.ScanUnit;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The units of all parts of an aggregation, numbered from zero in the order of merging. Thread-safe. */
final class AggregationUnits {
    private final List<PlannedUnits> parts;
    private final Set<Integer> oversized = ConcurrentHashMap.newKeySet();

    /** One of the units of one part. */
    record Unit(int part, PlannedUnits planned, int index) {
        ScanUnit scanUnit() {
            return planned.get(index);
        }
    }

    AggregationUnits(List<PlannedUnits> parts) {
        this.parts = List.copyOf(parts);
    }

    List<PlannedUnits> parts() {
        return parts;
    }

    int size() {
        return parts.stream().mapToInt(PlannedUnits::size).sum();
    }

    Unit get(int number) {
        int part = 0;
        int index = number;
        while (index >= parts.get(part).size()) {
            index -= parts.get(part++).size();
        }
        return new Unit(part, parts.get(part), index);
    }

    /** Notes that the unit's groups come in pieces, so that only the owner reads it, while it merges them. */
    void markOversized(int number) {
        oversized.add(number);
    }

    boolean isOversized(int number) {
        return !oversized.isEmpty() && oversized.contains(number);
    }

    long retainedBytes() {
        long bytes = 0;
        for (PlannedUnits part : parts) {
            bytes += part.retainedBytes();
        }
        return bytes;
    }
}
