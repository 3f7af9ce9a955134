package io.serac.connector.session;

import static io.trino.plugin.base.session.PropertyMetadataUtil.dataSizeProperty;
import static io.trino.plugin.base.session.PropertyMetadataUtil.durationProperty;
import static io.trino.plugin.base.session.PropertyMetadataUtil.validateMinDataSize;
import static io.trino.spi.StandardErrorCode.INVALID_SESSION_PROPERTY;
import static io.trino.spi.session.PropertyMetadata.booleanProperty;
import static io.trino.spi.session.PropertyMetadata.doubleProperty;
import static io.trino.spi.session.PropertyMetadata.enumProperty;
import static io.trino.spi.type.VarcharType.VARCHAR;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import io.serac.expression.kernel.KernelMode;
import io.serac.format.ReadOptions;
import io.serac.plan.PlanOptions;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.ArrayType;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Declares the session properties for reading, and reads those that are more than one {@link Shortcut}. */
public final class SessionSettings implements SessionPropertiesProvider {
    private static final String KERNEL_COMPILATION = "kernel_compilation";
    private static final String IGNORE_PARQUET_STATISTICS = "parquet_ignore_statistics";
    private static final String DYNAMIC_FILTERING_WAIT_TIMEOUT = "dynamic_filtering_wait_timeout";
    private static final String MAX_SPLIT_SIZE = "max_split_size";
    private static final String MINIMUM_SPLIT_WEIGHT = "minimum_assigned_split_weight";
    private static final String PARTITION_FILTER_REQUIRED = "query_partition_filter_required";
    private static final String PARTITION_FILTER_REQUIRED_SCHEMAS = "query_partition_filter_required_schemas";

    private final SeracConfig config;

    @Inject
    public SessionSettings(SeracConfig config) {
        this.config = config;
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties() {
        ImmutableList.Builder<PropertyMetadata<?>> properties = ImmutableList.builder();
        for (Shortcut shortcut : Shortcut.values()) {
            properties.add(shortcut.property(config));
        }
        return properties
                .add(
                        enumProperty(
                                KERNEL_COMPILATION,
                                "When hot expressions are compiled",
                                KernelMode.class,
                                config.getKernelCompilation(),
                                false),
                        booleanProperty(
                                IGNORE_PARQUET_STATISTICS,
                                "Skip nothing by the statistics inside data files",
                                config.isIgnoreParquetStatistics(),
                                false),
                        durationProperty(
                                DYNAMIC_FILTERING_WAIT_TIMEOUT,
                                "How long planning waits for runtime filters",
                                config.getDynamicFilteringWaitTimeout(),
                                false),
                        dataSizeProperty(
                                MAX_SPLIT_SIZE,
                                "The most bytes of data files in one split",
                                config.getMaxSplitSize().orElse(null),
                                size -> validateMinDataSize(MAX_SPLIT_SIZE, size, DataSize.ofBytes(1)),
                                false),
                        doubleProperty(
                                MINIMUM_SPLIT_WEIGHT,
                                "The least scheduling weight of a split",
                                config.getMinimumSplitWeight(),
                                SessionSettings::checkSplitWeight,
                                false),
                        booleanProperty(
                                PARTITION_FILTER_REQUIRED,
                                "Reject queries with no filter on a partition column",
                                config.isPartitionFilterRequired(),
                                false),
                        new PropertyMetadata<>(
                                PARTITION_FILTER_REQUIRED_SCHEMAS,
                                "Require a partition filter in these schemas only",
                                new ArrayType(VARCHAR),
                                Collection.class,
                                List.copyOf(config.getPartitionFilterRequiredSchemas()),
                                false,
                                value -> List.copyOf((Collection<?>) value),
                                value -> value))
                .build();
    }

    public static PlanOptions planOptions(ConnectorSession session) {
        return new PlanOptions(Shortcut.FILE_PRUNING.isOn(session), Shortcut.TRUST_MANIFEST_STATISTICS.isOn(session));
    }

    public static ReadOptions readOptions(ConnectorSession session) {
        boolean statistics = !session.getProperty(IGNORE_PARQUET_STATISTICS, Boolean.class);
        return new ReadOptions(
                statistics && Shortcut.ROW_GROUP_PRUNING.isOn(session),
                statistics && Shortcut.PAGE_INDEX.isOn(session),
                statistics && Shortcut.BLOOM_FILTER.isOn(session),
                Shortcut.DATA_CACHE.isOn(session),
                Shortcut.LEARNED_INDEX.isOn(session),
                Shortcut.CONDITION_CACHE.isOn(session),
                Shortcut.READ_AHEAD.isOn(session));
    }

    public static KernelMode kernelMode(ConnectorSession session) {
        return session.getProperty(KERNEL_COMPILATION, KernelMode.class);
    }

    public static Duration dynamicFilteringWaitTimeout(ConnectorSession session) {
        return session.getProperty(DYNAMIC_FILTERING_WAIT_TIMEOUT, Duration.class);
    }

    public static Optional<DataSize> maxSplitSize(ConnectorSession session) {
        return Optional.ofNullable(session.getProperty(MAX_SPLIT_SIZE, DataSize.class));
    }

    public static double minimumSplitWeight(ConnectorSession session) {
        return session.getProperty(MINIMUM_SPLIT_WEIGHT, Double.class);
    }

    public static boolean isPartitionFilterRequired(ConnectorSession session, String schema) {
        if (!session.getProperty(PARTITION_FILTER_REQUIRED, Boolean.class)) {
            return false;
        }
        Collection<?> schemas = session.getProperty(PARTITION_FILTER_REQUIRED_SCHEMAS, Collection.class);
        return schemas.isEmpty() || schemas.stream().anyMatch(name -> schema.equalsIgnoreCase((String) name));
    }

    private static void checkSplitWeight(double weight) {
        if (!(weight > 0 && weight <= 1)) {
            throw new TrinoException(
                    INVALID_SESSION_PROPERTY, MINIMUM_SPLIT_WEIGHT + " must be above 0 and at most 1: " + weight);
        }
    }
}
