package io.serac.connector.maintenance;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.serac.catalog.LoadedTable;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.read.TableColumns;
import io.serac.connector.write.WriteLayouts;
import io.serac.connector.write.WriteSession;
import io.serac.manifest.DataFileEntry;
import io.serac.plan.Rewrite;
import io.serac.write.sink.WriteResult;
import io.trino.spi.connector.BeginTableExecuteResult;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.connector.RetryMode;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** ALTER TABLE EXECUTE. One instance serves one transaction. */
public final class TableExecution {
    private final TableColumns columns;
    private final WriteSession writeSession;
    private final TableProcedures procedures;
    private final Maintenance maintenance;

    /** Handles come back from workers without their table, so the one being optimized waits here. */
    private volatile @Nullable SeracTableHandle optimized;

    @Inject
    TableExecution(
            TableColumns columns, WriteSession writeSession, TableProcedures procedures, Maintenance maintenance) {
        this.columns = columns;
        this.writeSession = writeSession;
        this.procedures = procedures;
        this.maintenance = maintenance;
    }

    public Optional<ConnectorTableExecuteHandle> getTableHandleForExecute(
            ConnectorSession session,
            ConnectorAccessControl accessControl,
            ConnectorTableHandle handle,
            String procedure,
            Map<String, Object> arguments,
            RetryMode retryMode) {
        SeracTableHandle table = SeracTableHandle.from(handle);
        if (!procedure.equals(TableProcedures.OPTIMIZE)) {
            return Optional.of(procedures.plan(session, accessControl, table.name(), procedure, arguments));
        }
        optimized = table;
        return Optional.of(procedures.planOptimize(table.table(), writeSession.options(session), arguments));
    }

    public Map<String, Long> run(ConnectorSession session, LoadedTable table, ProcedureCall call) {
        return procedures.run(session, table, call);
    }

    public Set<ColumnHandle> getColumnHandlesForTableExecute(
            ConnectorSession session, ConnectorTableHandle table, ConnectorTableExecuteHandle handle) {
        Set<Integer> written = ((OptimizeHandle) handle)
                .target().fileSchema().columns().stream()
                        .map(Types.NestedField::fieldId)
                        .collect(toImmutableSet());
        return columns.getColumnHandles(table).values().stream()
                .filter(column -> written.contains(((SeracColumnHandle) column).fieldId()))
                .collect(toImmutableSet());
    }

    public Optional<ConnectorTableLayout> getLayoutForTableExecute(
            ConnectorSession session, ConnectorTableExecuteHandle handle) {
        return handle instanceof OptimizeHandle
                ? WriteLayouts.of(optimized().table().metadata().spec())
                : Optional.empty();
    }

    public BeginTableExecuteResult<ConnectorTableExecuteHandle, ConnectorTableHandle> beginTableExecute(
            ConnectorSession session, ConnectorTableExecuteHandle handle, ConnectorTableHandle source) {
        SeracTableHandle scan = SeracTableHandle.from(source);
        return new BeginTableExecuteResult<>(
                handle,
                scan.withSpec(scan.spec().withRewrite(new Rewrite(((OptimizeHandle) handle).fileSizeThreshold()))));
    }

    public Map<String, Long> finishTableExecute(
            ConnectorSession session,
            ConnectorTableExecuteHandle handle,
            Collection<Slice> fragments,
            List<Object> scannedFiles) {
        List<DataFileEntry> read =
                scannedFiles.stream().map(DataFileEntry.class::cast).toList();
        return maintenance
                .fileCompaction()
                .commit(session, optimized().table(), optimized().snapshot(), read, WriteResult.of(fragments));
    }

    public Optional<ConnectorTableCredentials> credentials() {
        return optimized().table().credentials();
    }

    private SeracTableHandle optimized() {
        return requireNonNull(optimized, "No table is being optimized");
    }
}
