package io.serac.write.maintenance;

import static io.serac.error.SeracErrorCode.ICEBERG_INVALID_SNAPSHOT_ID;
import static io.trino.spi.StandardErrorCode.ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import com.google.common.collect.Maps;
import io.serac.catalog.LoadedTable;
import io.serac.manifest.ManifestCache;
import io.serac.manifest.TableSnapshot;
import io.serac.write.commit.Committer;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.ManageSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;

/** Moves a table's branches and tags. */
public final class SnapshotReferences {
    private final Committer committer;
    private final ManifestCache manifests;

    public SnapshotReferences(Committer committer, ManifestCache manifests) {
        this.committer = committer;
        this.manifests = manifests;
    }

    public static List<String> branches(TableMetadata metadata) {
        // Main exists before the first snapshot gives it a reference.
        return Stream.concat(
                        Stream.of(SnapshotRef.MAIN_BRANCH),
                        Maps.filterValues(metadata.refs(), SnapshotRef::isBranch).keySet().stream())
                .distinct()
                .toList();
    }

    /** The current snapshot need not be whole: rolling back is the cure for a damaged one. */
    public void rollBack(ConnectorSession session, LoadedTable table, long snapshotId) {
        Snapshot target = snapshot(table, snapshotId);
        manifests.verify(
                new TableSnapshot(table.metadata(), table.metadata().schema(), Optional.of(target), table.storage()),
                false);
        change(session, table, "roll back", references -> references.setCurrentSnapshot(snapshotId));
    }

    /** @param snapshotId empty for an empty branch of a table that has no snapshot yet */
    public void createBranch(
            ConnectorSession session, LoadedTable table, String name, Optional<Long> snapshotId, boolean replace) {
        SnapshotRef existing = table.metadata().ref(name);
        if (existing != null && (existing.isTag() || !replace)) {
            throw alreadyExists(table, name, existing);
        }
        snapshotId.ifPresent(id -> snapshot(table, id));
        change(session, table, "create a branch of", references -> {
            if (snapshotId.isEmpty()) {
                return (existing == null ? references : references.removeBranch(name)).createBranch(name);
            }
            return existing == null
                    ? references.createBranch(name, snapshotId.get())
                    : references.replaceBranch(name, snapshotId.get());
        });
    }

    public void dropBranch(ConnectorSession session, LoadedTable table, String name) {
        if (name.equals(SnapshotRef.MAIN_BRANCH)) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot drop the main branch of table " + table.name());
        }
        change(session, table, "drop a branch of", references -> references.removeBranch(name));
    }

    /** Moves {@code branch} to the head of {@code target}, which must descend from it. */
    public void fastForward(ConnectorSession session, LoadedTable table, String branch, String target) {
        change(session, table, "fast-forward a branch of", references -> references.fastForwardBranch(branch, target));
    }

    public void createTag(ConnectorSession session, LoadedTable table, String name, long snapshotId) {
        SnapshotRef existing = table.metadata().ref(name);
        if (existing != null) {
            throw alreadyExists(table, name, existing);
        }
        snapshot(table, snapshotId);
        change(session, table, "create a tag of", references -> references.createTag(name, snapshotId));
    }

    public void dropTag(ConnectorSession session, LoadedTable table, String name) {
        SnapshotRef existing = table.metadata().ref(name);
        if (existing == null || !existing.isTag()) {
            throw new TrinoException(INVALID_ARGUMENTS, "Table %s has no tag '%s'".formatted(table.name(), name));
        }
        change(session, table, "drop a tag of", references -> references.removeTag(name));
    }

    private void change(
            ConnectorSession session, LoadedTable table, String action, UnaryOperator<ManageSnapshots> change) {
        committer.alter(
                session,
                table,
                action,
                commit -> change.apply(commit.transaction().manageSnapshots()).commit());
    }

    private static Snapshot snapshot(LoadedTable table, long snapshotId) {
        Snapshot snapshot = table.metadata().snapshot(snapshotId);
        if (snapshot == null) {
            throw new TrinoException(
                    ICEBERG_INVALID_SNAPSHOT_ID,
                    "Table %s has no snapshot with ID %s".formatted(table.name(), snapshotId));
        }
        return snapshot;
    }

    private static TrinoException alreadyExists(LoadedTable table, String name, SnapshotRef existing) {
        return new TrinoException(
                ALREADY_EXISTS,
                "Table %s already has a %s '%s'".formatted(table.name(), existing.isTag() ? "tag" : "branch", name));
    }
}
