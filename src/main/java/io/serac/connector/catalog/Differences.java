package io.serac.connector.catalog;

import static io.serac.connector.catalog.Difference.noted;
import static io.serac.connector.catalog.Difference.refused;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The settings of the bundled connector that Serac does not follow; it honours all others. Session properties have
 * underscores and no dot. A name that ends with {@code *} stands for all that begin so.
 */
final class Differences {
    static final Map<Difference, List<String>> ALL = ImmutableMap.<Difference, List<String>>builder()
            .put(
                    noted("Serac has one cache for each node, sized by serac.cache.max-size"),
                    List.of("iceberg.metadata-cache.enabled", "iceberg.parquet-footer-cache.*", "fs.memory-cache.*"))
            .put(
                    noted("Serac asks the metastore for a table's pointer on every query"),
                    List.of(
                            "hive.metastore-cache-ttl",
                            "hive.metastore-cache-maximum-size",
                            "hive.metastore-cache.*",
                            "hive.metastore-stats-cache-ttl",
                            "hive.metastore-refresh-*",
                            "hive.user-metastore-cache-*"))
            .put(
                    noted("Serac uses the stated size of a file, and the real one when that proves wrong"),
                    List.of("iceberg.use-file-size-from-metadata", "use_file_size_from_metadata"))
            .put(
                    noted("Serac sizes these threads itself"),
                    List.of("iceberg.split-manager-threads", "iceberg.planning-threads", "iceberg.file-delete-threads"))
            .put(
                    noted("Serac turns equality deletes into cached bitmaps"),
                    List.of("iceberg.equality-deletes-blocks-hash-enabled"))
            .put(
                    noted("Serac's readers size their own batches and requests"),
                    List.of(
                            "parquet.max-read-block-*",
                            "parquet.max-merge-distance",
                            "parquet.max-buffer-size",
                            "parquet.small-file-threshold",
                            "parquet.footer-read-size",
                            "parquet.experimental.vectorized-decoding.enabled",
                            "hive.orc.bloom-filters.enabled",
                            "hive.orc.max-*",
                            "hive.orc.tiny-stripe-threshold",
                            "hive.orc.stream-buffer-size",
                            "hive.orc.lazy-read-small-ranges",
                            "hive.orc.nested-lazy",
                            "parquet_max_read_block_*",
                            "parquet_small_file_threshold",
                            "parquet_vectorized_decoding_enabled",
                            "orc_bloom_filters_enabled",
                            "orc_max_*",
                            "orc_stream_buffer_size",
                            "orc_tiny_stripe_threshold",
                            "orc_lazy_read_small_ranges",
                            "orc_nested_lazy_enabled"))
            .put(
                    noted("Serac writes Parquet only"),
                    List.of(
                            "hive.orc.writer.*",
                            "hive.orc.default-bloom-filter-fpp",
                            "orc_writer_*",
                            "orc_string_statistics_limit"))
            .put(
                    noted("Serac's writers batch and sort within serac.writer.max-memory"),
                    List.of(
                            "parquet.writer.batch-size",
                            "iceberg.writer-sort-buffer-size",
                            "iceberg.max-open-sort-files",
                            "iceberg.sorted-writing.local-staging-path",
                            "parquet_writer_batch_size"))
            .put(
                    noted("Serac hides the storage of each materialized view that it creates, in the view's schema"),
                    List.of(
                            "iceberg.materialized-views.hide-storage-table",
                            "iceberg.materialized-views.storage-schema"))
            .put(
                    noted(
                            "Serac deletes a dropped table's own files, and a dropped schema's folder only when it is empty"),
                    List.of(
                            "iceberg.delete-schema-locations-fallback",
                            "hive.delete-schema-locations-fallback",
                            "hive.metastore.thrift.delete-files-on-drop"))
            .put(
                    noted(
                            "Serac retries reads of the metastore hive.metastore.thrift.client.max-retries times, after short pauses"),
                    List.of(
                            "hive.metastore.thrift.client.backoff-scale-factor",
                                    "hive.metastore.thrift.client.max-retry-time",
                            "hive.metastore.thrift.client.min-backoff-delay",
                                    "hive.metastore.thrift.client.max-backoff-delay"))
            .put(noted("Serac fetches no delegation tokens"), List.of("hive.metastore.thrift.delegation-token.*"))
            .put(
                    noted("It concerns Hive tables only"),
                    List.of(
                            "hive.orc.use-column-names",
                            "hive.metastore.thrift.use-spark-table-statistics-fallback",
                            "hive.metastore.thrift.assume-canonical-partition-keys",
                            "hive.metastore.thrift.write-statistics-threads",
                            "hive.metastore.glue.assume-canonical-partition-keys",
                            "hive.metastore.glue.partitions-segments",
                            "hive.metastore.glue.threads"))
            .put(
                    noted("Serac refuses every encrypted table"),
                    List.of(
                            "iceberg.encryption.plaintext-files-allowed-for-encrypted-tables",
                            "plaintext_files_allowed_for_encrypted_tables"))
            .put(
                    refused("Serac does not read encrypted tables. Keep the bundled connector for them"),
                    List.of("iceberg.encryption.kms-type"))
            .put(
                    refused(
                            "Serac does not read back the files that it writes. It gives each page a checksum, which every read checks",
                            "0",
                            "0.0"),
                    List.of("parquet.writer.validation-percentage"))
            .put(
                    refused("Serac has fixed limits on the size of a footer and a page. Remove the setting"),
                    List.of("parquet.max-footer-read-size", "parquet.max-page-read-size"))
            .put(
                    refused(
                            "Serac does not read ORC files with short time zone ids. Rewrite them with optimize in the bundled connector",
                            "false"),
                    List.of("hive.orc.read-legacy-short-zone-id"))
            .put(
                    refused("Serac lists every table of the metastore. Hide tables with access control", "false"),
                    List.of("hive.hide-delta-lake-tables"))
            .put(
                    refused(
                            "Serac speaks to a metastore over Thrift only. Choose the catalog with iceberg.catalog.type",
                            "thrift"),
                    List.of("hive.metastore"))
            .put(
                    noted("Serac lists columns and comments from the tables' metadata files, which it caches"),
                    List.of("iceberg.glue.cache-table-metadata"))
            .put(
                    noted("Without hive.metastore.glue.region, Serac always takes the region in which it runs"),
                    List.of("hive.metastore.glue.pin-client-to-current-region"))
            .put(
                    refused(
                            "Serac reaches Nessie and Snowflake through their Iceberg REST endpoints. Use iceberg.catalog.type=rest"),
                    List.of("iceberg.nessie-catalog.*", "iceberg.snowflake-catalog.*"))
            .put(
                    refused(
                            "Serac has no Google authentication for REST catalogs. Use iceberg.rest-catalog.security=OAUTH2"),
                    List.of("iceberg.rest-catalog.google-project-id"))
            .buildOrThrow();

    private Differences() {}

    static Optional<Difference> find(String name) {
        return ALL.entrySet().stream()
                .filter(entry -> entry.getValue().stream().anyMatch(pattern -> matches(pattern, name)))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private static boolean matches(String pattern, String name) {
        return pattern.endsWith("*")
                ? name.startsWith(pattern.substring(0, pattern.length() - 1))
                : name.equals(pattern);
    }
}
