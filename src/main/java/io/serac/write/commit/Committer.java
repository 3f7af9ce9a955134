package io.serac.write.commit;

import static io.serac.error.SeracErrorCode.ICEBERG_COMMIT_ERROR;
import static io.serac.manifest.ColumnMetrics.UNKNOWN;
import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.Striped;
import io.airlift.log.Logger;
import io.serac.catalog.LoadedTable;
import io.serac.catalog.PendingTable;
import io.serac.catalog.TableLayout;
import io.serac.manifest.TableSnapshot;
import io.serac.storage.TableStorage;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.ManageSnapshots;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Commits changes. Those of this coordinator take turns per table, so that they never use up their retries on each
 * other; Iceberg validates and retries against other writers. All that an attempt wrote is deleted if it is
 * refused, and nothing if its outcome is unknown.
 */
public final class Committer {
    private static final Logger log = Logger.get(Committer.class);

    private final Striped<Lock> tableLocks = Striped.lazyWeakLock(4096);
    private final BiConsumer<ConnectorSession, TableSnapshot> manifestCheck;

    /** @param manifestCheck throws when a snapshot's manifests are not whole */
    public Committer(BiConsumer<ConnectorSession, TableSnapshot> manifestCheck) {
        this.manifestCheck = manifestCheck;
    }

    /**
     * Changes the latest state of a branch, which must not be damaged.
     *
     * @param action completes "Failed to", as in "insert into"
     * @param newFiles the files written for this commit
     */
    public void commit(
            ConnectorSession session,
            LoadedTable table,
            String branch,
            String action,
            List<String> newFiles,
            Consumer<Commit> changes) {
        commitIf(session, table, branch, action, newFiles, _ -> {}, changes);
    }

    /** @param precondition sees each state that the commit would build on, also in a retry, and throws to refuse it */
    public void commitIf(
            ConnectorSession session,
            LoadedTable table,
            String branch,
            String action,
            List<String> newFiles,
            Consumer<TableMetadata> precondition,
            Consumer<Commit> changes) {
        TableOperations operations = new RestoredPartitionSources(table.table().operations());
        commit(
                session,
                table,
                operations,
                branch,
                action,
                newFiles,
                changes,
                precondition.andThen(branchCheck(session, table, branch, newFiles)));
    }

    /** Removes snapshots and schemas, which needs the main branch to be whole. */
    public void expire(ConnectorSession session, LoadedTable table, Consumer<Commit> changes) {
        String branch = SnapshotRef.MAIN_BRANCH;
        commit(
                session,
                table,
                table.table().operations(),
                branch,
                "expire the snapshots of",
                List.of(),
                changes,
                branchCheck(session, table, branch, List.of()));
    }

    private Consumer<TableMetadata> branchCheck(
            ConnectorSession session, LoadedTable table, String branch, List<String> newFiles) {
        return metadata -> {
            if (!newFiles.isEmpty()) {
                checkTypes(table.metadata().schema(), metadata.schema());
            }
            SnapshotRef reference = metadata.ref(branch);
            if (reference == null && !branch.equals(SnapshotRef.MAIN_BRANCH)) {
                throw new ValidationException("Branch %s has been dropped", branch);
            }
            if (reference != null) {
                manifestCheck.accept(
                        session,
                        new TableSnapshot(
                                metadata,
                                metadata.schema(),
                                Optional.of(metadata.snapshot(reference.snapshotId())),
                                table.storage()));
            }
        };
    }

    /** Makes a change that adds no snapshot and so does not build on manifests: schema, properties, references. */
    public void alter(ConnectorSession session, LoadedTable table, String action, Consumer<Commit> changes) {
        commit(
                session,
                table,
                table.table().operations(),
                SnapshotRef.MAIN_BRANCH,
                action,
                List.of(),
                changes,
                _ -> {});
    }

    private void commit(
            ConnectorSession session,
            LoadedTable table,
            TableOperations operations,
            String branch,
            String action,
            List<String> newFiles,
            Consumer<Commit> changes,
            Consumer<TableMetadata> check) {
        AttemptFiles files = attemptFiles(operations, table.storage(), newFiles);
        CommitAttempt attempt = new CommitAttempt(operations, files, metadata -> {
            String uuid = table.metadata().uuid();
            if (uuid != null && !uuid.equals(metadata.uuid())) {
                throw new ValidationException("The table has been dropped");
            }
            check.accept(metadata);
        });
        run(table.name(), action, attempt, files::discardAll, () -> {
            Transaction transaction = Transactions.newTransaction(table.name().toString(), attempt, _ -> {});
            Commit commit = new Commit(session, transaction, branch, files, table.storage());
            String dataFolder = TableLayout.dataFolder(commit.metadata());
            changes.accept(commit);
            if (!dataFolder.equals(TableLayout.dataFolder(commit.metadata()))) {
                commit.claims().claimDataFolder(commit::own);
            }
            return transaction;
        });
    }

    /** Creates or replaces a table. */
    public void create(ConnectorSession session, PendingTable table, List<String> newFiles, Consumer<Commit> changes) {
        AttemptFiles files = attemptFiles(table.operations(), table.storage(), newFiles);
        CommitAttempt attempt = new CommitAttempt(table.operations(), files, _ -> {});
        Runnable cleanUp = () -> {
            files.discardAll();
            table.undo().run();
        };
        run(table.name(), "create", attempt, cleanUp, () -> {
            Transaction transaction = table.begin(attempt);
            Commit commit = new Commit(session, transaction, SnapshotRef.MAIN_BRANCH, files, table.storage());
            changes.accept(commit);
            if (table.kind() == PendingTable.Kind.REPLACE) {
                keepRetention(attempt.current().ref(SnapshotRef.MAIN_BRANCH), transaction);
            }
            if (!table.foundFiles().isEmpty()) {
                commit.claims().claimFound(table.foundFiles(), commit::own);
            }
            commit.claims().claimDataFolder(commit::own);
            return transaction;
        });
    }

    private void run(
            SchemaTableName name, String action, CommitAttempt attempt, Runnable cleanUp, Supplier<Transaction> stage) {
        Lock lock = tableLocks.get(name);
        lock.lock();
        try {
            stage.get().commitTransaction();
        } catch (RuntimeException e) {
            String reason = requireNonNullElse(e.getMessage(), e.toString());
            switch (attempt.outcome()) {
                case DONE -> log.warn(e, "The commit to %s is done, but what follows it failed", name);
                case UNKNOWN ->
                    throw new TrinoException(
                            ICEBERG_COMMIT_ERROR,
                            "The commit to %s may or may not have taken effect; look at the table before running the statement again: %s"
                                    .formatted(name, reason),
                            e);
                case REFUSED -> {
                    cleanUp.run();
                    throw e instanceof TrinoException known
                            ? known
                            : new TrinoException(
                                    ICEBERG_COMMIT_ERROR, "Failed to %s %s: %s".formatted(action, name, reason), e);
                }
            }
        } finally {
            lock.unlock();
        }
    }

    private static AttemptFiles attemptFiles(TableOperations operations, TableStorage storage, List<String> newFiles) {
        AttemptFiles files = new AttemptFiles(operations.io(), storage.fileSystem());
        newFiles.forEach(files::add);
        return files;
    }

    /** Iceberg gives a replacement a new main branch, which would forget how much history to keep. */
    private static void keepRetention(@Nullable SnapshotRef old, Transaction transaction) {
        if (old == null || (old.minSnapshotsToKeep() == null && old.maxSnapshotAgeMs() == null)) {
            return;
        }
        ManageSnapshots update = transaction.manageSnapshots();
        if (old.minSnapshotsToKeep() != null) {
            update.setMinSnapshotsToKeep(SnapshotRef.MAIN_BRANCH, old.minSnapshotsToKeep());
        }
        if (old.maxSnapshotAgeMs() != null) {
            update.setMaxSnapshotAgeMs(SnapshotRef.MAIN_BRANCH, old.maxSnapshotAgeMs());
        }
        update.commit();
    }

    /** A replacement keeps the ids of the columns whose names it keeps, whatever their new types. */
    private static void checkTypes(Schema written, Schema current) {
        TypeUtil.indexById(written.asStruct()).forEach((fieldId, field) -> {
            Type now = current.findType(fieldId);
            boolean readable = now == null
                    || (now.isPrimitiveType()
                            ? TypeUtil.isPromotionAllowed(field.type(), now.asPrimitiveType())
                            : now.typeId() == field.type().typeId());
            if (!readable) {
                throw new ValidationException("Column %s has become %s meanwhile", field.name(), now);
            }
        });
    }
}
