package io.serac.tool.bench;

import java.util.OptionalDouble;

/** Serac's timings for one query in one mode, beside its peers'. A ratio above 1 favours Serac. */
record Comparison(Timings serac, Timings bundled, Timings duckDb) {
    OptionalDouble speedup() {
        return compares(bundled)
                ? OptionalDouble.of(bundled.medianWall() / serac.medianWall())
                : OptionalDouble.empty();
    }

    OptionalDouble cpuRatio() {
        return compares(bundled) ? OptionalDouble.of(bundled.medianCpu() / serac.medianCpu()) : OptionalDouble.empty();
    }

    OptionalDouble duckDbSpeedup() {
        return compares(duckDb) ? OptionalDouble.of(duckDb.medianWall() / serac.medianWall()) : OptionalDouble.empty();
    }

    /** A wrong answer has no speed. */
    private boolean compares(Timings peer) {
        return serac.isMeasured() && serac.wrongAnswer().isEmpty() && peer.isMeasured();
    }
}
