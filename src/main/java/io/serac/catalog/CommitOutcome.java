package io.serac.catalog;

import static io.trino.spi.StandardErrorCode.ALREADY_EXISTS;

import io.trino.spi.TrinoException;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.jspecify.annotations.Nullable;

/**
 * What became of a commit. Every catalog sends its commits through {@link #send}, and only {@link #REFUSED} lets the
 * files of an attempt be deleted.
 *
 * <p>A catalog's adapter throws {@code CommitFailedException} for a lost race, and {@code TrinoException} only if it
 * sent nothing or the catalog said no. Any other failure leaves the outcome unknown.
 */
public enum CommitOutcome {
    DONE,
    REFUSED,
    UNKNOWN;

    /**
     * Returns if the commit is done. Otherwise it throws the refusal, or {@code CommitStateUnknownException}.
     *
     * @param isVisible asks the catalog, after a failure, whether it shows the commit
     */
    public static void send(Runnable request, BooleanSupplier isVisible) {
        try {
            request.run();
        } catch (RuntimeException failure) {
            CommitOutcome outcome = decide(failure, isVisible);
            if (outcome == REFUSED) {
                throw failure;
            }
            if (outcome == UNKNOWN) {
                throw failure instanceof CommitStateUnknownException
                        ? failure
                        : new CommitStateUnknownException(failure);
            }
        }
    }

    /** The outcome that a failure of {@link #send}, or of the steps before it, stands for. */
    public static CommitOutcome of(RuntimeException failure) {
        return failure instanceof CommitStateUnknownException ? UNKNOWN : REFUSED;
    }

    /** Whether {@code latest} holds the table or a snapshot that the change from {@code base} to {@code next} adds. */
    public static boolean shows(TableMetadata latest, @Nullable TableMetadata base, TableMetadata next) {
        if (base == null) {
            return next.uuid() != null && next.uuid().equals(latest.uuid());
        }
        return next.snapshots().stream()
                .map(Snapshot::snapshotId)
                .anyMatch(id -> base.snapshot(id) == null && latest.snapshot(id) != null);
    }

    private static CommitOutcome decide(RuntimeException failure, BooleanSupplier isVisible) {
        // A client or proxy that lost an answer and sent the request again is told of a conflict with its own commit
        boolean isConflict = failure instanceof CommitFailedException
                || (failure instanceof TrinoException known
                        && known.getErrorCode().equals(ALREADY_EXISTS.toErrorCode()));
        if (!isConflict && failure instanceof TrinoException) {
            return REFUSED;
        }
        try {
            if (isVisible.getAsBoolean()) {
                return DONE;
            }
        } catch (RuntimeException e) {
            failure.addSuppressed(e);
            return UNKNOWN;
        }
        // A request that got no answer may still be on its way
        return isConflict ? REFUSED : UNKNOWN;
    }
}
