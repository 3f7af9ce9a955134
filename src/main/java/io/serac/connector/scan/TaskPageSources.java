package io.serac.connector.scan;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.google.inject.Inject;
import io.serac.connector.aggregate.AggregatePageSources;
import io.serac.connector.aggregate.TaskSubquery;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.handle.SeracTransactionHandle;
import io.serac.connector.handle.Subquery;
import io.serac.connector.history.ScanHistory;
import io.serac.connector.node.NodeResources;
import io.serac.connector.partial.PartialPageSources;
import io.serac.connector.partial.PartialSplit;
import io.serac.connector.plan.ScanSplit;
import io.serac.connector.session.SessionSettings;
import io.serac.connector.session.Shortcut;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.InSubquery;
import io.serac.metrics.Counters;
import io.serac.plan.ScanSpec;
import io.serac.plan.ScanUnit;
import io.serac.plan.TopN;
import io.serac.scan.ScanContext;
import io.serac.scan.ScanServices;
import io.serac.scan.SplitReader;
import io.serac.scan.TableScanner;
import io.serac.scan.TopNReader;
import io.serac.scan.TopNThreshold;
import io.serac.storage.StorageFactory;
import io.serac.storage.TableStorage;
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
    private final ScanHistory history;
    private final PartialPageSources partials;
    private final RuntimeFilter runtimeFilter = new RuntimeFilter();

    @GuardedBy("this")
    private @Nullable TopNThreshold threshold;

    @GuardedBy("this")
    private @Nullable TaskSubquery subquery;

    @GuardedBy("this")
    private @Nullable Counters work;

    @Inject
    public TaskPageSources(
            ScanServices services,
            StorageFactory storage,
            NodeResources resources,
            AggregatePageSources aggregates,
            PartialPageSources partials,
            ScanHistory history) {
        this.services = services.forTask();
        this.storage = storage;
        this.resources = resources;
        this.aggregates = aggregates;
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
        TableStorage files =
                storage.create(session.getIdentity(), table.version().access(), credentials);
        List<SeracColumnHandle> handles =
                columns.stream().map(SeracColumnHandle.class::cast).toList();
        ScanSpec first = table.subquery().map(Subquery::spec).orElse(table.spec());
        TableScanner scanner =
                new TableScanner(services(transaction, session, table), context(session, table, first, files), memory);
        if (table.subquery().isEmpty()) {
            return open(session, split, first, handles, dynamicFilter, scanner);
        }
        return subquery(table.subquery().get()).before(session, scanner, keys -> {
            ScanSpec spec =
                    table.spec().withFilter(InSubquery.resolve(table.spec().filter(), keys));
            return open(
                    session,
                    split,
                    spec,
                    handles,
                    dynamicFilter,
                    scanner.followedBy(context(session, table, spec, files)));
        });
    }

    @Override
    public long getMemoryUsage() {
        return services.deletes().retainedBytes();
    }

    private static ScanContext context(
            ConnectorSession session, SeracTableHandle table, ScanSpec spec, TableStorage files) {
        // The two passes of a top-N over rows must agree on which unit holds a row, and only the footer says.
        boolean twoPasses = spec.topN().isPresent() && spec.aggregation().isEmpty();
        return new ScanContext(
                table.shape(),
                spec.filter(),
                files,
                SessionSettings.readOptions(session),
                SessionSettings.kernelMode(session),
                Shortcut.FILE_PRUNING.isOn(session) && !twoPasses);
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
        return new ScanServices(services.formats(), services.deletes(), services.compiler(), work);
    }

    private synchronized TaskSubquery subquery(Subquery pushed) {
        if (subquery == null) {
            subquery = new TaskSubquery(aggregates, pushed);
        }
        return subquery;
    }

    private synchronized TopNThreshold threshold(TopN topN) {
        if (threshold == null) {
            threshold = new TopNThreshold(topN);
        }
        return threshold;
    }
}
