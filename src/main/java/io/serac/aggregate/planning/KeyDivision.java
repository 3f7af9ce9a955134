package io.serac.aggregate.planning;

import static java.util.Comparator.comparingDouble;

import io.serac.aggregate.planning.DisjointSets.FileSet;
import io.serac.expression.Expression;
import io.serac.plan.PlannedFile;
import io.serac.plan.PlannedManifest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An aggregation's files in sets that share no group, by the key that cuts them most finely. Each set can be aggregated
 * on its own, so it is the groups of the largest that must be few, not those of the table.
 */
public final class KeyDivision {
    /** Small sets share a split until it has about this many rows, or files. */
    private static final long BATCH_ROWS = 250_000;

    private static final int BATCH_FILES = 256;

    private final List<FileSet> sets;

    /** Whole sets, for one owner on the given node. */
    public record OwnedFiles(String node, List<PlannedFile> files) {}

    private KeyDivision(List<FileSet> sets) {
        this.sets = sets;
    }

    public static KeyDivision finest(List<Expression> keys, List<PlannedManifest> manifests) {
        List<PlannedFile> files = manifests.stream()
                .flatMap(manifest -> manifest.files().stream())
                .toList();
        return keys.stream()
                .map(key -> new KeyDivision(DisjointSets.byKey(key, files)))
                .min(comparingDouble(KeyDivision::largestShare))
                .orElseGet(() -> new KeyDivision(List.of(new FileSet("", files))));
    }

    /** The fraction of all rows that the largest set has. */
    public double largestShare() {
        long total = 0;
        long largest = 0;
        for (FileSet set : sets) {
            long rows = rows(set.files());
            total += rows;
            largest = Math.max(largest, rows);
        }
        return total == 0 ? 1 : (double) largest / total;
    }

    /** A set goes to the node that its name hashes to, where its summaries are. */
    public List<OwnedFiles> assign(List<String> nodes) {
        List<OwnedFiles> batches = new ArrayList<>();
        Map<String, List<PlannedFile>> open = new LinkedHashMap<>();
        for (FileSet set : sets) {
            String node = nodes.isEmpty() ? "" : ClusterPlacement.home(set.name(), nodes);
            List<PlannedFile> batch = open.get(node);
            if (batch == null || batch.size() >= BATCH_FILES || rows(batch) + rows(set.files()) > BATCH_ROWS) {
                batch = new ArrayList<>();
                open.put(node, batch);
                batches.add(new OwnedFiles(node, batch));
            }
            batch.addAll(set.files());
        }
        return batches;
    }

    private static long rows(List<PlannedFile> files) {
        return files.stream().mapToLong(PlannedFile::recordCount).sum();
    }
}
