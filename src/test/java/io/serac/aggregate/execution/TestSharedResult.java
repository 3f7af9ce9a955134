package io.serac.aggregate.execution;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.spi.Page;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TestSharedResult {
    private static final int STEPS = 10;

    private final SharedResult<Page> result = new SharedResult<>();
    private final Page page = new Page(3);
    private int owners;

    @Test
    void testOneOwnerServesAll() {
        AggregationStepper first = join();
        AggregationStepper second = join();
        assertThat(first.step()).isDone();
        CompletableFuture<?> blocked = run(second);
        assertThat(blocked).isNotDone();

        run(first);
        assertThat(blocked).isDone();
        run(second);
        AggregationStepper late = join();
        run(late);
        assertThat(first.isFinished() && second.isFinished() && late.isFinished())
                .isTrue();
        assertThat(result.value()).containsSame(page);
        assertThat(owners).isEqualTo(1);
    }

    @Test
    void testWaiterTakesOverFromAClosedOwner() {
        AggregationStepper first = join();
        AggregationStepper second = join();
        assertThat(first.step()).isDone();
        CompletableFuture<?> blocked = run(second);

        first.close();
        assertThat(blocked).isDone();
        assertThat(result.value()).isEmpty();
        run(second);
        assertThat(result.value()).containsSame(page);
        assertThat(owners).isEqualTo(2);
    }

    private AggregationStepper join() {
        return result.await(
                done -> {
                    owners++;
                    return new OneStep(() -> done.accept(page));
                },
                () -> new OneStep(() -> {}));
    }

    /** Steps until the stepper finishes or blocks. */
    private static CompletableFuture<?> run(AggregationStepper stepper) {
        CompletableFuture<?> blocked = AggregationStepper.READY;
        for (int step = 0; step < STEPS && blocked.isDone() && !stepper.isFinished(); step++) {
            blocked = stepper.step();
        }
        return blocked;
    }

    private static final class OneStep implements AggregationStepper {
        private final Runnable action;
        private boolean stepped;

        OneStep(Runnable action) {
            this.action = action;
        }

        @Override
        public CompletableFuture<?> step() {
            stepped = true;
            action.run();
            return READY;
        }

        @Override
        public Page takePage() {
            return null;
        }

        @Override
        public boolean isFinished() {
            return stepped;
        }

        @Override
        public long reservedBytes() {
            return 0;
        }

        @Override
        public void close() {}
    }
}
