package io.serac.plan;

import io.serac.manifest.ColumnMetrics;
import io.serac.manifest.DataFileEntry;
import io.serac.manifest.DeleteIndex;
import io.serac.manifest.Manifest;
import io.serac.type.HiddenColumn;
import io.serac.type.Ranges;
import io.serac.type.ValueRange;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.apache.iceberg.FileFormat;
import org.jspecify.annotations.Nullable;

/** A data file that may hold matching rows. It is a light view of a cached manifest until its entry is asked for. */
public final class PlannedFile implements PlannedRows {
    // Without split offsets a cut may fall inside a row group, and leave a unit with nothing to read
    private static final long MIN_BLIND_UNIT_BYTES = 32 << 20;
    private static final int MAX_BLIND_UNITS = 4096;

    private final Manifest manifest;
    private final int index;
    private final SpecRanges specRanges;
    private final DeleteIndex deleteIndex;
    private final BitSet residual;
    private @Nullable DataFileEntry entry;

    PlannedFile(Manifest manifest, int index, SpecRanges specRanges, DeleteIndex deleteIndex, BitSet residual) {
        this.manifest = manifest;
        this.index = index;
        this.specRanges = specRanges;
        this.deleteIndex = deleteIndex;
        this.residual = residual;
    }

    public DataFileEntry entry() {
        DataFileEntry known = entry;
        if (known == null) {
            known = manifest.entry(index, deleteIndex.deletesFor(manifest, index));
            entry = known;
        }
        return known;
    }

    /** Cuts the file into units of about the given size, at row groups where the manifest says where they start. */
    public List<ScanUnit> units(long targetSize) {
        // The row positions of an Avro block depend on all blocks before it
        if (size() <= targetSize || manifest.format(index) == FileFormat.AVRO) {
            return List.of(ScanUnit.wholeFile(entry(), residual));
        }
        long[] offsets = manifest.splitOffsets(index);
        if (offsets.length == 0) {
            long pieces = Math.min(Math.ceilDiv(size(), Math.max(targetSize, MIN_BLIND_UNIT_BYTES)), MAX_BLIND_UNITS);
            offsets = LongStream.range(0, pieces)
                    .map(piece -> piece * (size() / pieces))
                    .toArray();
        }
        List<ScanUnit> units = new ArrayList<>();
        long start = 0;
        for (int i = 1; i < offsets.length; i++) {
            long end = i + 1 < offsets.length ? offsets[i + 1] : size();
            if (end - start > targetSize) {
                units.add(new ScanUnit(entry(), start, offsets[i] - start, residual));
                start = offsets[i];
            }
        }
        units.add(new ScanUnit(entry(), start, ScanUnit.END_OF_FILE - start, residual));
        return units;
    }

    /** The same file, to be read without its filter. */
    PlannedFile withAllRows() {
        return new PlannedFile(manifest, index, specRanges, deleteIndex, new BitSet());
    }

    /** Whether every row is known to be live and to match. */
    boolean matchesWhole() {
        return residual.isEmpty() && !hasDeletes();
    }

    Manifest manifest() {
        return manifest;
    }

    int index() {
        return index;
    }

    @Override
    public Ranges ranges() {
        // That time costs a request, which workers make side by side.
        return fieldId -> fieldId == HiddenColumn.FILE_MODIFIED_TIME.fieldId()
                ? ValueRange.UNKNOWN
                : specRanges.ofFile(manifest, index, fieldId);
    }

    @Override
    public long recordCount() {
        return manifest.recordCount(index);
    }

    @Override
    public int fileCount() {
        return 1;
    }

    @Override
    public long size() {
        return manifest.size(index);
    }

    @Override
    public boolean hasDeletes() {
        return deleteIndex.mayApply(manifest) && !entry().deletes().isEmpty();
    }

    @Override
    public BitSet residual() {
        return residual;
    }

    @Override
    public OptionalLong nullCount(int fieldId) {
        ColumnMetrics metrics = specRanges.metrics(manifest, fieldId);
        return SpecRanges.nullCount(
                ranges().of(fieldId),
                recordCount(),
                metrics == null ? ColumnMetrics.UNKNOWN : metrics.nullCount(index));
    }
}
