package io.serac.aggregate.summarizer;

import io.serac.aggregate.summary.Summary;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.plan.ScanUnit;
import io.serac.scan.TableScanner;
import org.jspecify.annotations.Nullable;

/** Reads a unit into its summary, a batch at a time. For one thread at a time. */
public final class UnitReading implements SummaryLookup, AutoCloseable {
    private final TableScanner scanner;
    private final ScanUnit unit;
    private final SummaryLayout layout;
    private final SummarizerOptions options;

    private @Nullable CacheFill fill;
    private @Nullable UnitScan scan;
    private boolean finished;

    /** @param fill if the reading is also for the cache */
    UnitReading(
            TableScanner scanner,
            ScanUnit unit,
            SummaryLayout layout,
            SummarizerOptions options,
            @Nullable CacheFill fill) {
        this.scanner = scanner;
        this.unit = unit;
        this.layout = layout;
        this.options = options;
        this.fill = fill;
    }

    /**
     * Reads a batch, and returns the groups when they are complete. If they outgrow their memory they come in pieces,
     * which must be merged and are not cached; then {@link #isFinished} is false after each but the last.
     */
    public @Nullable Summary step() {
        if (scan == null) {
            scan = fill == null ? new UnitScan(scanner, unit, layout) : new UnitScan(scanner, unit, fill.layout());
        }
        if (!scan.addBatch()) {
            Summary groups = scan.groups();
            return finish(fill == null ? groups : fill.complete(groups));
        }
        if (scan.groupCount() >= options.groupLimit()) {
            return finish(scan.groups());
        }
        if (!scan.exceeds(options.maxBytes())) {
            return null;
        }
        if (fill != null && !fill.layout().equals(layout)) {
            // Pieces cannot be put beside the cached measures, so all measures are read after all.
            release();
            return null;
        }
        releaseFill();
        Summary piece = scan.groups();
        scan.startPiece();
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
        release();
    }

    private Summary finish(Summary summary) {
        close();
        return summary;
    }

    private void release() {
        UnitScan open = scan;
        scan = null;
        releaseFill();
        if (open != null) {
            open.close();
        }
    }

    private void releaseFill() {
        if (fill != null) {
            fill.release();
            fill = null;
        }
    }
}
