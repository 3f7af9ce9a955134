package io.serac.connector.lookup;

import io.serac.connector.handle.TableVersion;
import io.serac.plan.ScanSpec;
import io.serac.scan.JoinedDimensions;
import io.serac.scan.TableScanner;
import io.serac.storage.TableStorage;
import io.trino.spi.connector.ConnectorSession;

/** How one split reaches the tables of its scan's dimensions. */
public interface DimensionAccess {
    ConnectorSession session();

    TableStorage storage(TableVersion version);

    /** A scanner that shares the split's counters and memory. */
    TableScanner scanner(TableVersion version, ScanSpec spec, JoinedDimensions joins);
}
