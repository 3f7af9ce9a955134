package io.serac.aggregate.execution;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.collect.Streams;
import io.serac.aggregate.planning.PlannedUnits;
import io.serac.aggregate.planning.SummaryPlan;
import io.serac.aggregate.summarizer.UnitReading;
import io.serac.aggregate.summary.AggregationLayout;
import io.serac.aggregate.summary.GroupPages;
import io.serac.aggregate.summary.Summary;
import io.serac.metrics.Counter;
import io.trino.spi.Page;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The owner of an aggregation, which merges every unit's summary and alone emits the groups. It does whatever no helper
 * does, and depends on none.
 */
public final class FinalAggregation implements AggregationStepper {
    // Whoever holds the next unit may be paused for good, behind a full output buffer or a memory pool.
    private static final long PATIENCE_NANOS = Duration.ofSeconds(2).toNanos();

    private final Request request;
    private final SplitSummarizers summarizers;
    private final QueueRegistry queues;
    private final MultiPassMerger merger;
    private final AggregationUnits units;
    private final GroupPages ready;

    private UnitQueue queue;
    private UnitProcessor processor;
    private @Nullable OversizedUnit oversized;
    private long lastProgress = System.nanoTime();
    private boolean merging = true;

    /**
     * @param plans one for each part of the layout
     * @param columns what to emit, as indexes among the keys followed by the calls
     * @param memoryBudget for the merged groups, in bytes
     * @param groupLimit how many groups are enough
     */
    public record Request(
            String queueId,
            AggregationLayout layout,
            List<SummaryPlan> plans,
            List<Integer> columns,
            long memoryBudget,
            long groupLimit) {}

    private record OversizedUnit(int part, UnitReading reading) {}

    public FinalAggregation(Request request, SplitSummarizers summarizers, QueueRegistry queues) {
        this.request = request;
        this.summarizers = summarizers;
        this.queues = queues;
        ready = new GroupPages(request.layout(), request.columns());
        merger = new MultiPassMerger(
                request.layout(), request.memoryBudget(), summarizers.scanner().memory()::reserve);
        units = new AggregationUnits(
                Streams.zip(request.layout().parts().stream(), request.plans().stream(), PlannedUnits::new)
                        .toList());
        queue = new UnitQueue(units);
        processor = new UnitProcessor(queue, summarizers);
        mergeKnownGroups();
        queues.open(request.queueId(), queue);
    }

    @Override
    public CompletableFuture<?> step() {
        boolean enough = merger.groupCount() >= request.groupLimit();
        if (!enough && (merger.step() || readOversized())) {
            lastProgress = System.nanoTime();
            return READY;
        }
        if (enough || queue.isMerged()) {
            endPass(enough);
            return READY;
        }
        CompletableFuture<?> change = queue.nextChange();
        long now = System.nanoTime();
        if (takeNextUnit() || processor.step()) {
            lastProgress = now;
            return READY;
        }
        long patienceLeft = lastProgress + PATIENCE_NANOS - now;
        if (patienceLeft <= 0) {
            processor.takeOver(queue.nextToMerge());
            return READY;
        }
        return change.copy().completeOnTimeout(null, patienceLeft, NANOSECONDS);
    }

    @Override
    public @Nullable Page takePage() {
        return ready.take();
    }

    @Override
    public boolean isFinished() {
        return !merging && ready.isEmpty();
    }

    @Override
    public long reservedBytes() {
        return units.retainedBytes()
                + merger.reservedBytes()
                + queue.waitingBytes()
                + processor.reservedBytes()
                + (oversized == null ? 0 : oversized.reading().reservedBytes())
                + ready.retainedBytes();
    }

    @Override
    public void close() {
        merging = false;
        ready.clear();
        closeQueue();
    }

    private boolean takeNextUnit() {
        UnitQueue.Next next = queue.poll();
        if (next == null) {
            return false;
        }
        AggregationUnits.Unit unit = units.get(next.number());
        Summary summary = next.summary();
        if (summary != null) {
            merger.add(unit.part(), summary);
        } else {
            // The unit in hand would wait, with its memory, until this one is read.
            processor.close();
            oversized = new OversizedUnit(
                    unit.part(), summarizers.byPart().get(unit.part()).read(unit.scanUnit()));
        }
        return true;
    }

    private boolean readOversized() {
        OversizedUnit unit = oversized;
        if (unit == null) {
            return false;
        }
        Summary piece = unit.reading().step();
        if (piece != null) {
            merger.add(unit.part(), piece);
        }
        if (unit.reading().isFinished()) {
            oversized = null;
        }
        return true;
    }

    private void endPass(boolean enough) {
        closeQueue();
        ready.add(merger.endPass());
        merging = !enough && merger.startNextPass();
        if (merging) {
            summarizers.scanner().counters().increment(Counter.AGGREGATE_EXTRA_PASSES);
            queue = new UnitQueue(units);
            processor = new UnitProcessor(queue, summarizers);
            mergeKnownGroups();
        }
    }

    private void mergeKnownGroups() {
        for (int part = 0; part < units.parts().size(); part++) {
            merger.add(part, units.parts().get(part).knownGroups());
        }
    }

    private void closeQueue() {
        queues.close(request.queueId());
        queue.close();
        processor.close();
        if (oversized != null) {
            oversized.reading().close();
            oversized = null;
        }
    }
}
