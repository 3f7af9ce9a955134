package io.serac.connector.aggregate;

import static io.trino.plugin.base.session.PropertyMetadataUtil.dataSizeProperty;
import static io.trino.plugin.base.session.PropertyMetadataUtil.validateMaxDataSize;
import static io.trino.plugin.base.session.PropertyMetadataUtil.validateMinDataSize;
import static io.trino.spi.StandardErrorCode.INVALID_SESSION_PROPERTY;
import static io.trino.spi.session.PropertyMetadata.longProperty;

import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import java.util.List;

/** The session properties of pushed-down aggregations. */
public final class AggregateSettings implements SessionPropertiesProvider {
    static final String MAX_GROUPS_DESCRIPTION = "Leave an aggregation to Trino if it is expected to have more groups";
    static final String MAX_MEMORY_DESCRIPTION = "Merge groups in several passes if they need more memory";
    static final String SINGLE_NODE_MAX_SIZE_DESCRIPTION =
            "On a cluster, the most bytes of files that one node aggregates alone";

    private static final String MAX_GROUPS = "aggregation_max_groups";
    private static final String MAX_MEMORY = "aggregation_max_memory";
    private static final String SINGLE_NODE_MAX_SIZE = "aggregation_single_node_max_size";
    private static final String VERIFY_SUMMARIES = "verify_summaries";

    private final AggregateConfig config;

    @Inject
    public AggregateSettings(AggregateConfig config) {
        this.config = config;
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties() {
        return List.of(
                longProperty(
                        MAX_GROUPS,
                        MAX_GROUPS_DESCRIPTION,
                        config.getMaxGroups(),
                        AggregateSettings::checkGroups,
                        false),
                dataSizeProperty(
                        MAX_MEMORY,
                        MAX_MEMORY_DESCRIPTION,
                        config.getMaxMemory(),
                        AggregateSettings::checkMemory,
                        false),
                dataSizeProperty(
                        SINGLE_NODE_MAX_SIZE, SINGLE_NODE_MAX_SIZE_DESCRIPTION, config.getSingleNodeMaxSize(), false),
                PropertyMetadata.booleanProperty(
                        VERIFY_SUMMARIES,
                        "Read the file of every cached summary again, and fail on a difference",
                        false,
                        false));
    }

    static long maxGroups(ConnectorSession session) {
        return session.getProperty(MAX_GROUPS, Long.class);
    }

    public static long maxMemory(ConnectorSession session) {
        return session.getProperty(MAX_MEMORY, DataSize.class).toBytes();
    }

    static long singleNodeMaxSize(ConnectorSession session) {
        return session.getProperty(SINGLE_NODE_MAX_SIZE, DataSize.class).toBytes();
    }

    static boolean verifiesSummaries(ConnectorSession session) {
        return session.getProperty(VERIFY_SUMMARIES, Boolean.class);
    }

    private static void checkGroups(long groups) {
        if (groups < 1) {
            throw new TrinoException(INVALID_SESSION_PROPERTY, MAX_GROUPS + " must be at least 1: " + groups);
        }
    }

    private static void checkMemory(DataSize size) {
        validateMinDataSize(MAX_MEMORY, size, DataSize.valueOf(AggregateConfig.LEAST_MEMORY));
        validateMaxDataSize(MAX_MEMORY, size, DataSize.valueOf(AggregateConfig.MOST_MEMORY));
    }
}
