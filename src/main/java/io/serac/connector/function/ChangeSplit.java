package io.serac.connector.function;

import static io.airlift.slice.SizeOf.instanceSize;
import static io.airlift.slice.SizeOf.sizeOf;

import io.serac.plan.FileChange;
import io.serac.plan.ScanUnit;
import io.serac.plan.ScanUnits;
import io.trino.spi.connector.ConnectorSplit;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;

/**
 * A {@link FileChange} on its way to a worker.
 *
 * @param ordinal the snapshot's place among those that changed rows, from 0
 * @param files the change's one or two versions of the file, as {@link ScanUnits} encodes them
 */
// Splits are never compared
@SuppressWarnings("ArrayRecordComponent")
public record ChangeSplit(boolean inserted, long snapshotId, long timestampMillis, int ordinal, byte[] files)
        implements ConnectorSplit {
    private static final int INSTANCE_SIZE = instanceSize(ChangeSplit.class);

    static ChangeSplit of(FileChange change, Snapshot snapshot, int ordinal) {
        List<ScanUnit> units = Stream.concat(Stream.of(change.holder()), change.other().stream())
                .map(file -> ScanUnit.wholeFile(file, new BitSet()))
                .toList();
        return new ChangeSplit(
                change.inserted(), snapshot.snapshotId(), snapshot.timestampMillis(), ordinal, ScanUnits.encode(units));
    }

    FileChange change() {
        List<ScanUnit> units = ScanUnits.decode(files);
        return new FileChange(
                inserted,
                units.getFirst().file(),
                units.size() > 1 ? Optional.of(units.getLast().file()) : Optional.empty());
    }

    @Override
    public long getRetainedSizeInBytes() {
        return INSTANCE_SIZE + sizeOf(files);
    }
}
