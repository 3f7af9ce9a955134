package io.serac.write.commit;

import io.serac.catalog.CommitOutcome;
import java.util.function.Consumer;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/** One statement's attempt to commit: it checks each state that it builds on, and knows its files and its outcome. */
final class CommitAttempt implements TableOperations {
    private final TableOperations delegate;
    private final AttemptFiles files;
    private final Consumer<TableMetadata> check;
    private CommitOutcome outcome = CommitOutcome.REFUSED;

    CommitAttempt(TableOperations delegate, AttemptFiles files, Consumer<TableMetadata> check) {
        this.delegate = delegate;
        this.files = files;
        this.check = check;
    }

    /** An attempt that has sent nothing counts as refused. */
    CommitOutcome outcome() {
        return outcome;
    }

    @Override
    public TableMetadata refresh() {
        TableMetadata metadata = delegate.refresh();
        if (outcome == CommitOutcome.REFUSED) {
            check.accept(metadata);
        }
        return metadata;
    }

    @Override
    public void commit(@Nullable TableMetadata base, TableMetadata metadata) {
        if (base != null) {
            check.accept(base);
        }
        outcome = CommitOutcome.UNKNOWN;
        try {
            delegate.commit(base, metadata);
            outcome = CommitOutcome.DONE;
        } catch (RuntimeException e) {
            outcome = CommitOutcome.of(e);
            throw e;
        }
    }

    @Override
    public TableMetadata current() {
        return delegate.current();
    }

    @Override
    public FileIO io() {
        return files;
    }

    @Override
    public EncryptionManager encryption() {
        return delegate.encryption();
    }

    @Override
    public String metadataFileLocation(String fileName) {
        return delegate.metadataFileLocation(fileName);
    }

    @Override
    public LocationProvider locationProvider() {
        return delegate.locationProvider();
    }

    @Override
    public TableOperations temp(TableMetadata uncommitted) {
        return new CommitAttempt(delegate.temp(uncommitted), files, check);
    }

    @Override
    public long newSnapshotId() {
        return delegate.newSnapshotId();
    }
}
