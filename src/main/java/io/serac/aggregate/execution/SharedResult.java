package io.serac.aggregate.execution;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.trino.spi.Page;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one page of an aggregation that several splits wait for. The first to ask owns the aggregation and the others
 * help it. If that split is closed before the end, one of them starts over.
 */
public final class SharedResult {
    // Empty if its owner gave up.
    @GuardedBy("this")
    private CompletableFuture<Optional<Page>> attempt = CompletableFuture.completedFuture(Optional.empty());

    private record Part(AggregationStepper stepper, boolean owns, CompletableFuture<Optional<Page>> attempt) {}

    /** A split's share of the work. It emits nothing, and finishes when the page is there. */
    public AggregationStepper await(Supplier<AggregationStepper> owner, Supplier<AggregationStepper> helper) {
        return new Waiter(owner, helper);
    }

    public synchronized Optional<Page> page() {
        return attempt.getNow(Optional.empty());
    }

    private synchronized Part join(Supplier<AggregationStepper> owner, Supplier<AggregationStepper> helper) {
        if (!attempt.isDone() || page().isPresent()) {
            return new Part(helper.get(), false, attempt);
        }
        Part part = new Part(owner.get(), true, new CompletableFuture<>());
        attempt = part.attempt();
        return part;
    }

    private final class Waiter implements AggregationStepper {
        private final Supplier<AggregationStepper> owner;
        private final Supplier<AggregationStepper> helper;
        private @Nullable Part part;
        private boolean finished;

        Waiter(Supplier<AggregationStepper> owner, Supplier<AggregationStepper> helper) {
            this.owner = owner;
            this.helper = helper;
        }

        @Override
        public CompletableFuture<?> step() {
            if (part == null) {
                finished = page().isPresent();
                part = finished ? null : join(owner, helper);
                return READY;
            }
            if (part.attempt().isDone()) {
                leave();
                return READY;
            }
            Page page = part.stepper().takePage();
            if (page != null) {
                part.attempt().complete(Optional.of(page));
                return READY;
            }
            return part.stepper().isFinished()
                    ? part.attempt().copy()
                    : part.stepper().step();
        }

        @Override
        public @Nullable Page takePage() {
            return null;
        }

        @Override
        public boolean isFinished() {
            return finished;
        }

        @Override
        public long reservedBytes() {
            return part == null ? 0 : part.stepper().reservedBytes();
        }

        @Override
        public void close() {
            finished = true;
            leave();
        }

        private void leave() {
            Part left = part;
            part = null;
            if (left == null) {
                return;
            }
            try {
                left.stepper().close();
            } finally {
                if (left.owns()) {
                    left.attempt().complete(Optional.empty());
                }
            }
        }
    }
}
