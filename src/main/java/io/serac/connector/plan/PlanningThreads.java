package io.serac.connector.plan;

import static io.airlift.concurrent.Threads.daemonThreadsNamed;

import io.airlift.concurrent.BoundedExecutor;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The threads of one catalog's planning. Split sources wait for manifest readers, so only the readers are limited. */
public final class PlanningThreads implements AutoCloseable {
    // Readers mostly wait for storage
    private static final int MANIFEST_READERS =
            Math.max(16, 2 * Runtime.getRuntime().availableProcessors());

    private final ExecutorService pool = Executors.newCachedThreadPool(daemonThreadsNamed("serac-planning-%s"));
    private final Executor manifestReaders = new BoundedExecutor(pool, MANIFEST_READERS);

    public Executor splitSources() {
        return pool;
    }

    Executor manifestReaders() {
        return manifestReaders;
    }

    @Override
    public void close() {
        pool.shutdownNow();
    }
}
