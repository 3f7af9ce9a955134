package io.serac.write.commit;

import io.serac.catalog.FileClaims;
import io.serac.storage.TableStorage;
import io.trino.spi.connector.ConnectorSession;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;

/** One statement's changes to a table, staged in a transaction. */
public final class Commit {
    private final ConnectorSession session;
    private final Transaction transaction;
    private final String branch;
    private final AttemptFiles files;
    private final TableStorage storage;

    Commit(ConnectorSession session, Transaction transaction, String branch, AttemptFiles files, TableStorage storage) {
        this.session = session;
        this.transaction = transaction;
        this.branch = branch;
        this.files = files;
        this.storage = storage;
    }

    public Transaction transaction() {
        return transaction;
    }

    /** The table with the changes staged so far. */
    public Table table() {
        return transaction.table();
    }

    public String queryId() {
        return session.getQueryId();
    }

    /** The latest snapshot of the branch being written, staged ones included. */
    public Optional<Snapshot> head() {
        return Optional.ofNullable(table().snapshot(branch));
    }

    /** Stages a snapshot on the branch, marked with the query and its user. */
    public Snapshot stage(SnapshotUpdate<?> update) {
        update.set("trino_query_id", session.getQueryId());
        update.set("trino_user", session.getUser());
        update.toBranch(branch);
        update.commit();
        return head().orElseThrow();
    }

    /** Call before writing a file for this commit: it is deleted if the commit is known to have failed. */
    public void own(String path) {
        files.add(path);
    }

    /**
     * Records that the table did not write these files, so that neither it nor their owner deletes them.
     *
     * @param lenders see {@link FileClaims#claimFiles}
     */
    public void claim(List<String> paths, Collection<String> lenders) {
        claims().claimFiles(paths, lenders, this::own);
    }

    FileClaims claims() {
        return new FileClaims(metadata(), storage.fileSystem());
    }

    TableMetadata metadata() {
        return ((HasTableOperations) table()).operations().current();
    }
}
