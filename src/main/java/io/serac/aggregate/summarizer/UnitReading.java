package io.serac.aggregate.summarizer;

import io.serac.aggregate.summary.Summary;
import io.serac.metrics.Counter;
import io.serac.scan.TableScanner;
import io.trino.spi.TrinoException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a unit into its summary, a batch at a time. For one thread at a time. */
public final class UnitReading implements SummaryLookup, AutoCloseable {
    private final TableScanner scanner;
    private final SummarizerOptions options;
    private final Deque<ReadAttempt> attempts;

    private @Nullable Runnable releaseClaim;
    private @Nullable UnitScan scan;
    private boolean inPieces;
    private boolean finished;

    /**
     * @param attempts in the order in which to try them. The last reads just what the query asks for.
     * @param releaseClaim runs once, when the cache has got all that it will get
     */
    UnitReading(TableScanner scanner, SummarizerOptions options, List<ReadAttempt> attempts, Runnable releaseClaim) {
        this.scanner = scanner;
        this.options = options;
        this.attempts = new ArrayDeque<>(attempts);
        this.releaseClaim = releaseClaim;
    }

    /**
     * Reads a batch, and returns the groups when they are complete. If they outgrow their memory they come in pieces,
     * which must be merged and are not cached; then {@link #isFinished} is false after each but the last.
     */
    public @Nullable Summary step() {
        ReadAttempt attempt = attempts.element();
        if (attempt.speculation().isPresent()) {
            return speculate(attempt, attempt.speculation().get());
        }
        UnitScan current = scan(attempt);
        if (!current.addBatch()) {
            return finish(inPieces ? current.groups() : attempt.complete().apply(current.groups()));
        }
        if (current.groupCount() >= options.groupLimit()) {
            return finish(current.groups());
        }
        if (!current.exceeds(options.maxBytes())) {
            return null;
        }
        if (attempts.size() > 1) {
            // Pieces cannot be put beside cached measures.
            nextAttempt();
            return null;
        }
        scanner.counters().add(Counter.SUMMARIES_TOO_LARGE, inPieces ? 0 : 1);
        inPieces = true;
        releaseClaim();
        Summary piece = current.groups();
        current.startPiece();
        return piece;
    }

    public boolean isFinished() {
        return finished;
    }

    /** The bytes held, and room for the groups to grow. */
    public long reservedBytes() {
        return scan == null ? 0 : scan.reservedBytes();
    }

    @Override
    public void close() {
        finished = true;
        releaseClaim();
        closeScan();
    }

    private @Nullable Summary speculate(ReadAttempt attempt, ReadAttempt.Speculation speculation) {
        try {
            UnitScan current = scan(attempt);
            if (!current.addBatch()) {
                return finish(attempt.complete().apply(current.groups()));
            }
            if (current.groupCount() > speculation.maxGroups() || current.exceeds(options.maxBytes())) {
                giveUp(speculation);
            }
        } catch (TrinoException _) {
            // The row at fault may be one that the query excludes. If not, the next attempt meets it again.
            giveUp(speculation);
        }
        return null;
    }

    private void giveUp(ReadAttempt.Speculation speculation) {
        speculation.onGivingUp().run();
        nextAttempt();
    }

    private void nextAttempt() {
        attempts.remove();
        closeScan();
    }

    private UnitScan scan(ReadAttempt attempt) {
        if (scan == null) {
            scan = new UnitScan(scanner, attempt.unit(), attempt.layout());
        }
        return scan;
    }

    private Summary finish(Summary summary) {
        close();
        return summary;
    }

    private void closeScan() {
        UnitScan open = scan;
        scan = null;
        if (open != null) {
            open.close();
        }
    }

    private void releaseClaim() {
        Runnable release = releaseClaim;
        releaseClaim = null;
        if (release != null) {
            release.run();
        }
    }
}
