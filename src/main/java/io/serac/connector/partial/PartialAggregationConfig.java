package io.serac.connector.partial;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import jakarta.validation.constraints.DecimalMin;

/** The defaults of {@link PartialAggregationSettings}. */
public class PartialAggregationConfig {
    private double minReduction = 8;

    @DecimalMin("0")
    public double getMinReduction() {
        return minReduction;
    }

    @Config("serac.partial-aggregation.min-reduction")
    @ConfigDescription(PartialAggregationSettings.MIN_REDUCTION_DESCRIPTION)
    public PartialAggregationConfig setMinReduction(double minReduction) {
        this.minReduction = minReduction;
        return this;
    }
}
