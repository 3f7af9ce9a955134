package io.serac.tool.bench;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The settings under which Serac is measured. */
enum Mode {
    WARM(Map.of()),
    UNCACHED(Map.of("data_cache_enabled", "false", "aggregate_cache_enabled", "false")),
    /** Every cache is flushed before each run, and the bundled connector has its own off. */
    COLD(Map.of()),
    /** As {@link #WARM}, with a cache far smaller than the tables. It stands in for a large table. */
    TIGHT(Map.of()),
    ASYNC(kernels("async")),
    SYNC(kernels("sync")),
    OFF(kernels("off"));

    static final List<Mode> DEFAULTS = List.of(WARM, UNCACHED, COLD);
    static final List<Mode> KERNEL_MODES = List.of(ASYNC, SYNC, OFF);

    private final Map<String, String> session;

    Mode(Map<String, String> session) {
        this.session = session;
    }

    private static Map<String, String> kernels(String compilation) {
        return Map.of("aggregate_cache_enabled", "false", "kernel_compilation", compilation);
    }

    Map<String, String> session() {
        return session;
    }

    /** Catalog properties, which take a restart to change. */
    Map<String, String> catalog() {
        return this == TIGHT ? Map.of("serac.cache.max-size", "128MB") : Map.of();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
