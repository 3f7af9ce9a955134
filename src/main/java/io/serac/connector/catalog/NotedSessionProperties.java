package io.serac.connector.catalog;

import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.VarcharType.VARCHAR;

import com.google.common.collect.ImmutableMap;
import io.airlift.log.Logger;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** The bundled connector's session properties that tune what Serac does differently. They may be set, to no effect. */
final class NotedSessionProperties implements SessionPropertiesProvider {
    private static final Logger log = Logger.get(NotedSessionProperties.class);
    private static final Map<Type, List<String>> NAMES = ImmutableMap.of(
            BOOLEAN,
            List.of(
                    "use_file_size_from_metadata",
                    "orc_bloom_filters_enabled",
                    "orc_lazy_read_small_ranges",
                    "orc_nested_lazy_enabled",
                    "parquet_vectorized_decoding_enabled",
                    "plaintext_files_allowed_for_encrypted_tables"),
            INTEGER,
            List.of(
                    "orc_writer_max_stripe_rows",
                    "orc_writer_max_row_group_rows",
                    "parquet_max_read_block_row_count",
                    "parquet_writer_batch_size"),
            DOUBLE,
            List.of("orc_writer_validate_percentage"),
            VARCHAR,
            List.of(
                    "orc_max_merge_distance",
                    "orc_max_buffer_size",
                    "orc_stream_buffer_size",
                    "orc_tiny_stripe_threshold",
                    "orc_max_read_block_size",
                    "orc_string_statistics_limit",
                    "orc_writer_validate_mode",
                    "orc_writer_min_stripe_size",
                    "orc_writer_max_stripe_size",
                    "orc_writer_max_dictionary_memory",
                    "parquet_max_read_block_size",
                    "parquet_small_file_threshold"));

    @Override
    public List<PropertyMetadata<?>> getSessionProperties() {
        List<PropertyMetadata<?>> properties = new ArrayList<>();
        NAMES.forEach((type, names) -> names.forEach(name -> properties.add(property(name, type))));
        return properties;
    }

    private static PropertyMetadata<Object> property(String name, Type type) {
        String note = "Has no effect. " + Differences.find(name).orElseThrow().reason();
        // A client sends its properties with every query
        AtomicBoolean logged = new AtomicBoolean();
        Function<Object, Object> decoder = value -> {
            if (!logged.getAndSet(true)) {
                log.info("Session property %s: %s", name, note);
            }
            return value;
        };
        return new PropertyMetadata<>(name, note, type, Object.class, null, true, decoder, value -> value);
    }
}
