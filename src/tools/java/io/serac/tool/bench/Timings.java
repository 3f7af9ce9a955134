package io.serac.tool.bench;

import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What one engine's runs of one query came to. Times are in milliseconds. */
final class Timings {
    private final List<Double> wall = new ArrayList<>();
    private final List<Double> cpu = new ArrayList<>();
    private Optional<String> failure = Optional.empty();
    private Optional<String> wrongAnswer = Optional.empty();

    void add(Execution run) {
        wall.add(run.wallMillis());
        cpu.add(run.cpuMillis());
    }

    void fail(String message) {
        failure = Optional.of(message.lines().findFirst().orElse(message));
    }

    void reject(String difference) {
        wrongAnswer = Optional.of(difference);
    }

    Optional<String> failure() {
        return failure;
    }

    Optional<String> wrongAnswer() {
        return wrongAnswer;
    }

    boolean isMeasured() {
        return failure.isEmpty() && !wall.isEmpty();
    }

    int runs() {
        return wall.size();
    }

    double medianWall() {
        return Quantiles.median().compute(wall);
    }

    double medianCpu() {
        return Quantiles.median().compute(cpu);
    }
}
