package io.serac.tool.bench;

import io.serac.tool.support.SqlClient;

/** An engine, with its settings, and its results so far for one query. */
record Contender(Kind kind, SqlClient client, Timings timings) {
    enum Kind {
        BUNDLED,
        SERAC,
        SERAC_FLUSHED,
        DUCKDB;

        boolean isPeer() {
            return this == BUNDLED || this == DUCKDB;
        }
    }
}
