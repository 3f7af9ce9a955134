package io.serac.tool.bench;

import java.util.Locale;

/** An engine that Serac is compared with. */
enum Peer {
    ICEBERG,
    DUCKDB;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
