package io.serac.connector.read;

import com.google.inject.Inject;
import io.serac.connector.aggregate.AggregateSplits;
import io.serac.connector.function.ChangeSplits;
import io.serac.connector.function.TableChangesHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.partial.PartialSplits;
import io.serac.connector.plan.ScanSplits;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorSplitSource;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import java.util.Set;

public final class SeracSplitManager implements ConnectorSplitManager {
    private final ScanSplits scans;
    private final AggregateSplits aggregates;
    private final PartialSplits partials;
    private final ChangeSplits changes;
    private final ScanReporter reporter;

    @Inject
    SeracSplitManager(
            ScanSplits scans,
            AggregateSplits aggregates,
            PartialSplits partials,
            ChangeSplits changes,
            ScanReporter reporter) {
        this.scans = scans;
        this.aggregates = aggregates;
        this.partials = partials;
        this.changes = changes;
        this.reporter = reporter;
    }

    @Override
    public ConnectorSplitSource getSplits(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorTableHandle handle,
            Set<ColumnHandle> dynamicFilterColumns,
            Constraint constraint) {
        SeracTableHandle table = SeracTableHandle.from(handle);
        ConnectorSplitSource splits = table.spec()
                .aggregation()
                .map(aggregation -> aggregation.isPartial()
                        ? partials.create(session, table, constraint)
                        : aggregates.create(session, table))
                .orElseGet(() -> scans.create(session, table, constraint));
        return new ClassLoaderSafeConnectorSplitSource(
                reporter.report(transaction, session, table, constraint, splits),
                getClass().getClassLoader());
    }

    @Override
    public ConnectorSplitSource getSplits(
            ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableFunctionHandle function) {
        return new ClassLoaderSafeConnectorSplitSource(
                changes.create(session, (TableChangesHandle) function),
                getClass().getClassLoader());
    }
}
