package io.serac.tool.support;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;

/** Names a long step on standard error, and adds a dot every few seconds until it is closed. */
public final class Progress implements AutoCloseable {
    private static final Duration TICK = Duration.ofSeconds(3);

    private final long start = System.nanoTime();
    private final Thread ticker;

    public Progress(String step) {
        System.err.print(step + " ...");
        ticker = Thread.ofPlatform().daemon().start(Progress::tick);
    }

    private static void tick() {
        try {
            while (true) {
                Thread.sleep(TICK);
                System.err.print('.');
            }
        } catch (InterruptedException _) {
            // The step is over.
        }
    }

    @Override
    public void close() {
        ticker.interrupt();
        System.err.println(" " + NANOSECONDS.toSeconds(System.nanoTime() - start) + " s");
    }
}
