package io.serac.connector.handle;

import io.serac.aggregate.planning.EncodedSummaryPlan;
import io.serac.expression.Expression;
import io.serac.plan.ScanSpec;
import java.util.List;

/**
 * The rows of a look-up. Its files are planned beforehand and travel with the handle, so that no task depends on another.
 *
 * @param spec a filter, and perhaps a final aggregation and its top groups
 * @param lookups its own dimensions, in a snowflake. An aggregated scan has none.
 * @param columns the keys, and then the columns that the join adds
 * @param plans for each part of the aggregation; without one, a single plan that reads every unit
 */
public record DimensionScan(
        TableVersion version,
        ScanSpec spec,
        List<Lookup> lookups,
        List<Expression> columns,
        List<EncodedSummaryPlan> plans) {
    public DimensionScan {
        lookups = List.copyOf(lookups);
        columns = List.copyOf(columns);
        plans = List.copyOf(plans);
    }
}
