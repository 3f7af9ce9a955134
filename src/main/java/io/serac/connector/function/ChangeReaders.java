package io.serac.connector.function;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.function.table.TableFunctionProcessorState.Finished.FINISHED;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DateTimeEncoding.packDateTimeWithZone;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;

import com.google.inject.Inject;
import io.serac.connector.node.NodeResources;
import io.serac.connector.session.SessionSettings;
import io.serac.plan.FileChange;
import io.serac.plan.ScanUnit;
import io.serac.scan.JoinedDimensions;
import io.serac.scan.ScanContext;
import io.serac.scan.ScanServices;
import io.serac.scan.SplitReader;
import io.serac.scan.TableScanner;
import io.serac.storage.StorageFactory;
import io.serac.type.TypeMapping;
import io.serac.vector.Batch;
import io.serac.vector.BatchReader;
import io.serac.vector.Selection;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.function.table.TableFunctionProcessorProvider;
import io.trino.spi.function.table.TableFunctionProcessorState;
import io.trino.spi.function.table.TableFunctionSplitProcessor;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;

/** Reads the rows of {@link ChangeSplit}s on a worker. */
final class ChangeReaders implements TableFunctionProcessorProvider {
    private final ScanServices services;
    private final StorageFactory storage;
    private final NodeResources resources;
    private final TypeMapping types;

    @Inject
    ChangeReaders(ScanServices services, StorageFactory storage, NodeResources resources, TypeMapping types) {
        this.services = services;
        this.storage = storage;
        this.resources = resources;
        this.types = types;
    }

    @Override
    public TableFunctionSplitProcessor getSplitProcessor(
            ConnectorSession session,
            ConnectorTableFunctionHandle function,
            Optional<ConnectorTableCredentials> credentials,
            ConnectorSplit split) {
        TableChangesHandle handle = (TableChangesHandle) function;
        resources.flushIfBefore(handle.lastFlush());
        ScanContext context = new ScanContext(
                handle.shape(),
                List.of(),
                JoinedDimensions.NONE,
                storage.create(session.getIdentity(), handle.access(), credentials),
                SessionSettings.readOptions(session),
                SessionSettings.kernelMode(session),
                false);
        // Trino gives a table function no way to report its memory
        return new ChangedRows(
                new TableScanner(services.forTask(), context, MemoryContext.NO_LIMIT), (ChangeSplit) split);
    }

    private final class ChangedRows implements TableFunctionSplitProcessor {
        private final List<NestedField> columns;
        private final List<Block> constants;
        private final BatchReader rows;

        /** Empty if all of the file's live rows changed. */
        private final Optional<RoaringBitmap> positions;

        ChangedRows(TableScanner scanner, ChangeSplit split) {
            FileChange change = split.change();
            columns = scanner.schema().columns();
            constants = List.of(
                    writeNativeValue(VARCHAR, utf8Slice(change.inserted() ? "insert" : "delete")),
                    writeNativeValue(BIGINT, split.snapshotId()),
                    writeNativeValue(TIMESTAMP_TZ_MILLIS, packDateTimeWithZone(split.timestampMillis(), UTC_KEY)),
                    writeNativeValue(INTEGER, (long) split.ordinal()));
            positions = change.other()
                    .map(other -> RoaringBitmap.andNot(
                            scanner.deletedRows(other).copy(),
                            scanner.deletedRows(change.holder()).copy()));
            rows = new SplitReader(
                    scanner,
                    positions.filter(RoaringBitmap::isEmpty).isPresent()
                            ? List.of()
                            : List.of(ScanUnit.wholeFile(change.holder(), new BitSet())),
                    columns.stream().map(NestedField::fieldId).collect(toImmutableSet()),
                    List::of);
        }

        @Override
        public TableFunctionProcessorState process() {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                if (positions.isPresent() && batch.size() > 0) {
                    long[] read = batch.rowPositions().values();
                    int[] changed = IntStream.range(0, batch.size())
                            .filter(row -> positions.get().contains((int) read[row]))
                            .toArray();
                    batch.retain(new Selection(changed, changed.length));
                }
                if (batch.size() > 0) {
                    return TableFunctionProcessorState.Processed.produced(toPage(batch));
                }
            }
            return FINISHED;
        }

        private Page toPage(Batch batch) {
            return new Page(Stream.concat(
                            columns.stream().map(column -> batch.block(column.fieldId(), types.toTrino(column.type()))),
                            constants.stream().map(value -> RunLengthEncodedBlock.create(value, batch.size())))
                    .toArray(Block[]::new));
        }

        @Override
        public void close() {
            rows.close();
        }
    }
}
