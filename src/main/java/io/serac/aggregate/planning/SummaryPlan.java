package io.serac.aggregate.planning;

import io.serac.plan.ScanUnit;
import io.trino.spi.block.Block;
import java.util.List;

/**
 * What metadata says of the groups of one summary layout, and the units that are left to a worker.
 *
 * @param known what metadata says, as the keys and then one state per measure; no blocks if it says nothing. The last
 *     rows each describe a single row of one of the {@code counted} files, and those before them are complete.
 * @param counted files whose rows all look the same to the aggregation, so that only their deletes must be read
 * @param read units that need a summary, in the order in which they are merged
 * @param bounds for global extremes only, per measure: the best value that each unit to read could hold, or null
 */
public record SummaryPlan(List<Block> known, List<ScanUnit> counted, List<ScanUnit> read, List<Block> bounds) {
    public SummaryPlan {
        known = List.copyOf(known);
        counted = List.copyOf(counted);
        read = List.copyOf(read);
        bounds = List.copyOf(bounds);
    }

    public int unitCount() {
        return counted.size() + read.size();
    }
}
