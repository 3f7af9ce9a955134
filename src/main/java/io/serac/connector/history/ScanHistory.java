package io.serac.connector.history;

import com.google.common.collect.ImmutableMap;
import com.google.common.hash.Hashing;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.google.inject.Inject;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.handle.SeracTransactionHandle;
import io.serac.metrics.Counters;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTransactionHandle;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.UUID;

/**
 * This node's part of the recent scans: what the coordinator planned, and what each node did. A connector has no way to
 * send the one to the other, so both keep theirs under the same id, and {@code system.scans} joins them. Thread-safe.
 */
public final class ScanHistory {
    private final int maxScans;
    private final Counters totals;

    @GuardedBy("this")
    private final SequencedMap<String, PlanEntry> plans = new LinkedHashMap<>();

    @GuardedBy("this")
    private final SequencedMap<String, Counters> work = new LinkedHashMap<>();

    /** @param counters those of planning */
    record PlanEntry(PlannedScan scan, Counters counters) {}

    @Inject
    ScanHistory(ScanHistoryConfig config, Counters totals) {
        this.maxScans = config.getMaxScans();
        this.totals = totals;
    }

    /**
     * The same on every node, and for a query's scans that ask the same of a table. The transaction's random id is the
     * hash's key, so that nobody can test a guess of the query or its literals against the result.
     */
    public static String scanId(
            ConnectorTransactionHandle transaction, ConnectorSession session, SeracTableHandle table) {
        UUID key = ((SeracTransactionHandle) transaction).id();
        return Hashing.sipHash24(key.getMostSignificantBits(), key.getLeastSignificantBits())
                .hashUnencodedChars(session.getQueryId() + " " + table)
                .toString();
    }

    /** @return the counters to which the scan's planning is added */
    public synchronized Counters addPlan(String scanId, PlannedScan scan) {
        PlanEntry entry = plans.computeIfAbsent(scanId, _ -> new PlanEntry(scan, new Counters()));
        trim(plans);
        return entry.counters();
    }

    /** The counters of this node's work on a scan, which add to the catalog's totals. */
    public synchronized Counters workCounters(String scanId) {
        Counters counters = work.computeIfAbsent(scanId, _ -> totals.newChild());
        trim(work);
        return counters;
    }

    synchronized Map<String, PlanEntry> plans() {
        return ImmutableMap.copyOf(plans);
    }

    synchronized Map<String, Counters> work() {
        return ImmutableMap.copyOf(work);
    }

    private void trim(SequencedMap<String, ?> scans) {
        if (scans.size() > maxScans) {
            scans.pollFirstEntry();
        }
    }
}
