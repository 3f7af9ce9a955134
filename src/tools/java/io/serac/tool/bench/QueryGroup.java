package io.serac.tool.bench;

import java.util.List;
import java.util.Locale;

/** A set of queries that gets one geometric mean. */
enum QueryGroup {
    FLOOR,
    METADATA,
    PLANNING,
    SCAN,
    DELETES,
    DASHBOARD,
    BI,
    CONDITIONAL,
    STAR,
    EXPLORE,
    LARGE,
    TPCH,
    FUNCTIONS,
    KERNELS,
    REFRESH,
    WRITE,
    LOAD,
    SOAK,
    MEMORY,
    SCALE,
    TPCDS;

    static final List<QueryGroup> DEFAULTS =
            List.of(FLOOR, METADATA, PLANNING, SCAN, DELETES, DASHBOARD, BI, CONDITIONAL, STAR, EXPLORE, LARGE, TPCH);

    /** DuckDB is given bare Parquet files, so it is a fair peer only where the work is in reading them. */
    boolean comparesWithDuckDb() {
        return this == SCAN || this == DASHBOARD || this == TPCH || this == KERNELS;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
