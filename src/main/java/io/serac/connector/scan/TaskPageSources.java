package io.serac.connector.scan;

import static com.google.common.base.Preconditions.checkState;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.google.inject.Inject;
import io.serac.connector.aggregate.AggregatePageSources;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.handle.SeracTransactionHandle;
import io.serac.connector.history.ScanHistory;
import io.serac.connector.lookup.TaskLookups;
import io.serac.connector.node.NodeResources;
import io.serac.connector.partial.PartialPageSources;
import io.serac.connector.partial.PartialSplit;
import io.serac.connector.plan.ScanSplit;
import io.serac.connector.session.Shortcut;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.metrics.Counters;
import io.serac.plan.ScanSpec;
import io.serac.plan.ScanUnit;
import io.serac.plan.TopN;
import io.serac.scan.ScanServices;
import io.serac.scan.SplitReader;
import io.serac.scan.TableScanner;
import io.serac.scan.TopNReader;
import io.serac.scan.TopNThreshold;
import io.serac.storage.StorageFactory;
import io.serac.vector.BatchReader;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.MemoryContext;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens the splits of one scan in one task, and holds what they share. */
public final class TaskPageSources implements ConnectorPageSourceProvider {
    private final ScanServices services;
    private final StorageFactory storage;
    private final NodeResources resources;
    private final AggregatePageSources aggregates;
    private final TaskLookups lookups;
    private final ScanHistory history;
    private final PartialPageSources partials;
    private final RuntimeFilter runtimeFilter = new RuntimeFilter();

    @GuardedBy("this")
    private @Nullable TopNThreshold threshold;

    @GuardedBy("this")
    private @Nullable Counters work;

    @Inject
    public TaskPageSources(
            ScanServices services,
            StorageFactory storage,
            NodeResources resources,
            AggregatePageSources aggregates,
            PartialPageSources partials,
            TaskLookups lookups,
            ScanHistory history) {
        this.services = services.forTask();
        this.storage = storage;
        this.resources = resources;
        this.aggregates = aggregates;
        this.lookups = lookups;
        this.history = history;
        this.partials = partials;
    }

    @Override
    public ConnectorPageSource createPageSource(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorSplit split,
            ConnectorTableHandle handle,
            Optional<ConnectorTableCredentials> credentials,
            List<ColumnHandle> columns,
            DynamicFilter dynamicFilter,
            MemoryContext memory) {
        resources.flushIfBefore(((SeracTransactionHandle) transaction).lastFlush());
        SeracTableHandle table = SeracTableHandle.from(handle);
        List<SeracColumnHandle> handles =
                columns.stream().map(SeracColumnHandle.class::cast).toList();
        SplitScanners scanners = new SplitScanners(
                session,
                table,
                services(transaction, session, table),
                memory,
                version -> storage.create(session.getIdentity(), version.access(), credentials));
        if (table.lookups().isEmpty()) {
            return open(session, split, table.spec(), handles, dynamicFilter, scanners.first());
        }
        return lookups.before(table, scanners, scanners.first(), joins -> {
            ScanSpec spec = table.spec().withFilter(joins.filter());
            checkState(
                    spec.aggregation().isPresent() || joins.identity().isEmpty(), "Only an aggregated scan joins rows");
            return open(session, split, spec, handles, dynamicFilter, scanners.scanner(table.version(), spec, joins));
        });
    }

    @Override
    public long getMemoryUsage() {
        return services.deletes().retainedBytes() + lookups.retainedBytes();
    }

    private ConnectorPageSource open(
            ConnectorSession session,
            ConnectorSplit split,
            ScanSpec spec,
            List<SeracColumnHandle> handles,
            DynamicFilter dynamicFilter,
            TableScanner scanner) {
        if (spec.aggregation().isPresent()) {
            ConnectorPageSource groups = split instanceof PartialSplit partial
                    ? partials.create(session, partial, spec.aggregation().get(), handles, scanner)
                    : aggregates.create(session, split, spec, handles, scanner);
            return ZonedPageSource.wrap(groups, spec.aggregation().get(), handles);
        }

        List<Expression> outputs =
                handles.stream().map(SeracColumnHandle::expression).toList();
        List<ScanUnit> units = ((ScanSplit) split).units();
        Set<Integer> fieldIds = Expressions.fieldIds(outputs);
        Supplier<List<Expression>> joinKeys =
                Shortcut.RUNTIME_FILTER.isOn(session) && spec.topN().isEmpty()
                        ? () -> runtimeFilter.conjuncts(dynamicFilter)
                        : List::of;
        BatchReader reader = spec.topN().isPresent()
                ? new TopNReader(scanner, units, fieldIds, threshold(spec.topN().get()))
                : new SplitReader(scanner, units, fieldIds, joinKeys);
        return new ScanPageSource(scanner, reader, outputs, joinKeys, spec.limit());
    }

    /** The task's splits count their work towards the scan's entry in the history. */
    private synchronized ScanServices services(
            ConnectorTransactionHandle transaction, ConnectorSession session, SeracTableHandle table) {
        if (work == null) {
            work = history.workCounters(ScanHistory.scanId(transaction, session, table));
        }
        return new ScanServices(
                services.formats(), services.deletes(), services.conditions(), services.compiler(), work);
    }

    private synchronized TopNThreshold threshold(TopN topN) {
        if (threshold == null) {
            threshold = new TopNThreshold(topN);
        }
        return threshold;
    }
}
