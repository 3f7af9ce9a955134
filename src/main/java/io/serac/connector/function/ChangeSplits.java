package io.serac.connector.function;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.inject.Inject;
import io.serac.connector.session.SessionSettings;
import io.serac.manifest.ManifestCache;
import io.serac.manifest.TableSnapshot;
import io.serac.metrics.Counters;
import io.serac.plan.SnapshotDifference;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.util.SnapshotUtil;

/** Plans a call of {@code table_changes}, one snapshot at a time. */
public final class ChangeSplits {
    private final ManifestCache manifests;
    private final Counters totals;

    @Inject
    ChangeSplits(ManifestCache manifests, Counters totals) {
        this.manifests = manifests;
        this.totals = totals;
    }

    public ConnectorSplitSource create(ConnectorSession session, TableChangesHandle handle) {
        TableSnapshot end = handle.range().end();
        // A replacement rewrites files and changes no row
        List<Snapshot> snapshots = ImmutableList.copyOf(SnapshotUtil.ancestorsBetween(
                        end.snapshot().orElseThrow().snapshotId(),
                        handle.range().startSnapshotId(),
                        end.metadata()::snapshot))
                .reverse()
                .stream()
                .filter(snapshot -> !DataOperations.REPLACE.equals(snapshot.operation()))
                .toList();
        SnapshotDifference difference = new SnapshotDifference(
                manifests, SessionSettings.planOptions(session).trustStatistics(), totals.newChild());
        return new LazySplitSource(Iterators.concat(Iterators.transform(
                IntStream.range(0, snapshots.size()).iterator(), ordinal -> {
                    Snapshot snapshot = snapshots.get(ordinal);
                    return Iterators.transform(
                            difference
                                    .between(at(end, snapshot.parentId()), at(end, snapshot.snapshotId()))
                                    .iterator(),
                            change -> ChangeSplit.of(change, snapshot, ordinal));
                })));
    }

    private static TableSnapshot at(TableSnapshot end, long snapshotId) {
        return new TableSnapshot(
                end.metadata(), end.schema(), Optional.of(end.metadata().snapshot(snapshotId)), end.storage());
    }

    private static final class LazySplitSource implements ConnectorSplitSource {
        private final Iterator<ChangeSplit> splits;
        private volatile boolean finished;

        LazySplitSource(Iterator<ChangeSplit> splits) {
            this.splits = splits;
        }

        @Override
        public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot dynamicFilter) {
            List<ConnectorSplit> batch = ImmutableList.copyOf(Iterators.limit(splits, maxSize));
            finished = !splits.hasNext();
            return CompletableFuture.completedFuture(batch);
        }

        @Override
        public boolean isFinished() {
            return finished;
        }

        @Override
        public void close() {}
    }
}
