package io.serac.tool.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** What a run of the benchmark measures, and how. */
record BenchmarkOptions(
        List<QueryGroup> groups,
        List<Mode> modes,
        Predicate<String> queryFilter,
        List<Peer> peers,
        Repeats repeats,
        Map<String, String> session,
        boolean explain,
        List<String> statements,
        Server server) {

    /** How often a query runs, and for how long the load is kept up. */
    record Repeats(int serverWarmups, int warmups, int runs, Optional<Duration> loadDuration) {}

    /** @param planner the planner extension's jar, for the coordinator */
    record Server(
            Path plugin,
            Optional<Path> planner,
            int workers,
            String heap,
            Duration latency,
            Map<String, String> catalog,
            Optional<Path> recording) {}

    /** The chosen modes that apply to the group, or else its usual ones. */
    List<Mode> modes(QueryGroup group) {
        List<Mode> chosen = modes.stream()
                .filter(mode -> Mode.KERNEL_MODES.contains(mode) == (group == QueryGroup.KERNELS))
                .sorted()
                .toList();
        if (!chosen.isEmpty()) {
            return chosen;
        }
        if (group == QueryGroup.KERNELS) {
            return Mode.KERNEL_MODES;
        }
        return QueryGroup.DEFAULTS.contains(group) ? Mode.DEFAULTS : List.of(Mode.WARM);
    }

    /** The mode in which the statements of {@code --execute} run. */
    Mode statementMode() {
        return modes.isEmpty() ? Mode.WARM : modes.getFirst();
    }
}
