package io.serac.aggregate.planning;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.sizeOf;

import io.serac.plan.ScanUnit;
import io.serac.plan.ScanUnits;
import io.trino.spi.block.Block;
import java.util.List;
import java.util.stream.Stream;

/** {@link SummaryPlan} as it travels to a task: the units to count, then those to read. */
public record EncodedSummaryPlan(List<Block> known, byte[] units, int counted, List<Block> bounds) {
    public static EncodedSummaryPlan of(SummaryPlan plan) {
        List<ScanUnit> units =
                Stream.concat(plan.counted().stream(), plan.read().stream()).toList();
        return new EncodedSummaryPlan(
                plan.known(), ScanUnits.encode(units), plan.counted().size(), plan.bounds());
    }

    public SummaryPlan decode() {
        List<ScanUnit> all = ScanUnits.decode(units);
        return new SummaryPlan(known, all.subList(0, counted), all.subList(counted, all.size()), bounds);
    }

    public long retainedBytes() {
        return sizeOf(units)
                + estimatedSizeOf(known, Block::getRetainedSizeInBytes)
                + estimatedSizeOf(bounds, Block::getRetainedSizeInBytes);
    }
}
