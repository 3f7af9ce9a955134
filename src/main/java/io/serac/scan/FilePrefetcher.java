package io.serac.scan;

import static java.util.Objects.requireNonNull;

import io.airlift.concurrent.MoreFutures;
import io.airlift.log.Logger;
import io.serac.format.FormatReaders;
import io.serac.format.ReadRequest;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.serac.plan.ScanUnit;
import io.serac.storage.StoredFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.iceberg.FileFormat;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the footers and first ranges of a split's next remote units while one is decoded. Each unit's reading is
 * rehearsed on a virtual thread, so only what pruning leaves, and the cache lacks, is fetched. For one thread at a time.
 */
final class FilePrefetcher {
    static final int MAX_UNITS = 4;
    static final long MAX_BYTES = 24 << 20;

    /** A footer and its indexes, and the reader's largest request. */
    private static final long MAX_UNIT_BYTES = 12 << 20;

    /** The request for a footer also takes the bytes before it, which are then fetched twice. */
    private static final long OVERLAP_BYTES = 256 << 10;

    private static final Logger log = Logger.get(FilePrefetcher.class);

    private final FormatReaders formats;
    private final Counters counters;
    private final ScanMemory memory;
    private final Map<UnitId, Rehearsal> rehearsals = new HashMap<>();
    private @Nullable PrefetchedFile inUse;

    private record UnitId(String path, long start) {
        UnitId(ScanUnit unit) {
            this(unit.file().path(), unit.start());
        }
    }

    /** @param counters the rehearsal's own, since the real reader counts the same row groups and pages */
    private record Rehearsal(PrefetchedFile file, Counters counters, CompletableFuture<?> done) {}

    FilePrefetcher(FormatReaders formats, Counters counters, ScanMemory memory) {
        this.formats = formats;
        this.counters = counters;
        this.memory = memory;
    }

    /**
     * Starts on as many of these units as fit, and drops what was fetched for any other.
     *
     * @param request gives a request with counters of its own, which refers to nothing that this thread goes on changing
     */
    void prefetch(
            List<ScanUnit> upcoming,
            Function<ScanUnit, StoredFile> open,
            BiFunction<ScanUnit, StoredFile, ReadRequest> request) {
        keepOnly(upcoming);
        for (ScanUnit unit : upcoming) {
            if (rehearsals.containsKey(new UnitId(unit))) {
                continue;
            }
            long maxBytes = Math.clamp(unit.file().size() + OVERLAP_BYTES, 0, MAX_UNIT_BYTES);
            if (rehearsals.size() == MAX_UNITS || waitingBytes() + maxBytes > MAX_BYTES) {
                return;
            }
            memory.setPrefetchBytes(retainedBytes() + maxBytes);
            PrefetchedFile file = new PrefetchedFile(open.apply(unit), maxBytes);
            rehearsals.put(new UnitId(unit), rehearse(unit.file().format(), file, request.apply(unit, file)));
        }
    }

    private Rehearsal rehearse(FileFormat format, PrefetchedFile file, ReadRequest request) {
        Runnable task = () -> {
            try {
                formats.prefetch(format, request);
            } catch (RuntimeException e) {
                log.debug(e, "Stopped reading ahead in %s", file.location());
            } finally {
                file.endRehearsal();
            }
        };
        return new Rehearsal(file, request.counters(), CompletableFuture.runAsync(task, Thread::startVirtualThread));
    }

    /** The unit's file, if it was prefetched. Waits for its footer and indexes, as its reader would. */
    @Nullable
    StoredFile take(ScanUnit unit) {
        Rehearsal rehearsal = rehearsals.get(new UnitId(unit));
        if (rehearsal == null) {
            return null;
        }
        MoreFutures.getFutureValue(rehearsal.done());
        rehearsals.remove(new UnitId(unit));
        counters.add(Counter.FOOTERS_READ, rehearsal.counters().get(Counter.FOOTERS_READ));
        counters.add(Counter.FILES_READ_AHEAD, rehearsal.file().hasFetched() && unit.start() == 0 ? 1 : 0);
        inUse = rehearsal.file();
        return inUse;
    }

    boolean holds(ScanUnit unit) {
        return rehearsals.containsKey(new UnitId(unit));
    }

    void close() {
        inUse = null;
        keepOnly(List.of());
    }

    private void keepOnly(List<ScanUnit> units) {
        List<UnitId> wanted = units.stream().map(UnitId::new).toList();
        for (UnitId id : List.copyOf(rehearsals.keySet())) {
            if (!wanted.contains(id)) {
                requireNonNull(rehearsals.remove(id)).file().discard();
            }
        }
        memory.setPrefetchBytes(retainedBytes());
    }

    private long waitingBytes() {
        return rehearsals.values().stream()
                .mapToLong(rehearsal -> rehearsal.file().retainedBytes())
                .sum();
    }

    private long retainedBytes() {
        return waitingBytes() + (inUse == null ? 0 : inUse.retainedBytes());
    }
}
