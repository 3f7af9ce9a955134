package io.serac.connector.session;

import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import java.util.function.Predicate;

/** The boolean session properties that each turn one shortcut off. None changes an answer. */
public enum Shortcut {
    FILTER_PUSHDOWN("filter_pushdown_enabled", "Enforce filters in the reader", _ -> true),
    PROJECTION_PUSHDOWN(
            "projection_pushdown_enabled",
            "Read nested fields alone, and compute columns in the reader",
            SeracConfig::isProjectionPushdownEnabled),
    AGGREGATION_PUSHDOWN("aggregation_pushdown_enabled", "Compute aggregates in the connector", _ -> true),
    PLANNER_EXTENSION("planner_extension_enabled", "Let the planner extension, if installed, rewrite plans", _ -> true),
    JOIN_PUSHDOWN("join_pushdown_enabled", "Join small tables inside the scan, by looking their rows up", _ -> true),
    TOP_N_PUSHDOWN("top_n_pushdown_enabled", "Skip files and rows that cannot be among the first N", _ -> true),
    LIMIT_PUSHDOWN("limit_pushdown_enabled", "Stop planning and reading once LIMIT has enough rows", _ -> true),
    FILE_PRUNING("file_pruning_enabled", "Exclude files and prove filters by partition values and bounds", _ -> true),
    ROW_GROUP_PRUNING("row_group_pruning_enabled", "Skip row groups by their statistics and dictionaries", _ -> true),
    PAGE_INDEX("parquet_use_column_index", "Skip pages by the Parquet page index", SeracConfig::isUseColumnIndex),
    BLOOM_FILTER("parquet_use_bloom_filter", "Skip row groups by Parquet Bloom filters", SeracConfig::isUseBloomFilter),
    LEARNED_INDEX(
            "learned_index_enabled", "Skip pages by bounds and membership filters built while reading", _ -> true),
    CONDITION_CACHE("condition_cache_enabled", "Remember which rows matched a conjunct of a filter", _ -> true),
    READ_AHEAD("read_ahead_enabled", "Fetch from the next remote files while one is decoded", _ -> true),
    RUNTIME_FILTER("runtime_filter_enabled", "Skip files and rows by the keys on a join's other side", _ -> true),
    BUCKET_EXECUTION(
            "bucket_execution_enabled",
            "Join and group bucketed tables without a shuffle",
            SeracConfig::isBucketExecutionEnabled),
    STATISTICS("statistics_enabled", "Give the optimizer table statistics", SeracConfig::isStatisticsEnabled),
    TRUST_MANIFEST_STATISTICS(
            "trust_manifest_statistics",
            "Believe the column bounds and counts in manifests",
            SeracConfig::isTrustManifestStatistics),
    DATA_CACHE("data_cache_enabled", "Keep decompressed column data between queries", SeracConfig::isDataCacheEnabled),
    SUMMARY_SHARING(
            "summary_sharing_enabled", "Answer from finer summaries, and keep changing filters as keys", _ -> true),
    AGGREGATE_CACHE(
            "aggregate_cache_enabled",
            "Keep each file's partial aggregates between queries",
            SeracConfig::isAggregateCacheEnabled);

    private final String propertyName;
    private final String description;
    private final Predicate<SeracConfig> onByDefault;

    Shortcut(String propertyName, String description, Predicate<SeracConfig> onByDefault) {
        this.propertyName = propertyName;
        this.description = description;
        this.onByDefault = onByDefault;
    }

    public String propertyName() {
        return propertyName;
    }

    public boolean isOn(ConnectorSession session) {
        return session.getProperty(propertyName, Boolean.class);
    }

    PropertyMetadata<Boolean> property(SeracConfig config) {
        return PropertyMetadata.booleanProperty(propertyName, description, onByDefault.test(config), false);
    }
}
