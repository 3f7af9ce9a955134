package io.serac.connector.history;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;

import com.google.inject.Inject;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.trino.spi.Node;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.InMemoryRecordSet;
import io.trino.spi.connector.RecordCursor;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.metrics.Distribution;
import io.trino.spi.predicate.TupleDomain;
import java.util.List;

/**
 * {@code system.scan_work}: each node's half of {@code system.scans}. A worker cannot ask access control, so its rows name
 * no query, user or table.
 */
final class ScanWorkTable implements SystemTable {
    private static final ConnectorTableMetadata METADATA = new ConnectorTableMetadata(
            new SchemaTableName("system", "scan_work"),
            List.of(
                    new ColumnMetadata("scan_id", VARCHAR),
                    new ColumnMetadata("node_id", VARCHAR),
                    new ColumnMetadata("files_from_metadata", BIGINT),
                    new ColumnMetadata("files_from_deletes", BIGINT),
                    new ColumnMetadata("files_from_summaries", BIGINT),
                    new ColumnMetadata("files_read", BIGINT),
                    new ColumnMetadata("files_skipped", BIGINT),
                    new ColumnMetadata("bytes_read", BIGINT),
                    new ColumnMetadata("summaries_too_large", BIGINT)));

    private static final List<Counter> SKIPPED = List.of(
            Counter.FILES_SKIPPED_BY_PARTITION,
            Counter.FILES_SKIPPED_BY_BOUNDS,
            Counter.FILES_SKIPPED_BY_RUNTIME_FILTER,
            Counter.FILES_SKIPPED_BY_TOP_N,
            Counter.FILES_SKIPPED_BY_EXTREMES);

    private final Node node;
    private final ScanHistory history;

    @Inject
    ScanWorkTable(Node node, ScanHistory history) {
        this.node = node;
        this.history = history;
    }

    static long filesSkipped(Counters counters) {
        return SKIPPED.stream().mapToLong(counters::get).sum();
    }

    @Override
    public Distribution getDistribution() {
        return Distribution.ALL_NODES;
    }

    @Override
    public ConnectorTableMetadata getTableMetadata() {
        return METADATA;
    }

    @Override
    public RecordCursor cursor(
            ConnectorTransactionHandle transaction, ConnectorSession session, TupleDomain<Integer> constraint) {
        InMemoryRecordSet.Builder rows = InMemoryRecordSet.builder(METADATA);
        history.work().forEach((id, counters) -> {
            // An aggregation may open one file for each of its sets of keys.
            long summarized = counters.get(Counter.FILES_ANSWERED_BY_READING);
            rows.addRow(
                    id,
                    node.getNodeIdentifier(),
                    counters.get(Counter.FILES_ANSWERED_FROM_METADATA),
                    counters.get(Counter.FILES_ANSWERED_FROM_DELETES),
                    counters.get(Counter.FILES_ANSWERED_FROM_SUMMARY),
                    summarized > 0 ? summarized : counters.get(Counter.FILES_READ),
                    filesSkipped(counters),
                    counters.get(Counter.STORAGE_BYTES),
                    counters.get(Counter.SUMMARIES_TOO_LARGE));
        });
        return rows.build().cursor();
    }
}
