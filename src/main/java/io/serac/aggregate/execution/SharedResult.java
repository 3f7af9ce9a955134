package io.serac.aggregate.execution;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A value that several splits wait for. The first to ask makes it, and the others help. If that split is closed before the
 * end, one of them starts over.
 */
public final class SharedResult<T> {
    // Empty if its owner gave up.
    @GuardedBy("this")
    private CompletableFuture<Optional<T>> attempt = CompletableFuture.completedFuture(Optional.empty());

    private record Part<T>(AggregationStepper stepper, boolean owns, CompletableFuture<Optional<T>> attempt) {}

    /**
     * A split's share of the work. It emits nothing, and finishes when the value is there.
     *
     * @param owner starts making the value, and is given whom to hand it to
     */
    public AggregationStepper await(
            Function<Consumer<T>, AggregationStepper> owner, Supplier<AggregationStepper> helper) {
        return new Waiter(owner, helper);
    }

    public synchronized Optional<T> value() {
        return attempt.getNow(Optional.empty());
    }

    private synchronized Part<T> join(
            Function<Consumer<T>, AggregationStepper> owner, Supplier<AggregationStepper> helper) {
        if (!attempt.isDone() || value().isPresent()) {
            return new Part<>(helper.get(), false, attempt);
        }
        CompletableFuture<Optional<T>> next = new CompletableFuture<>();
        Part<T> part = new Part<>(owner.apply(value -> next.complete(Optional.of(value))), true, next);
        attempt = next;
        return part;
    }

    private final class Waiter implements AggregationStepper {
        private final Function<Consumer<T>, AggregationStepper> owner;
        private final Supplier<AggregationStepper> helper;
        private @Nullable Part<T> part;
        private boolean finished;

        Waiter(Function<Consumer<T>, AggregationStepper> owner, Supplier<AggregationStepper> helper) {
            this.owner = owner;
            this.helper = helper;
        }

        @Override
        public CompletableFuture<?> step() {
            if (part == null) {
                finished = value().isPresent();
                part = finished ? null : join(owner, helper);
                return READY;
            }
            if (part.attempt().isDone()) {
                leave();
                return READY;
            }
            if (part.stepper().isFinished()) {
                return part.attempt().copy();
            }
            CompletableFuture<?> blocked = part.stepper().step();
            // A helper may wait for work that never comes, if the owner finds the value in a cache.
            return blocked.isDone() ? blocked : CompletableFuture.anyOf(blocked, part.attempt());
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
            Part<T> left = part;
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
