package io.serac.plan;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import io.serac.manifest.DataFileEntry;
import io.serac.manifest.DeleteIndex;
import io.serac.manifest.ListedManifest;
import io.serac.manifest.ManifestCache;
import io.serac.manifest.ManifestList;
import io.serac.manifest.TableSnapshot;
import io.serac.metrics.Counters;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Finds the files in which two snapshots differ. It reads only the manifests that they do not share, unless deletes changed. */
public final class SnapshotDifference {
    private final ManifestCache manifests;
    private final boolean trustStatistics;
    private final Counters counters;

    public SnapshotDifference(ManifestCache manifests, boolean trustStatistics, Counters counters) {
        this.manifests = manifests;
        this.trustStatistics = trustStatistics;
        this.counters = counters;
    }

    public List<FileChange> between(TableSnapshot before, TableSnapshot after) {
        ManifestList oldList = manifests.list(before, trustStatistics, counters);
        ManifestList newList = manifests.list(after, trustStatistics, counters);
        Set<String> unchanged = new HashSet<>();
        if (paths(oldList.deleteManifests()).equals(paths(newList.deleteManifests()))) {
            unchanged.addAll(paths(oldList.dataManifests()));
            unchanged.retainAll(paths(newList.dataManifests()));
        }

        // A table can list one file twice
        ListMultimap<String, DataFileEntry> unmatched = LinkedListMultimap.create();
        forEachFile(before, oldList, unchanged, file -> unmatched.put(file.path(), file));
        List<FileChange> changes = new ArrayList<>();
        forEachFile(after, newList, unchanged, file -> {
            List<DataFileEntry> earlier = unmatched.get(file.path());
            if (earlier.isEmpty()) {
                changes.add(new FileChange(true, file, Optional.empty()));
                return;
            }
            DataFileEntry old = earlier.remove(Math.max(earlier.indexOf(file), 0));
            if (!old.deletes().containsAll(file.deletes())) {
                changes.add(new FileChange(false, old, Optional.of(file)));
            }
            if (!file.deletes().containsAll(old.deletes())) {
                changes.add(new FileChange(true, file, Optional.of(old)));
            }
        });
        unmatched.values().forEach(file -> changes.add(new FileChange(false, file, Optional.empty())));
        return changes;
    }

    private void forEachFile(
            TableSnapshot table, ManifestList list, Set<String> skipped, Consumer<DataFileEntry> action) {
        DeleteIndex deletes = manifests.deleteIndex(table, list, trustStatistics, counters);
        manifests
                .read(
                        table,
                        list.dataManifests().stream()
                                .filter(listed -> !skipped.contains(listed.path()))
                                .iterator(),
                        counters)
                .forEachRemaining(manifest -> {
                    for (int file = 0; file < manifest.fileCount(); file++) {
                        action.accept(manifest.entry(file, deletes.deletesFor(manifest, file)));
                    }
                });
    }

    private static Set<String> paths(List<ListedManifest> listed) {
        return new HashSet<>(listed.stream().map(ListedManifest::path).toList());
    }
}
