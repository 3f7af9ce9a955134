package io.serac.connector.history;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateTimeEncoding.packDateTimeWithZone;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;
import static io.trino.spi.type.VarcharType.VARCHAR;

import com.google.inject.Inject;
import io.serac.connector.catalog.Listings;
import io.serac.connector.history.ScanHistory.PlanEntry;
import io.serac.metrics.Counter;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.InMemoryRecordSet;
import io.trino.spi.connector.RecordCursor;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.metrics.Distribution;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.security.AccessDeniedException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** {@code system.scan_plans}: the coordinator's half of {@code system.scans}, for the tables that the user may read. */
final class ScanPlansTable implements SystemTable {
    private static final ConnectorTableMetadata METADATA = new ConnectorTableMetadata(
            new SchemaTableName("system", "scan_plans"),
            List.of(
                    new ColumnMetadata("scan_id", VARCHAR),
                    new ColumnMetadata("query_id", VARCHAR),
                    new ColumnMetadata("query_start", TIMESTAMP_TZ_MILLIS),
                    new ColumnMetadata("user", VARCHAR),
                    new ColumnMetadata("source", VARCHAR),
                    new ColumnMetadata("table_schema", VARCHAR),
                    new ColumnMetadata("table_name", VARCHAR),
                    new ColumnMetadata("aggregated", BOOLEAN),
                    new ColumnMetadata("files_from_metadata", BIGINT),
                    new ColumnMetadata("files_skipped", BIGINT),
                    new ColumnMetadata("reason", VARCHAR),
                    new ColumnMetadata("reason_detail", VARCHAR)));

    private final ScanHistory history;
    private final Listings listings;

    private record Selection(SchemaTableName table, Set<String> columns) {}

    @Inject
    ScanPlansTable(ScanHistory history, Listings listings) {
        this.history = history;
        this.listings = listings;
    }

    /** Trino gives its access control only to tables that run on the coordinator. */
    @Override
    public Distribution getDistribution() {
        return Distribution.SINGLE_COORDINATOR;
    }

    @Override
    public ConnectorTableMetadata getTableMetadata() {
        return METADATA;
    }

    @Override
    public RecordCursor cursor(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            TupleDomain<Integer> constraint,
            Set<Integer> requiredColumns,
            ConnectorSplit split,
            ConnectorAccessControl accessControl) {
        Map<Selection, Boolean> decisions = new HashMap<>();
        Predicate<Selection> allowed =
                selection -> decisions.computeIfAbsent(selection, _ -> maySelect(accessControl, selection));

        Map<String, PlanEntry> plans = new LinkedHashMap<>(history.plans());
        Set<SchemaTableName> listed = accessControl.filterTables(null, tables(plans.values().stream()));
        plans.values()
                .removeIf(entry -> !listed.contains(entry.scan().table())
                        || !allowed.test(new Selection(entry.scan().table(), Set.of())));

        // A catalog or a storage that acts as the user may refuse what Trino allows.
        Predicate<PlanEntry> isOfOtherUser = entry -> !entry.scan().user().equals(session.getUser());
        Set<SchemaTableName> loadable =
                listings.loadable(session, tables(plans.values().stream().filter(isOfOtherUser)));
        plans.values()
                .removeIf(isOfOtherUser.and(
                        entry -> !loadable.contains(entry.scan().table())));

        InMemoryRecordSet.Builder rows = InMemoryRecordSet.builder(METADATA);
        plans.forEach((id, entry) -> {
            PlannedScan scan = entry.scan();
            rows.addRow(
                    id,
                    scan.queryId(),
                    packDateTimeWithZone(scan.queryStart().toEpochMilli(), UTC_KEY),
                    scan.user(),
                    scan.source().orElse(null),
                    scan.table().getSchemaName(),
                    scan.table().getTableName(),
                    scan.aggregated(),
                    entry.counters().get(Counter.FILES_ANSWERED_FROM_METADATA),
                    ScanWorkTable.filesSkipped(entry.counters()),
                    scan.reason().map(PlannedScan.Reason::name).orElse(null),
                    scan.reason()
                            .filter(reason -> allowed.test(new Selection(scan.table(), reason.columns())))
                            .map(PlannedScan.Reason::detail)
                            .orElse(null));
        });
        return rows.build().cursor();
    }

    private static Set<SchemaTableName> tables(Stream<PlanEntry> plans) {
        return plans.map(entry -> entry.scan().table()).collect(toImmutableSet());
    }

    private static boolean maySelect(ConnectorAccessControl accessControl, Selection selection) {
        try {
            accessControl.checkCanSelectFromColumns(null, selection.table(), Optional.empty(), selection.columns());
            return true;
        } catch (AccessDeniedException _) {
            return false;
        }
    }
}
