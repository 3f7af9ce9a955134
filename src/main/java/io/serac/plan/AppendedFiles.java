package io.serac.plan;

import io.serac.manifest.TableSnapshot;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;

/**
 * The data files that hold exactly the rows which a table has gained since an earlier snapshot.
 *
 * @param snapshots between them they list every one of the files, also those that were compacted since
 */
public record AppendedFiles(List<TableSnapshot> snapshots, Set<String> paths) {
    public AppendedFiles {
        snapshots = List.copyOf(snapshots);
        paths = Set.copyOf(paths);
    }

    /** Empty unless every commit from the earlier snapshot on is known, and is an append or a compaction. */
    public static Optional<AppendedFiles> since(Table table, TableSnapshot end, long earlierId) {
        List<Snapshot> appends = new ArrayList<>();
        List<TableSnapshot> lastOfRuns = new ArrayList<>();
        boolean appendFollows = false;
        Long id = end.snapshot().map(Snapshot::snapshotId).orElse(null);
        while (id == null || id != earlierId) {
            Snapshot snapshot = id == null ? null : table.snapshot(id);
            if (snapshot == null) {
                return Optional.empty();
            }
            boolean isAppend = DataOperations.APPEND.equals(snapshot.operation());
            // The scan was planned for the files of its own snapshot, and a compaction may have changed their spec
            boolean isCompaction = DataOperations.REPLACE.equals(snapshot.operation())
                    && table.specs().size() == 1;
            if (!isAppend && !isCompaction) {
                return Optional.empty();
            }
            if (isAppend) {
                appends.add(snapshot);
                if (!appendFollows) {
                    lastOfRuns.add(
                            new TableSnapshot(end.metadata(), end.schema(), Optional.of(snapshot), end.storage()));
                }
            }
            appendFollows = isAppend;
            id = snapshot.parentId();
        }

        Set<String> paths = new HashSet<>();
        for (Snapshot append : appends) {
            for (DataFile file :
                    SnapshotChanges.builderFor(table).snapshot(append).build().addedDataFiles()) {
                if (!paths.add(file.location())) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(new AppendedFiles(lastOfRuns, paths));
    }
}
