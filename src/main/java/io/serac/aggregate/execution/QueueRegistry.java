package io.serac.aggregate.execution;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Where helpers find their owner's queue on a node, whichever of them starts first. A lost entry only costs their help. */
public final class QueueRegistry {
    private final Cache<String, CompletableFuture<Optional<UnitQueue>>> queues = Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofMinutes(10))
            .maximumSize(4096)
            .executor(Runnable::run)
            .build();

    /** Completes when the owner starts; empty if it has finished. */
    CompletableFuture<Optional<UnitQueue>> find(String queueId) {
        return queues.get(queueId, _ -> new CompletableFuture<>());
    }

    void open(String queueId, UnitQueue queue) {
        replace(queueId, Optional.of(queue));
    }

    /** Tells helpers that start late that there is nothing to do. */
    void close(String queueId) {
        replace(queueId, Optional.empty());
    }

    private void replace(String queueId, Optional<UnitQueue> queue) {
        CompletableFuture<Optional<UnitQueue>> awaited =
                queues.asMap().put(queueId, CompletableFuture.completedFuture(queue));
        if (awaited != null) {
            awaited.complete(queue);
        }
    }
}
