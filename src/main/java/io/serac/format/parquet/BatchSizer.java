package io.serac.format.parquet;

import io.serac.format.parquet.column.ChunkMeter;
import io.serac.vector.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.function.LongUnaryOperator;

/** Finds how many rows of a row group make a batch of bounded size, by measuring the chunks that may be large. */
final class BatchSizer {
    static final long MAX_BATCH_BYTES = 16 << 20;

    /** The most that a batch may take of a flat column, or of all nested ones, without being measured. */
    static final long MAX_UNMEASURED_BYTES = 64 << 20;

    private static final long MIN_CHUNK_SHARE_BYTES = 256 << 10;

    private final List<Measured> chunks = new ArrayList<>();

    private static final class Measured {
        private final int fieldId;
        private final ChunkMeter meter;
        private final LongUnaryOperator entryOfRow;
        private long batchBytes;

        Measured(int fieldId, ChunkMeter meter, LongUnaryOperator entryOfRow) {
            this.fieldId = fieldId;
            this.meter = meter;
            this.entryOfRow = entryOfRow;
        }
    }

    /** @param entryOfRow gives the entry at which a row begins; it is asked only if the chunk is repeated */
    void add(int fieldId, ChunkMeter meter, LongUnaryOperator entryOfRow) {
        if (!meter.isSmall()) {
            chunks.add(new Measured(fieldId, meter, meter.isRepeated() ? entryOfRow : LongUnaryOperator.identity()));
        }
    }

    boolean isIdle() {
        return chunks.isEmpty();
    }

    /**
     * The number of leading rows that fit; empty if none of the fields needs measuring.
     *
     * @param rows at least one, counted from {@code firstRow}
     */
    OptionalInt fit(IntPredicate fieldIds, long firstRow, Selection rows) {
        OptionalInt fitting = OptionalInt.empty();
        for (Measured chunk : chunks) {
            if (fieldIds.test(chunk.fieldId)) {
                ChunkMeter.Fit fit = chunk.meter.fit(
                        chunk.entryOfRow.applyAsLong(firstRow + rows.positions()[0]),
                        new Selection(rows.positions(), fitting.orElse(rows.size())),
                        Math.max(MIN_CHUNK_SHARE_BYTES, MAX_BATCH_BYTES / chunks.size()));
                chunk.batchBytes = fit.bytes();
                fitting = OptionalInt.of(fit.rows());
            }
        }
        chunks.removeIf(chunk -> chunk.meter.isSmall());
        return fitting;
    }

    /** What the measured columns of the latest batch take once they are decoded. */
    long batchBytes() {
        long bytes = 0;
        for (Measured chunk : chunks) {
            bytes += chunk.batchBytes;
        }
        return bytes;
    }
}
