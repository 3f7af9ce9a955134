package io.serac.aggregate.execution;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Lends its thread to an owner on the same node, and emits nothing. Whether it runs changes speed, never the answer. */
public final class AggregationHelper implements AggregationStepper {
    // The scheduler may have put the owner on another node, or in a later task.
    private static final long OWNER_WAIT_MILLIS = 250;

    private final SplitSummarizers summarizers;
    private final CompletableFuture<Optional<UnitQueue>> found;

    private @Nullable UnitProcessor processor;
    private boolean finished;

    public AggregationHelper(String queueId, SplitSummarizers summarizers, QueueRegistry queues) {
        this.summarizers = summarizers;
        found = queues.find(queueId).copy().completeOnTimeout(Optional.empty(), OWNER_WAIT_MILLIS, MILLISECONDS);
    }

    @Override
    public CompletableFuture<?> step() {
        if (!found.isDone()) {
            return found.copy();
        }
        UnitQueue queue = found.join().orElse(null);
        if (queue == null) {
            finished = true;
            return READY;
        }
        if (processor == null) {
            processor = new UnitProcessor(queue, summarizers);
        }
        CompletableFuture<?> change = queue.nextChange();
        if (processor.step()) {
            return READY;
        }
        finished = !queue.hasUnclaimed();
        return finished ? READY : change.copy();
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    public long reservedBytes() {
        return processor == null ? 0 : processor.reservedBytes();
    }

    @Override
    public void close() {
        finished = true;
        if (processor != null) {
            processor.close();
        }
    }
}
