package io.serac.connector.partial;

import static io.trino.spi.StandardErrorCode.INVALID_SESSION_PROPERTY;
import static io.trino.spi.session.PropertyMetadata.doubleProperty;

import com.google.inject.Inject;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.TrinoException;
import io.trino.spi.session.PropertyMetadata;
import java.util.List;

/** Declares the session property that the planner extension reads by its name. */
final class PartialAggregationSettings implements SessionPropertiesProvider {
    static final String MIN_REDUCTION_DESCRIPTION =
            "The fewest rows for each expected group at which the planner extension groups a scan";

    private static final String MIN_REDUCTION = "partial_aggregation_min_reduction";

    private final PartialAggregationConfig config;

    @Inject
    PartialAggregationSettings(PartialAggregationConfig config) {
        this.config = config;
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties() {
        return List.of(doubleProperty(
                MIN_REDUCTION,
                MIN_REDUCTION_DESCRIPTION,
                config.getMinReduction(),
                PartialAggregationSettings::checkReduction,
                false));
    }

    private static void checkReduction(double reduction) {
        if (!Double.isFinite(reduction) || reduction < 0) {
            throw new TrinoException(
                    INVALID_SESSION_PROPERTY, MIN_REDUCTION + " must be a number from 0 up: " + reduction);
        }
    }
}
