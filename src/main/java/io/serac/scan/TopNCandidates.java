package io.serac.scan;

import io.serac.plan.ScanUnit;
import io.serac.vector.LongVector;
import io.trino.spi.block.Block;
import io.trino.spi.type.TypeUtils;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one unit that met the threshold when they were read. */
final class TopNCandidates {
    private final ScanUnit unit;
    private final List<CandidateBatch> batches = new ArrayList<>();
    private long rowsAdded;
    private long retainedBytes;

    private record CandidateBatch(
            LongVector positions, @Nullable Block keys, TopNThreshold.Cutoff passed) {
        long retainedBytes() {
            return positions.retainedBytes() + (keys == null ? 0 : keys.getRetainedSizeInBytes());
        }
    }

    TopNCandidates(ScanUnit unit) {
        this.unit = unit;
    }

    ScanUnit unit() {
        return unit;
    }

    /** @param keys null if they are too large to keep; the rows then stay candidates whatever the threshold */
    void add(LongVector positions, @Nullable Block keys, TopNThreshold.Cutoff passed) {
        batches.add(new CandidateBatch(positions, keys, passed));
        rowsAdded += positions.size();
        retainedBytes += batches.getLast().retainedBytes();
    }

    long rowsAdded() {
        return rowsAdded;
    }

    long retainedBytes() {
        return retainedBytes;
    }

    /** Drops the rows that no longer meet the threshold. */
    void prune(TopNThreshold threshold) {
        batches.replaceAll(batch -> prune(batch, threshold));
        batches.removeIf(batch -> batch.positions().size() == 0);
        retainedBytes =
                batches.stream().mapToLong(CandidateBatch::retainedBytes).sum();
    }

    @SuppressWarnings("ReferenceEquality")
    private static CandidateBatch prune(CandidateBatch batch, TopNThreshold threshold) {
        TopNThreshold.Cutoff cutoff = threshold.cutoff();
        Block keys = batch.keys();
        if (keys == null || batch.passed() == cutoff) {
            return batch;
        }
        IntArrayList kept = new IntArrayList();
        for (int i = 0; i < keys.getPositionCount(); i++) {
            if (cutoff.admits().test(TypeUtils.readNativeValue(threshold.key().type(), keys, i))) {
                kept.add(i);
            }
        }
        return new CandidateBatch(
                batch.positions().gather(kept.elements(), kept.size()),
                keys.copyPositions(kept.elements(), 0, kept.size()),
                cutoff);
    }

    /** The rows' positions in the file, ascending. */
    long[] positions() {
        return batches.stream()
                .flatMapToLong(batch -> Arrays.stream(
                        batch.positions().values(), 0, batch.positions().size()))
                .toArray();
    }
}
