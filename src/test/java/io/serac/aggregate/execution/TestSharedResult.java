package io.serac.aggregate.execution;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.spi.Page;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TestSharedResult {
    private static final int STEPS = 10;

    private final SharedResult result = new SharedResult();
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
        assertThat(result.page()).containsSame(page);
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
        assertThat(result.page()).isEmpty();
        run(second);
        assertThat(result.page()).containsSame(page);
        assertThat(owners).isEqualTo(2);
    }

    private AggregationStepper join() {
        return result.await(
                () -> {
                    owners++;
                    return new Emitter(page);
                },
                () -> new Emitter(null));
    }

    /** Steps until the stepper finishes or blocks. */
    private static CompletableFuture<?> run(AggregationStepper stepper) {
        CompletableFuture<?> blocked = AggregationStepper.READY;
        for (int step = 0; step < STEPS && blocked.isDone() && !stepper.isFinished(); step++) {
            blocked = stepper.step();
        }
        return blocked;
    }

    /** Takes one step, and then emits its page, if it has one. */
    private static final class Emitter implements AggregationStepper {
        private Page page;
        private boolean stepped;

        Emitter(Page page) {
            this.page = page;
        }

        @Override
        public CompletableFuture<?> step() {
            stepped = true;
            return READY;
        }

        @Override
        public Page takePage() {
            Page ready = stepped ? page : null;
            page = stepped ? null : page;
            return ready;
        }

        @Override
        public boolean isFinished() {
            return stepped && page == null;
        }

        @Override
        public long reservedBytes() {
            return 0;
        }

        @Override
        public void close() {}
    }
}
