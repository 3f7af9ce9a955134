package io.serac.aggregate.summarizer;

import io.serac.aggregate.summary.Summary;
import io.serac.aggregate.summary.SummaryBuilder;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.plan.ScanUnit;
import io.serac.scan.TableScanner;
import io.serac.vector.Batch;
import io.serac.vector.BatchReader;

/** One pass over a unit's rows, into groups. */
final class UnitScan implements AutoCloseable {
    private final SummaryLayout layout;
    private final TableScanner scanner;
    private final BatchReader reader;
    private SummaryBuilder builder;

    UnitScan(TableScanner scanner, ScanUnit unit, SummaryLayout layout) {
        this.layout = layout;
        this.scanner = scanner;
        builder = newBuilder();
        reader = scanner.openOwnRows(unit, layout.fieldIds());
        // The builder copies what it keeps.
        reader.reuseArrays();
    }

    /** @return false at the end of the unit */
    boolean addBatch() {
        Batch batch = reader.next();
        if (batch != null) {
            builder.add(batch);
        }
        return batch != null;
    }

    int groupCount() {
        return builder.groupCount();
    }

    /** One group cannot be divided, whatever its size. */
    boolean exceeds(long maxBytes) {
        return groupCount() > 1 && builder.reservedBytes() > maxBytes;
    }

    Summary groups() {
        return builder.build();
    }

    /** Drops the groups so far, so that those of the remaining rows are a piece of their own. */
    void startPiece() {
        builder = newBuilder();
    }

    long reservedBytes() {
        return builder.reservedBytes() + reader.retainedBytes();
    }

    @Override
    public void close() {
        reader.close();
    }

    private SummaryBuilder newBuilder() {
        return new SummaryBuilder(layout, scanner.evaluators(), scanner.memory()::reserve);
    }
}
