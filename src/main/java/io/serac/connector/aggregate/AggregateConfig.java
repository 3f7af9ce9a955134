package io.serac.connector.aggregate;

import static io.airlift.units.DataSize.Unit.MEGABYTE;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;
import io.airlift.units.MaxDataSize;
import io.airlift.units.MinDataSize;
import jakarta.validation.constraints.Min;

/** The defaults of {@link AggregateSettings}. */
public class AggregateConfig {
    static final String LEAST_MEMORY = "16kB";
    // The keys of a column share one array.
    static final String MOST_MEMORY = "1GB";

    private long maxGroups = 1_000_000;
    private DataSize maxMemory = DataSize.of(256, MEGABYTE);
    private DataSize singleNodeMaxSize = DataSize.of(64, MEGABYTE);

    @Min(1)
    public long getMaxGroups() {
        return maxGroups;
    }

    @Config("serac.aggregation.max-groups")
    @ConfigDescription(AggregateSettings.MAX_GROUPS_DESCRIPTION)
    public AggregateConfig setMaxGroups(long maxGroups) {
        this.maxGroups = maxGroups;
        return this;
    }

    @MinDataSize(LEAST_MEMORY)
    @MaxDataSize(MOST_MEMORY)
    public DataSize getMaxMemory() {
        return maxMemory;
    }

    @Config("serac.aggregation.max-memory")
    @ConfigDescription(AggregateSettings.MAX_MEMORY_DESCRIPTION)
    public AggregateConfig setMaxMemory(DataSize maxMemory) {
        this.maxMemory = maxMemory;
        return this;
    }

    public DataSize getSingleNodeMaxSize() {
        return singleNodeMaxSize;
    }

    @Config("serac.aggregation.single-node-max-size")
    @ConfigDescription(AggregateSettings.SINGLE_NODE_MAX_SIZE_DESCRIPTION)
    public AggregateConfig setSingleNodeMaxSize(DataSize singleNodeMaxSize) {
        this.singleNodeMaxSize = singleNodeMaxSize;
        return this;
    }
}
