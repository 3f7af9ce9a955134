package io.serac.connector.aggregate;

import io.serac.aggregate.execution.AggregationStepper;
import io.serac.metrics.Counter;
import io.serac.scan.TableScanner;
import io.trino.spi.Page;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.metrics.Metrics;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs an aggregation on its driver's thread, in slices short enough for fair scheduling and cancellation. */
public final class AggregatePageSource implements ConnectorPageSource {
    private static final long SLICE_NANOS = Duration.ofMillis(10).toNanos();
    // Once this much more is needed, the driver gets the chance to wait for the memory before it is taken.
    private static final long RESERVATION_STEP = 1 << 20;

    private final AggregationStepper stepper;
    private final TableScanner scanner;
    private CompletableFuture<?> blocked = NOT_BLOCKED;
    private long reservedBytes;

    public AggregatePageSource(AggregationStepper stepper, TableScanner scanner) {
        this.stepper = stepper;
        this.scanner = scanner;
    }

    @Override
    public @Nullable SourcePage getNextSourcePage() {
        long start = System.nanoTime();
        Page page = stepper.takePage();
        while (page == null && blocked.isDone() && !stepper.isFinished()) {
            blocked = stepper.step();
            page = stepper.takePage();
            if (System.nanoTime() - start > SLICE_NANOS || stepper.reservedBytes() > reservedBytes + RESERVATION_STEP) {
                break;
            }
        }
        reservedBytes = stepper.reservedBytes();
        scanner.memory().setReaderBytes(reservedBytes);
        return page == null ? null : SourcePage.create(page);
    }

    @Override
    public CompletableFuture<?> isBlocked() {
        return blocked;
    }

    @Override
    public boolean isFinished() {
        return stepper.isFinished();
    }

    @Override
    public long getCompletedBytes() {
        return scanner.counters().get(Counter.STORAGE_BYTES);
    }

    @Override
    public OptionalLong getCompletedPositions() {
        return OptionalLong.of(scanner.counters().get(Counter.ROWS_READ));
    }

    @Override
    public long getReadTimeNanos() {
        return scanner.counters().get(Counter.STORAGE_NANOS);
    }

    @Override
    public Metrics getMetrics() {
        return scanner.counters().toMetrics();
    }

    @Override
    public void close() {
        stepper.close();
        scanner.stopReadingAhead();
        scanner.memory().setReaderBytes(0);
    }
}
