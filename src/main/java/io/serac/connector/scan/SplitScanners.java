package io.serac.connector.scan;

import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.handle.TableVersion;
import io.serac.connector.lookup.DimensionAccess;
import io.serac.connector.session.SessionSettings;
import io.serac.connector.session.Shortcut;
import io.serac.plan.ScanSpec;
import io.serac.scan.JoinedDimensions;
import io.serac.scan.ScanContext;
import io.serac.scan.ScanServices;
import io.serac.scan.TableScanner;
import io.serac.storage.TableStorage;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.MemoryContext;
import java.util.function.Function;

/** Makes the scanners of one split: that of its own table, and those of its dimensions, which share its counters and memory. */
final class SplitScanners implements DimensionAccess {
    private final ConnectorSession session;
    private final Function<TableVersion, TableStorage> storage;
    private final TableScanner first;

    SplitScanners(
            ConnectorSession session,
            SeracTableHandle table,
            ScanServices services,
            MemoryContext memory,
            Function<TableVersion, TableStorage> storage) {
        this.session = session;
        this.storage = storage;
        first = new TableScanner(services, context(table.version(), table.spec(), JoinedDimensions.NONE), memory);
    }

    /** The scanner of the split's own table. It cannot read before the table's look-ups, if any, are built. */
    TableScanner first() {
        return first;
    }

    @Override
    public ConnectorSession session() {
        return session;
    }

    @Override
    public TableStorage storage(TableVersion version) {
        return storage.apply(version);
    }

    @Override
    public TableScanner scanner(TableVersion version, ScanSpec spec, JoinedDimensions joins) {
        return first.followedBy(context(version, spec, joins));
    }

    private ScanContext context(TableVersion version, ScanSpec spec, JoinedDimensions joins) {
        // The two passes of a top-N over rows must agree on which unit holds a row, and only the footer says.
        boolean twoPasses = spec.topN().isPresent() && spec.aggregation().isEmpty();
        return new ScanContext(
                version.shape(),
                spec.filter(),
                joins,
                storage(version),
                SessionSettings.readOptions(session),
                SessionSettings.kernelMode(session),
                Shortcut.FILE_PRUNING.isOn(session) && !twoPasses);
    }
}
