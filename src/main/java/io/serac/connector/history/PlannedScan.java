package io.serac.connector.history;

import io.trino.spi.connector.SchemaTableName;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/**
 * What the coordinator knows of a scan.
 *
 * @param aggregated whether Serac aggregates the scan's rows
 */
public record PlannedScan(
        String queryId,
        Instant queryStart,
        String user,
        Optional<String> source,
        SchemaTableName table,
        boolean aggregated,
        Optional<Reason> reason) {
    /**
     * Why the scan uses no summaries.
     *
     * @param detail sentences that hold no literal
     * @param columns the table's columns that the detail names
     */
    public record Reason(String name, String detail, Set<String> columns) {}
}
