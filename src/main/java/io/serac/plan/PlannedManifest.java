package io.serac.plan;

import io.serac.manifest.ColumnMetrics;
import io.serac.manifest.DeleteIndex;
import io.serac.manifest.Manifest;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.serac.type.Ranges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A manifest that may hold matching rows. Its figures cover all of its live files and take constant time. If its
 * residual is empty, every row matches, and so they describe exactly {@link #files()}.
 */
public final class PlannedManifest implements PlannedRows {
    private final Manifest manifest;
    private final SpecPruner pruner;
    private final DeleteIndex deletes;
    private final BitSet residual;
    private final Counters counters;

    PlannedManifest(Manifest manifest, SpecPruner pruner, DeleteIndex deletes, BitSet residual, Counters counters) {
        this.manifest = manifest;
        this.pruner = pruner;
        this.deletes = deletes;
        this.residual = residual;
        this.counters = counters;
    }

    /** Prunes the manifest's files, anew on each call. Files without rows are left out. */
    public List<PlannedFile> files() {
        int[] candidates = new int[manifest.fileCount()];
        Arrays.setAll(candidates, file -> file);
        int count = residual.isEmpty()
                ? candidates.length
                : pruner.retainOverlapping(manifest, candidates, candidates.length);
        List<PlannedFile> files = new ArrayList<>(count);
        boolean[] decided = new boolean[manifest.partitions().size()];
        @Nullable BitSet[] byPartition = new BitSet[decided.length];
        int skippedByPartition = 0;
        for (int i = 0; i < count; i++) {
            int file = candidates[i];
            int partition = manifest.partitionNumber(file);
            if (!decided[partition]) {
                decided[partition] = true;
                byPartition[partition] = pruner.ofPartition(residual, manifest.partition(file));
            }
            BitSet open = byPartition[partition];
            if (open == null) {
                skippedByPartition++;
                continue;
            }
            BitSet left = manifest.recordCount(file) == 0 ? null : pruner.ofFile(open, manifest, file);
            if (left != null) {
                files.add(new PlannedFile(manifest, file, pruner.specRanges(), deletes, left));
            }
        }
        counters.add(Counter.FILES_SKIPPED_BY_PARTITION, skippedByPartition);
        counters.add(Counter.FILES_SKIPPED_BY_BOUNDS, candidates.length - skippedByPartition - files.size());
        return files;
    }

    Manifest manifest() {
        return manifest;
    }

    @Override
    public Ranges ranges() {
        return fieldId -> pruner.specRanges().ofManifest(manifest, fieldId);
    }

    @Override
    public long recordCount() {
        return manifest.totalRecords();
    }

    @Override
    public int fileCount() {
        return manifest.fileCount();
    }

    @Override
    public long size() {
        return manifest.totalSize();
    }

    @Override
    public boolean hasDeletes() {
        return deletes.mayApply(manifest);
    }

    @Override
    public BitSet residual() {
        return residual;
    }

    @Override
    public OptionalLong nullCount(int fieldId) {
        ColumnMetrics metrics = pruner.specRanges().metrics(manifest, fieldId);
        return SpecRanges.nullCount(
                ranges().of(fieldId),
                recordCount(),
                metrics == null ? ColumnMetrics.UNKNOWN : metrics.totalNullCount());
    }
}
