package io.serac.connector.lookup;

import io.serac.aggregate.execution.AggregationStepper;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Works on the first of several steppers that is not waiting, so that a task's splits spread over them. Emits nothing. */
record AllOf(List<AggregationStepper> steppers, List<CompletableFuture<?>> waits) implements AggregationStepper {
    AllOf(List<AggregationStepper> steppers) {
        this(steppers, new ArrayList<>(Collections.nCopies(steppers.size(), READY)));
    }

    @Override
    public CompletableFuture<?> step() {
        List<CompletableFuture<?>> waiting = new ArrayList<>();
        for (int index = 0; index < steppers.size(); index++) {
            if (steppers.get(index).isFinished()) {
                continue;
            }
            if (waits.get(index).isDone()) {
                waits.set(index, steppers.get(index).step());
                return READY;
            }
            waiting.add(waits.get(index));
        }
        return waiting.isEmpty() ? READY : CompletableFuture.anyOf(waiting.toArray(CompletableFuture<?>[]::new));
    }

    @Override
    public boolean isFinished() {
        return steppers.stream().allMatch(AggregationStepper::isFinished);
    }

    @Override
    public long reservedBytes() {
        return steppers.stream().mapToLong(AggregationStepper::reservedBytes).sum();
    }

    @Override
    public void close() {
        steppers.forEach(AggregationStepper::close);
    }
}
