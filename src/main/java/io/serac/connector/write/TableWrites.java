package io.serac.connector.write;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNull;

import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.serac.catalog.PendingTable;
import io.serac.catalog.TableDefinition;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.session.SessionSettings;
import io.serac.write.commit.ChangedScan;
import io.serac.write.commit.DistinctValues;
import io.serac.write.ddl.ColumnTypes;
import io.serac.write.ddl.Partitioning;
import io.serac.write.sink.WriteResult;
import io.serac.write.sink.WriteTarget;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorAnalyzeMetadata;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorOutputMetadata;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.RetryMode;
import io.trino.spi.connector.SaveMode;
import io.trino.spi.statistics.ComputedStatistics;
import io.trino.spi.type.Type;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** The statements that write rows or statistics. One instance serves one transaction, which has at most one of them. */
public final class TableWrites {
    private final WriteServices services;

    private volatile @Nullable NewTable newTable;
    private volatile @Nullable SeracTableHandle changedTable;

    @Inject
    TableWrites(WriteServices services) {
        this.services = services;
    }

    public Optional<Type> getSupportedType(ConnectorSession session, Map<String, Object> properties, Type type) {
        Type supported = ColumnTypes.nearestSupported(
                type,
                TableSettings.formatVersion(properties),
                services.typeManager().getTypeOperators());
        return supported.equals(type) ? Optional.empty() : Optional.of(supported);
    }

    public void createTable(ConnectorSession session, ConnectorTableMetadata definition, SaveMode mode) {
        new NewTable(services, session, definition, mode == SaveMode.REPLACE).commit(WriteResult.of(List.of()));
    }

    public Optional<ConnectorTableLayout> getNewTableLayout(
            ConnectorSession session, ConnectorTableMetadata definition) {
        Map<String, Object> properties = definition.getProperties();
        Schema schema = ColumnTypes.schemaOf(
                definition.getColumns(),
                TableSettings.formatVersion(properties),
                session.getTimeZoneKey().getZoneId());
        return WriteLayouts.of(
                Partitioning.parse(schema, TableSettings.strings(properties.get(Partitioning.PROPERTY)), List.of()));
    }

    public ConnectorOutputTableHandle beginCreateTable(
            ConnectorSession session,
            ConnectorTableMetadata definition,
            Optional<ConnectorTableLayout> layout,
            RetryMode retryMode,
            boolean replace) {
        NewTable table = new NewTable(services, session, definition, replace);
        WriteHandle handle = new WriteHandle(table.target());
        newTable = table;
        return handle;
    }

    public Optional<ConnectorOutputMetadata> finishCreateTable(
            ConnectorSession session,
            ConnectorOutputTableHandle handle,
            Collection<Slice> fragments,
            Collection<ComputedStatistics> statistics) {
        return requireNonNull(newTable, "No table is being created").commit(WriteResult.of(fragments));
    }

    public Optional<ConnectorTableLayout> getInsertLayout(ConnectorSession session, ConnectorTableHandle table) {
        return WriteLayouts.of(SeracTableHandle.from(table).table().metadata().spec());
    }

    public ConnectorInsertTableHandle beginInsert(
            ConnectorSession session, ConnectorTableHandle table, List<ColumnHandle> columns, RetryMode retryMode) {
        return new WriteHandle(beginChange(session, SeracTableHandle.from(table)));
    }

    public Optional<ConnectorOutputMetadata> finishInsert(
            ConnectorSession session,
            ConnectorInsertTableHandle handle,
            List<ConnectorTableHandle> sources,
            Collection<Slice> fragments,
            Collection<ComputedStatistics> statistics) {
        WriteResult result = WriteResult.of(fragments);
        if (result.isEmpty()) {
            return Optional.empty();
        }
        Append append = new Append(result, WriteSession.mergesManifests(session));
        services.committer()
                .commit(session, changedTable().table(), branch(changedTable()), "insert into", result.paths(), append);
        return append.output();
    }

    /** For a table that the caller stages itself, and passes to {@link #commitEmpty}. */
    public TableDefinition define(
            ConnectorSession session, ConnectorTableMetadata definition, Optional<TableMetadata> replaced) {
        return NewTable.define(services, session, definition, replaced);
    }

    public void commitEmpty(ConnectorSession session, PendingTable table) {
        services.committer().create(session, table, List.of(), new Append(WriteResult.of(List.of()), false));
    }

    /** Starts to fill a materialized view's storage table. */
    public ConnectorInsertTableHandle beginRefresh(
            ConnectorSession session, SeracTableHandle storage, boolean keepsRows) {
        WriteTarget target = beginChange(session, storage);
        return new WriteHandle(
                keepsRows || !WriteSession.collectsStatistics(session)
                        ? target
                        : target.withSketchedFields(
                                DistinctValues.fieldsToExtend(storage.table().staticTable(), null)));
    }

    /** Commits even if there are no rows, since the summary says what they were made from. */
    public Optional<ConnectorOutputMetadata> finishRefresh(
            ConnectorSession session,
            Collection<Slice> fragments,
            boolean keepsRows,
            Map<String, String> summary,
            Consumer<TableMetadata> precondition) {
        WriteResult result = WriteResult.of(fragments);
        Append append = new Append(result, WriteSession.mergesManifests(session), summary);
        services.committer()
                .commitIf(
                        session,
                        changedTable().table(),
                        SnapshotRef.MAIN_BRANCH,
                        "refresh",
                        result.paths(),
                        precondition,
                        commit -> {
                            if (!keepsRows) {
                                commit.stage(
                                        commit.transaction().newDelete().deleteFromRowFilter(Expressions.alwaysTrue()));
                            }
                            append.accept(commit);
                        });
        return append.output();
    }

    public ConnectorMergeTableHandle beginMerge(
            ConnectorSession session,
            ConnectorTableHandle handle,
            Map<Integer, Collection<ColumnHandle>> updatedColumns,
            RetryMode retryMode) {
        SeracTableHandle table = SeracTableHandle.from(handle);
        int formatVersion = table.table().metadata().formatVersion();
        if (formatVersion < 2) {
            throw new TrinoException(NOT_SUPPORTED, "Iceberg table updates require at least format version 2");
        }
        if (!services.rowChanges().mayTrustStatistics(scan(session, table))) {
            table = table.withoutStatistics();
        }
        WriteTarget target = beginChange(session, table);
        return new MergeHandle(table, formatVersion >= 3 ? target.withRowLineage() : target);
    }

    public void finishMerge(
            ConnectorSession session,
            ConnectorMergeTableHandle handle,
            List<ConnectorTableHandle> sources,
            Collection<Slice> fragments,
            Collection<ComputedStatistics> statistics) {
        services.rowChanges()
                .merge(
                        session,
                        scan(session, changedTable()),
                        ((MergeHandle) handle).target(),
                        WriteResult.of(fragments));
    }

    public Optional<ConnectorTableHandle> applyDelete(ConnectorSession session, ConnectorTableHandle handle) {
        SeracTableHandle table = SeracTableHandle.from(handle);
        if (!services.rowChanges().matchesWholeFiles(scan(session, table))) {
            return Optional.empty();
        }
        changedTable = table;
        return Optional.of(table);
    }

    public OptionalLong executeDelete(ConnectorSession session, ConnectorTableHandle handle) {
        return services.rowChanges().deleteWholeFiles(session, scan(session, changedTable()), true);
    }

    public void truncateTable(ConnectorSession session, ConnectorTableHandle table) {
        services.rowChanges().deleteWholeFiles(session, scan(session, SeracTableHandle.from(table)), false);
    }

    public ConnectorAnalyzeMetadata getStatisticsCollectionMetadata(
            ConnectorSession session, ConnectorTableHandle table, Map<String, Object> properties) {
        return Analysis.plan(SeracTableHandle.from(table), properties);
    }

    public ConnectorTableHandle beginStatisticsCollection(ConnectorSession session, ConnectorTableHandle table) {
        changedTable = SeracTableHandle.from(table);
        return table;
    }

    public void finishStatisticsCollection(
            ConnectorSession session, ConnectorTableHandle table, Collection<ComputedStatistics> statistics) {
        Analysis.finish(session, services.committer(), changedTable(), statistics);
    }

    public Optional<ConnectorTableCredentials> credentials() {
        NewTable created = newTable;
        return created == null ? changedTable().table().credentials() : created.credentials();
    }

    /** Called when the transaction fails. */
    public void rollback() {
        NewTable created = newTable;
        if (created != null) {
            created.abandon();
        }
    }

    // The engine passes handles through workers on their way to the finish methods, and they arrive without their
    // table.
    private SeracTableHandle changedTable() {
        return requireNonNull(changedTable, "No table is being changed");
    }

    private WriteTarget beginChange(ConnectorSession session, SeracTableHandle table) {
        changedTable = table;
        Table iceberg = table.table().table();
        WriteTarget target =
                WriteTarget.of(table.name(), iceberg, services.session().options(session));
        return WriteSession.collectsStatistics(session)
                ? target.withSketchedFields(DistinctValues.fieldsToExtend(
                        iceberg, table.snapshot().snapshot().orElse(null)))
                : target;
    }

    private static ChangedScan scan(ConnectorSession session, SeracTableHandle table) {
        return new ChangedScan(
                table.table(),
                table.snapshot(),
                branch(table),
                table.spec().filter(),
                table.planOptions(SessionSettings.planOptions(session)));
    }

    private static String branch(SeracTableHandle table) {
        return table.version().reference().orElse(SnapshotRef.MAIN_BRANCH);
    }
}
