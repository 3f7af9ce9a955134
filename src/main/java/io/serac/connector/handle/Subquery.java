package io.serac.connector.handle;

import io.serac.aggregate.planning.EncodedSummaryPlan;
import io.serac.plan.ScanSpec;
import java.util.List;

/**
 * The top groups of an aggregation with one key, over the same version of the table as the scan that it filters.
 *
 * @param plans are made beforehand and travel with the handle, so that no task depends on another
 */
public record Subquery(ScanSpec spec, List<EncodedSummaryPlan> plans) {}
