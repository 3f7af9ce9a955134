package io.serac.connector.lookup;

import com.google.inject.Inject;
import io.serac.aggregate.execution.AggregationStepper;
import io.serac.aggregate.execution.SharedResult;
import io.serac.aggregate.lookup.LookupJoin;
import io.serac.aggregate.lookup.LookupJoins;
import io.serac.aggregate.lookup.LookupTable;
import io.serac.connector.aggregate.AggregatePageSource;
import io.serac.connector.aggregate.AggregatePageSources;
import io.serac.connector.handle.DimensionScan;
import io.serac.connector.handle.Lookup;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.session.Shortcut;
import io.serac.expression.Column;
import io.serac.plan.ScanSpec;
import io.serac.scan.TableScanner;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** Has the look-ups of one scan built once for all of a task's splits, on their threads. Thread-safe. */
public final class TaskLookups {
    private final LookupCache cache;
    private final AggregatePageSources aggregates;
    // Look-ups are told apart by identity, since the task's splits share one handle.
    private final Map<Lookup, SharedTable> tables = Collections.synchronizedMap(new IdentityHashMap<>());
    private final AtomicLong uncachedBytes = new AtomicLong();

    private record SharedTable(String queueId, SharedResult<LookupTable> result) {}

    @Inject
    TaskLookups(LookupCache cache, AggregatePageSources aggregates) {
        this.cache = cache;
        this.aggregates = aggregates;
    }

    /** The tables that this task holds and the cache does not. */
    public long retainedBytes() {
        return uncachedBytes.get();
    }

    /**
     * @param scanner has the split's counters and memory
     * @param rows opens the split, once the tables are there
     */
    public ConnectorPageSource before(
            SeracTableHandle table,
            DimensionAccess access,
            TableScanner scanner,
            Function<LookupJoins, ConnectorPageSource> rows) {
        return new ChainedPageSource(
                new AggregatePageSource(await(table.lookups(), access, scanner), scanner),
                () -> rows.apply(joins(table.spec(), table.lookups(), access.session())));
    }

    /** A split's share of building the tables. It finishes when all are there. */
    AggregationStepper await(List<Lookup> lookups, DimensionAccess access, TableScanner scanner) {
        return new AllOf(
                lookups.stream().map(lookup -> await(lookup, access, scanner)).toList());
    }

    /** Only once {@link #await} has finished. */
    LookupJoins joins(ScanSpec spec, List<Lookup> lookups, ConnectorSession session) {
        List<LookupJoin> joins = new ArrayList<>();
        for (Lookup lookup : lookups) {
            joins.add(new LookupJoin(
                    joins.size(),
                    lookup.kind(),
                    lookup.keys(),
                    shared(lookup).result().value().orElseThrow()));
        }
        return new LookupJoins(spec.filter(), joins, Shortcut.RUNTIME_FILTER.isOn(session));
    }

    private AggregationStepper await(Lookup lookup, DimensionAccess access, TableScanner scanner) {
        SharedTable shared = shared(lookup);
        DimensionScan dimension = lookup.dimension();
        return shared.result()
                .await(
                        done -> new LookupBuild(
                                lookup,
                                cache,
                                access,
                                scanner,
                                () -> await(dimension.lookups(), access, scanner),
                                () -> rows(lookup, access),
                                (table, cached) -> {
                                    uncachedBytes.addAndGet(cached ? 0 : table.retainedBytes());
                                    done.accept(table);
                                }),
                        () -> dimension.spec().aggregation().isPresent()
                                ? aggregates.dimensionHelper(
                                        access.session(),
                                        shared.queueId(),
                                        dimension.spec(),
                                        scanner(dimension, access))
                                : new AllOf(List.of()));
    }

    private AggregationStepper rows(Lookup lookup, DimensionAccess access) {
        DimensionScan dimension = lookup.dimension();
        TableScanner scanner = scanner(dimension, access);
        if (dimension.spec().aggregation().isEmpty()) {
            return new DimensionRows(
                    scanner, dimension.plans().getFirst().decode().read(), dimension.columns());
        }
        List<Integer> outputs = dimension.columns().stream()
                .map(column -> ((Column) column).fieldId())
                .toList();
        return aggregates.dimensionOwner(
                access.session(), shared(lookup).queueId(), dimension.spec(), dimension.plans(), outputs, scanner);
    }

    private TableScanner scanner(DimensionScan dimension, DimensionAccess access) {
        LookupJoins joins = joins(dimension.spec(), dimension.lookups(), access.session());
        return access.scanner(dimension.version(), dimension.spec().withFilter(joins.filter()), joins);
    }

    private SharedTable shared(Lookup lookup) {
        return tables.computeIfAbsent(
                lookup, _ -> new SharedTable(UUID.randomUUID().toString(), new SharedResult<>()));
    }
}
