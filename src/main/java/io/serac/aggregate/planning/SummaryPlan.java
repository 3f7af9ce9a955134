package io.serac.aggregate.planning;

import io.serac.plan.ScanUnit;
import io.trino.spi.block.Block;
import java.util.List;
import java.util.stream.IntStream;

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

    /** Units are numbered from zero: those to read, then those to count. */
    public ScanUnit unit(int number) {
        return number < read.size() ? read.get(number) : counted.get(number - read.size());
    }

    /**
     * The plan for some of the units.
     *
     * @param withComplete whether it gets the rows that metadata answers in full, as exactly one part must
     */
    public SummaryPlan part(List<Integer> units, boolean withComplete) {
        int complete = known.isEmpty() ? 0 : known.getFirst().getPositionCount() - counted.size();
        int[] toRead = units.stream()
                .mapToInt(unit -> unit)
                .filter(unit -> unit < read.size())
                .toArray();
        int[] toCount = units.stream()
                .mapToInt(unit -> unit - read.size())
                .filter(unit -> unit >= 0)
                .toArray();
        int[] rows = IntStream.concat(
                        IntStream.range(0, withComplete ? complete : 0),
                        IntStream.of(toCount).map(unit -> complete + unit))
                .toArray();
        return new SummaryPlan(
                rows.length == 0 ? List.of() : copy(known, rows),
                IntStream.of(toCount).mapToObj(counted::get).toList(),
                IntStream.of(toRead).mapToObj(read::get).toList(),
                copy(bounds, toRead));
    }

    private static List<Block> copy(List<Block> blocks, int[] positions) {
        return blocks.stream()
                .map(block -> block.copyPositions(positions, 0, positions.length))
                .toList();
    }
}
