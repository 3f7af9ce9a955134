package io.serac.tool.support;

import java.nio.file.Path;

/** Where the tools find the project's files and keep their own. */
public final class Checkout {
    private Checkout() {}

    public static Path root() {
        return Path.of(System.getProperty("serac.home", "")).toAbsolutePath().normalize();
    }

    public static Path etc() {
        return root().resolve("etc");
    }

    public static Path plugin() {
        return root().resolve("plugin/serac");
    }

    /** Where a build leaves the planner extension that goes with its plugin folder. */
    public static Path plannerBeside(Path plugin) {
        return plugin.toAbsolutePath().normalize().resolveSibling("serac-planner.jar");
    }

    /** Holds the local server's files and tables. */
    public static Path stateDirectory() {
        return directory("SERAC_STATE_DIR", root().resolve("var"));
    }

    /** Holds the benchmark's tables, which take minutes to make. */
    public static Path benchmarkDirectory() {
        return directory("SERAC_BENCH_DIR", stateDirectory().resolve("bench"));
    }

    /** Holds the programs that {@code bin/serac test --services} installs. */
    public static Path servicesDirectory() {
        return Path.of(System.getProperty(
                "serac.services", root().resolve("var/services").toString()));
    }

    private static Path directory(String variable, Path fallback) {
        String value = System.getenv(variable);
        return value == null || value.isEmpty()
                ? fallback
                : Path.of(value).toAbsolutePath().normalize();
    }
}
