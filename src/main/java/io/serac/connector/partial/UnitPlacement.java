package io.serac.connector.partial;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.serac.aggregate.planning.EncodedSummaryPlan;
import io.serac.aggregate.planning.SummaryPlan;
import io.serac.plan.ScanUnit;
import io.trino.spi.HostAddress;
import io.trino.spi.Node;
import io.trino.spi.connector.ConnectorSplit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Divides a plan into splits. A unit's worker is chosen by rendezvous hashing of its file and offset alone, so it is the
 * same in every query, however the table grows. A worker that comes or goes moves only its own share.
 */
final class UnitPlacement {
    private static final HashFunction HASH = Hashing.farmHashFingerprint64();

    // What a retry may have to repeat, and what a task update carries
    private static final long MAX_SPLIT_BYTES = 1 << 30;
    private static final int MAX_SPLIT_UNITS = 2048;

    private record Worker(long hash, List<HostAddress> addresses) {}

    private final List<Worker> workers;
    private final int threads;

    /** @param threads how many splits a worker can run at once */
    UnitPlacement(Collection<Node> nodes, int threads) {
        this.threads = threads;
        workers = nodes.size() <= 1
                ? List.of(new Worker(0, List.of()))
                : nodes.stream()
                        .map(node -> new Worker(hash(node.getNodeIdentifier()), List.of(node.getHostAndPort())))
                        .toList();
    }

    List<ConnectorSplit> splits(SummaryPlan plan) {
        Map<Worker, List<Integer>> placed = new LinkedHashMap<>();
        for (int unit = 0; unit < plan.unitCount(); unit++) {
            placed.computeIfAbsent(home(plan.unit(unit)), _ -> new ArrayList<>())
                    .add(unit);
        }

        List<ConnectorSplit> splits = new ArrayList<>();
        placed.forEach((worker, units) -> {
            // Few splits emit few rows. Dealing in turn parts the units at a filter's edge, which come first and are
            // the least likely to be cached.
            int count = splitCount(plan, units);
            for (int split = 0; split < count; split++) {
                List<Integer> hand = IntStream.iterate(split, index -> index < units.size(), index -> index + count)
                        .mapToObj(units::get)
                        .toList();
                splits.add(
                        new PartialSplit(EncodedSummaryPlan.of(plan.part(hand, splits.isEmpty())), worker.addresses()));
            }
        });
        if (splits.isEmpty() && !plan.known().isEmpty()) {
            splits.add(new PartialSplit(EncodedSummaryPlan.of(plan)));
        }
        return splits;
    }

    private Worker home(ScanUnit unit) {
        if (workers.size() == 1) {
            return workers.getFirst();
        }
        long hash = hash(unit.file().path()) + unit.start();
        return workers.stream()
                .max(comparingLong(worker -> HASH.hashLong(hash ^ worker.hash()).asLong()))
                .orElseThrow();
    }

    private int splitCount(SummaryPlan plan, List<Integer> units) {
        long bytes =
                units.stream().mapToLong(unit -> plan.unit(unit).statedBytes()).sum();
        long needed = Math.max(Math.ceilDiv(bytes, MAX_SPLIT_BYTES), Math.ceilDiv(units.size(), MAX_SPLIT_UNITS));
        return (int) Math.min(Math.max(needed, threads), units.size());
    }

    private static long hash(String text) {
        return HASH.hashString(text, UTF_8).asLong();
    }
}
