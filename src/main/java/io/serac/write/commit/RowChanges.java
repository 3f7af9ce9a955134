package io.serac.write.commit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.serac.delete.DeleteContext;
import io.serac.delete.DeleteLoader;
import io.serac.format.ReadOptions;
import io.serac.manifest.DataFileEntry;
import io.serac.manifest.DeleteFileEntry;
import io.serac.metrics.Counters;
import io.serac.plan.FilePlanner;
import io.serac.plan.PlannedFile;
import io.serac.plan.TableShape;
import io.serac.write.commit.DeleteWriter.Deletion;
import io.serac.write.sink.WriteResult;
import io.serac.write.sink.WriteTarget;
import io.trino.spi.connector.ConnectorSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.IsolationLevel;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.exceptions.ValidationException;
import org.roaringbitmap.RoaringBitmap;

/** Commits DELETE, UPDATE, MERGE and TRUNCATE. */
public final class RowChanges {
    private final Committer committer;
    private final FilePlanner planner;
    private final DeleteLoader deleteLoader;
    private final FooterCheck footers;

    public RowChanges(Committer committer, FilePlanner planner, DeleteLoader deleteLoader, FooterCheck footers) {
        this.committer = committer;
        this.planner = planner;
        this.deleteLoader = deleteLoader;
        this.footers = footers;
    }

    /** Commits what the merge sinks did, unless a change since the scan conflicts with it. */
    public void merge(ConnectorSession session, ChangedScan scan, WriteTarget target, WriteResult result) {
        if (result.isEmpty()) {
            return;
        }
        committer.commit(session, scan.table(), scan.branch(), "change rows of", result.paths(), commit -> {
            Table table = commit.table();
            RowDelta delta = commit.transaction()
                    .newRowDelta()
                    .conflictDetectionFilter(ConflictFilter.of(scan, table.schema()))
                    .validateDeletedFiles()
                    .validateNoConflictingDeleteFiles();
            scan.snapshot().snapshot().ifPresent(read -> delta.validateFromSnapshot(read.snapshotId()));
            // Trino does not say which statement this is: a MERGE can look like either of the others
            if (isSerializable(table, TableProperties.MERGE_ISOLATION_LEVEL)
                    || (!result.deletedRows().isEmpty()
                            && isSerializable(
                                    table,
                                    result.paths().isEmpty()
                                            ? TableProperties.DELETE_ISOLATION_LEVEL
                                            : TableProperties.UPDATE_ISOLATION_LEVEL))) {
                delta.validateNoConflictingDataFiles();
            }
            result.dataFiles(table).forEach(delta::addRows);
            List<Deletion> deletions = absorbEarlierDeletes(scan, result.deletedRows(), table, delta);
            new DeleteWriter(commit, target, scan.table().storage().fileSystem())
                    .write(deletions)
                    .forEach(delta::addDeletes);
            delta.validateDataFilesExist(
                    deletions.stream().map(deletion -> deletion.file().path()).toList());
            DistinctValues.extend(commit, commit.stage(delta), result.sketches());
        });
    }

    /** Leaves each data file with one set of deleted positions, and removes the files that have no other row. */
    private List<Deletion> absorbEarlierDeletes(
            ChangedScan scan, Map<String, RoaringBitmap> deletedRows, Table table, RowDelta delta) {
        if (deletedRows.isEmpty()) {
            return List.of();
        }
        DeleteContext context = deleteContext(scan);
        boolean vectors = TableUtil.formatVersion(table) >= 3;
        List<DataFileEntry> files = plan(scan)
                .map(PlannedFile::entry)
                .filter(file -> deletedRows.containsKey(file.path()))
                .toList();
        // A position delete names its file by path, so it cannot tell two entries for one file apart.
        ValidationException.check(files.size() == deletedRows.size(), "A data file is listed more than once");
        List<Deletion> deletions = new ArrayList<>();
        for (DataFileEntry file : files) {
            // A vector hides every position delete file, so it has to take in the shared ones too.
            List<DeleteFileEntry> absorbed = file.deletes().stream()
                    .filter(deletes ->
                            deletes.kind() != DeleteFileEntry.Kind.EQUALITY && (vectors || deletes.fileScoped()))
                    .toList();
            RoaringBitmap positions =
                    deleteLoader.load(withDeletes(file, absorbed), context).copy();
            positions.or(requireNonNull(deletedRows.get(file.path())));
            absorbed.stream()
                    .filter(DeleteFileEntry::fileScoped)
                    .forEach(deletes -> delta.removeDeletes(ContentFiles.deleteFile(table, file, deletes)));
            if (positions.contains(0, file.recordCount())) {
                delta.removeRows(ContentFiles.dataFile(table, file));
            } else {
                deletions.add(new Deletion(file, positions));
            }
        }
        return deletions;
    }

    /** Whether the filter holds for all rows or for none in each file, so that metadata alone can delete them. */
    public boolean matchesWholeFiles(ChangedScan scan) {
        return scan.filter().isEmpty()
                || (plan(scan).allMatch(file -> file.residual().isEmpty()) && footers.agrees(scan));
    }

    /** False if the scan must test its rows itself, since a manifest would vouch for some that do not match. */
    public boolean mayTrustStatistics(ChangedScan scan) {
        return footers.agrees(scan);
    }

    /**
     * Removes the files that match, as of the commit.
     *
     * @return the number of rows, unless asked not to count or equality deletes would have to be applied to know it
     */
    public OptionalLong deleteWholeFiles(ConnectorSession session, ChangedScan scan, boolean count) {
        AtomicReference<OptionalLong> rows = new AtomicReference<>(OptionalLong.of(0));
        committer.commit(session, scan.table(), scan.branch(), "delete from", List.of(), commit -> {
            Table table = commit.table();
            ChangedScan latest =
                    scan.at(((HasTableOperations) table).operations().current(), commit.head());
            ValidationException.check(matchesWholeFiles(latest), "Rows that may match the filter were added meanwhile");
            List<DataFileEntry> files = plan(latest).map(PlannedFile::entry).toList();
            if (files.isEmpty()) {
                return;
            }
            rows.set(count ? countRows(latest, files) : OptionalLong.empty());
            OverwriteFiles overwrite = commit.transaction()
                    .newOverwrite()
                    .validateFromSnapshot(commit.head().orElseThrow().snapshotId())
                    .conflictDetectionFilter(ConflictFilter.of(scan, table.schema()))
                    .validateNoConflictingDeletes();
            if (isSerializable(table, TableProperties.DELETE_ISOLATION_LEVEL)) {
                overwrite.validateNoConflictingData();
            }
            files.forEach(file -> overwrite.deleteFile(ContentFiles.dataFile(table, file)));
            commit.stage(overwrite);
        });
        return requireNonNull(rows.get());
    }

    private OptionalLong countRows(ChangedScan scan, List<DataFileEntry> files) {
        if (files.stream()
                .flatMap(file -> file.deletes().stream())
                .anyMatch(deletes -> deletes.kind() == DeleteFileEntry.Kind.EQUALITY)) {
            return OptionalLong.empty();
        }
        DeleteContext context = deleteContext(scan);
        return OptionalLong.of(files.stream()
                .mapToLong(file ->
                        file.recordCount() - deleteLoader.load(file, context).cardinality(0, file.recordCount()))
                .sum());
    }

    private Stream<PlannedFile> plan(ChangedScan scan) {
        return Streams.stream(planner.plan(scan.snapshot(), scan.filter(), scan.planOptions(), new Counters()))
                .flatMap(manifest -> manifest.files().stream());
    }

    private static DeleteContext deleteContext(ChangedScan scan) {
        TableShape shape = TableShape.of(scan.snapshot());
        return new DeleteContext(
                scan.snapshot().storage(),
                shape.schemas(),
                shape.nameMapping(),
                shape::identityValues,
                ReadOptions.DEFAULT,
                new Counters(),
                _ -> {});
    }

    private static DataFileEntry withDeletes(DataFileEntry file, List<DeleteFileEntry> deletes) {
        return new DataFileEntry(
                file.path(),
                file.format(),
                file.size(),
                file.recordCount(),
                file.specId(),
                file.partition(),
                file.sequenceNumber(),
                file.firstRowId(),
                deletes);
    }

    /** Every level is serializable unless it is set otherwise. */
    private static boolean isSerializable(Table table, String property) {
        String level = table.properties().get(property);
        return level == null || IsolationLevel.fromName(level) == IsolationLevel.SERIALIZABLE;
    }
}
