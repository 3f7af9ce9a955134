package io.serac.write.maintenance;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import io.airlift.log.Logger;
import io.serac.catalog.DeletionRule;
import io.serac.catalog.LoadedTable;
import io.serac.catalog.SeracCatalog;
import io.serac.manifest.ManifestCache;
import io.serac.storage.Locations;
import io.serac.write.commit.Committer;
import io.serac.write.commit.DistinctValues;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.PropertyUtil;

/** Removes old snapshots, and then the files that only they needed. */
public final class SnapshotExpiry {
    private static final Logger log = Logger.get(SnapshotExpiry.class);

    private final SeracCatalog catalog;
    private final Committer committer;
    private final ManifestCache manifests;

    /** What the statement asks for. Where the table's own properties keep more, they win. */
    public record Policy(Instant olderThan, Optional<Integer> retainLast, boolean cleanMetadata) {}

    public SnapshotExpiry(SeracCatalog catalog, Committer committer, ManifestCache manifests) {
        this.catalog = catalog;
        this.committer = committer;
        this.manifests = manifests;
    }

    public void run(ConnectorSession session, LoadedTable table, Policy policy) {
        DeletionRule.of(catalog, session, table).checkUnprotected();
        committer.expire(session, table, commit -> {
            commit.head().ifPresent(head -> DistinctValues.inherit(commit, head));
            Map<String, String> properties = commit.table().properties();
            long maxAge = PropertyUtil.propertyAsLong(properties, TableProperties.MAX_SNAPSHOT_AGE_MS, 0);
            int minSnapshots = PropertyUtil.propertyAsInt(properties, TableProperties.MIN_SNAPSHOTS_TO_KEEP, 1);
            ExpireSnapshots expiry = commit.transaction()
                    .expireSnapshots()
                    .expireOlderThan(Math.min(
                            policy.olderThan().toEpochMilli(),
                            session.getStart().toEpochMilli() - maxAge))
                    .cleanExpiredMetadata(policy.cleanMetadata() && !needsOldSchemas(commit.table()))
                    .cleanupLevel(ExpireSnapshots.CleanupLevel.NONE);
            expiry.retainLast(Math.max(policy.retainLast().orElse(1), minSnapshots));
            expiry.commit();
        });

        TableMetadata before = table.metadata();
        TableMetadata after = table.table().operations().refresh();
        List<Snapshot> expired = before.snapshots().stream()
                .filter(snapshot -> after.snapshot(snapshot.snapshotId()) == null)
                .toList();
        if (expired.isEmpty()) {
            return;
        }
        Set<String> needed =
                ReachableFiles.of(manifests, after, table.storage()).names();
        DeletionRule rule =
                new DeletionRule(table.name(), after, table.storage(), () -> catalog.whyFilesAreShared(session, table));
        rule.deleteExpired(
                Stream.concat(filesOf(table, expired).stream(), ReachableFiles.statisticsFiles(before).stream())
                        .filter(path -> !needed.contains(Locations.name(path)))
                        .toList(),
                ReachableFiles.namesInUse(manifests, rule.versionsOfOtherNames(), table.storage()));
    }

    /** Only an old schema has the type of a dropped column, which partition values or equality deletes may still hold. */
    private static boolean needsOldSchemas(Table table) {
        Set<Integer> dropped = table.schemas().values().stream()
                .flatMap(schema -> TypeUtil.indexById(schema.asStruct()).keySet().stream())
                .filter(fieldId -> table.schema().findField(fieldId) == null)
                .collect(toImmutableSet());
        return !dropped.isEmpty()
                && table.refs().values().stream()
                        .map(reference -> table.snapshot(reference.snapshotId()))
                        .anyMatch(head -> mayHoldValuesOf(table, head, dropped));
    }

    private static boolean mayHoldValuesOf(Table table, Snapshot head, Set<Integer> fieldIds) {
        boolean noEqualityDeletes =
                head.summary() != null && "0".equals(head.summary().get(SnapshotSummary.TOTAL_EQ_DELETES_PROP));
        return head.allManifests(table.io()).stream()
                .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())
                .anyMatch(manifest -> (manifest.content() == ManifestContent.DELETES && !noEqualityDeletes)
                        || requireNonNull(table.specs().get(manifest.partitionSpecId())).fields().stream()
                                .anyMatch(field -> fieldIds.contains(field.sourceId())));
    }

    private Set<String> filesOf(LoadedTable table, List<Snapshot> expired) {
        ReachableFiles files = new ReachableFiles(manifests, table.metadata(), table.storage());
        for (Snapshot snapshot : expired) {
            try {
                files.add(snapshot);
            } catch (TrinoException e) {
                log.warn(
                        e,
                        "Expired snapshot %s of %s cannot be read; remove_orphan_files will find its files",
                        snapshot.snapshotId(),
                        table.name());
            }
        }
        return files.paths();
    }
}
