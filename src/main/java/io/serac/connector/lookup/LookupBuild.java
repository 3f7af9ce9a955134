package io.serac.connector.lookup;

import static java.util.Objects.requireNonNull;

import io.serac.aggregate.execution.AggregationStepper;
import io.serac.aggregate.lookup.LookupTable;
import io.serac.aggregate.lookup.LookupTableBuilder;
import io.serac.connector.handle.Lookup;
import io.serac.connector.session.Shortcut;
import io.serac.expression.Expression;
import io.serac.metrics.Counter;
import io.serac.scan.TableScanner;
import io.serac.vector.Vectors;
import io.trino.spi.Page;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gets one look-up's table: from the cache, from another query that is building it, or from the dimension's rows. */
final class LookupBuild implements AggregationStepper {
    // The other query may be paused for good, as behind a memory pool.
    private static final long PATIENCE_SECONDS = 2;

    private final Lookup lookup;
    private final LookupCache cache;
    private final Optional<LookupCache.Key> key;
    private final TableScanner scanner;
    private final Supplier<AggregationStepper> startNested;
    private final Supplier<AggregationStepper> startRows;
    private final Completion completion;

    private boolean waited;
    private boolean claimed;
    private @Nullable AggregationStepper source;
    private @Nullable LookupTableBuilder builder;
    private boolean finished;

    interface Completion {
        /** @param cached whether the cache accounts for the table's memory */
        void complete(LookupTable table, boolean cached);
    }

    /**
     * @param startNested has the dimension's own look-ups built
     * @param startRows emits the dimension's rows, once they are
     */
    LookupBuild(
            Lookup lookup,
            LookupCache cache,
            DimensionAccess access,
            TableScanner scanner,
            Supplier<AggregationStepper> startNested,
            Supplier<AggregationStepper> startRows,
            Completion completion) {
        this.lookup = lookup;
        this.cache = cache;
        this.scanner = scanner;
        this.startNested = startNested;
        this.startRows = startRows;
        this.completion = completion;
        key = Shortcut.AGGREGATE_CACHE.isOn(access.session()) ? LookupCache.keyOf(lookup, access) : Optional.empty();
    }

    @Override
    public CompletableFuture<?> step() {
        if (source == null) {
            return start();
        }
        Page page = source.takePage();
        if (page != null) {
            add(requireNonNull(builder), page);
        } else if (!source.isFinished()) {
            return source.step();
        } else if (builder == null) {
            source.close();
            source = startRows.get();
            List<Type> types =
                    lookup.dimension().columns().stream().map(Expression::type).toList();
            int keyCount = lookup.keys().size();
            builder = new LookupTableBuilder(
                    lookup.kind(),
                    types.subList(0, keyCount),
                    types.subList(keyCount, types.size()),
                    scanner.memory()::reserve);
        } else {
            LookupTable table = builder.build();
            finish(table, key.isPresent() && cache.put(key.get(), table), Counter.LOOKUPS_BUILT);
        }
        return READY;
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    public long reservedBytes() {
        return (source == null ? 0 : source.reservedBytes()) + (builder == null ? 0 : builder.reservedBytes());
    }

    @Override
    public void close() {
        finished = true;
        builder = null;
        if (claimed) {
            claimed = false;
            cache.claims().release(key.orElseThrow());
        }
        if (source != null) {
            source.close();
            source = null;
        }
    }

    private CompletableFuture<?> start() {
        Optional<LookupTable> cached = key.flatMap(cache::get);
        if (cached.isPresent()) {
            finish(cached.get(), true, Counter.LOOKUPS_FROM_CACHE);
            return READY;
        }
        Optional<CompletableFuture<?>> other = key.flatMap(cache.claims()::claim);
        if (other.isPresent() && !waited) {
            waited = true;
            return other.get().copy().completeOnTimeout(null, PATIENCE_SECONDS, TimeUnit.SECONDS);
        }
        claimed = key.isPresent() && other.isEmpty();
        source = startNested.get();
        return READY;
    }

    private void add(LookupTableBuilder table, Page page) {
        List<Expression> columns = lookup.dimension().columns();
        table.add(
                IntStream.range(0, columns.size())
                        .mapToObj(column -> Vectors.fromBlock(
                                page.getBlock(column), columns.get(column).type()))
                        .toList(),
                page.getPositionCount());
    }

    private void finish(LookupTable table, boolean cached, Counter how) {
        scanner.counters().increment(how);
        close();
        completion.complete(table, cached);
    }
}
