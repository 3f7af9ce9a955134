package io.serac.aggregate.execution;

import io.trino.spi.Page;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A split's part in an aggregation, done in steps short enough for its driver to yield between them. */
public interface AggregationStepper extends AutoCloseable {
    CompletableFuture<?> READY = CompletableFuture.completedFuture(null);

    /** Does a little work, and returns what to wait for before the next step. */
    CompletableFuture<?> step();

    /** Removes and returns rows that are ready. A stepper that only helps others has none. */
    default @Nullable Page takePage() {
        return null;
    }

    boolean isFinished();

    /** The bytes held, and those that its tables of groups take if they grow in the next step. */
    long reservedBytes();

    @Override
    void close();
}
