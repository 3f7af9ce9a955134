package io.serac.aggregate.planning;

import static java.util.Comparator.comparingLong;

import io.airlift.slice.Slices;
import io.airlift.slice.XxHash64;
import io.serac.aggregate.planning.DisjointSets.FileSet;
import io.serac.aggregate.summary.AggregationLayout;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.expression.Expression;
import io.serac.metrics.Counters;
import io.serac.plan.Aggregation;
import io.serac.plan.PlannedFile;
import io.serac.plan.PlannedManifest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Divides an aggregation among the nodes of a cluster. No partial result crosses nodes, so that works only if the files
 * fall into sets that share no group. Sets go to nodes by a stable hash, so that summaries are found where they were made.
 */
public final class ClusterPlacement {
    // How far above an even share a node may be loaded.
    private static final double IMBALANCE = 1.5;

    private final Aggregation aggregation;
    private final List<PlannedManifest> manifests;
    private final List<String> nodes;
    private final long smallBytes;

    /** @param smallBytes how much one node may read alone */
    public ClusterPlacement(
            Aggregation aggregation, List<PlannedManifest> manifests, List<String> nodes, long smallBytes) {
        this.aggregation = aggregation;
        this.manifests = List.copyOf(manifests);
        this.nodes = List.copyOf(nodes);
        this.smallBytes = smallBytes;
    }

    /** The node that the name hashes to. Few names move when a node comes or goes. */
    public static String home(String name, List<String> nodes) {
        return nodes.stream().max(comparingLong(node -> affinity(name, node))).orElseThrow();
    }

    public boolean isSmall() {
        long bytes = 0;
        for (SummaryLayout part : new AggregationLayout(aggregation).parts()) {
            SummaryPlanner planner = new SummaryPlanner(part, List.of(), new Counters());
            manifests.forEach(planner::add);
            bytes = Math.max(bytes, planner.bytesToRead());
        }
        return bytes <= smallBytes;
    }

    /** The files of each node, or empty if no key divides them evenly enough. */
    public Optional<Map<String, List<PlannedFile>>> divide() {
        if (aggregation.keys().isEmpty()) {
            return Optional.empty();
        }
        List<PlannedFile> files = manifests.stream()
                .flatMap(manifest -> manifest.files().stream())
                .toList();
        long capacity = (long) (bytes(files) * IMBALANCE / nodes.size());
        for (Expression key : aggregation.keys()) {
            List<FileSet> sets = DisjointSets.byKey(key, files);
            if (sets.stream().allMatch(set -> bytes(set.files()) <= Math.max(capacity, smallBytes))) {
                return Optional.of(place(sets, capacity));
            }
        }
        return Optional.empty();
    }

    private Map<String, List<PlannedFile>> place(List<FileSet> sets, long capacity) {
        Map<String, List<PlannedFile>> placement = new HashMap<>();
        Map<String, Long> loads = new HashMap<>();
        for (FileSet set : sets) {
            long bytes = bytes(set.files());
            List<String> withRoom = nodes.stream()
                    .filter(node -> loads.getOrDefault(node, 0L) + bytes <= Math.max(capacity, bytes))
                    .toList();
            String node = home(set.name(), withRoom.isEmpty() ? nodes : withRoom);
            loads.merge(node, bytes, Long::sum);
            placement.computeIfAbsent(node, _ -> new ArrayList<>()).addAll(set.files());
        }
        return placement;
    }

    private static long affinity(String name, String node) {
        return XxHash64.hash(name.hashCode(), Slices.utf8Slice(node));
    }

    private static long bytes(List<PlannedFile> files) {
        return files.stream().mapToLong(PlannedFile::size).sum();
    }
}
