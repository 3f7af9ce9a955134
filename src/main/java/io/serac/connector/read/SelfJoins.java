package io.serac.connector.read;

import io.serac.connector.handle.SeracTableHandle;
import io.serac.plan.ScanSpec;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells the top groups that a query joins with their own table from those whose order it returns. No offer says what
 * lies above a scan, but the optimizer's questions do. Before its last offer it asks for the properties of every scan,
 * and for the estimates of those below a join. It has no use for the estimates of a final ORDER BY until later. One
 * instance serves one transaction.
 */
final class SelfJoins {
    private record TopGroups(String queryId, SchemaTableName table, ScanSpec spec) {}

    private final Set<TopGroups> estimated = ConcurrentHashMap.newKeySet();
    private final Set<SchemaTableName> scannedForRows = ConcurrentHashMap.newKeySet();

    /** Until now, questions about rows may have been about the scan that became these groups. */
    void noteNewTopGroups(SeracTableHandle table) {
        scannedForRows.remove(table.name());
    }

    void noteProperties(SeracTableHandle table) {
        if (table.spec().aggregation().isEmpty()) {
            scannedForRows.add(table.name());
        }
    }

    void noteEstimate(ConnectorSession session, SeracTableHandle table) {
        if (table.spec().aggregation().isPresent() && table.spec().topN().isPresent()) {
            estimated.add(new TopGroups(session.getQueryId(), table.name(), table.spec()));
        }
    }

    boolean mayJoin(ConnectorSession session, SeracTableHandle topGroups) {
        return scannedForRows.contains(topGroups.name())
                && estimated.contains(new TopGroups(session.getQueryId(), topGroups.name(), topGroups.spec()));
    }
}
