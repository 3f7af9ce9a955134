package io.serac.plan;

/**
 * @param pruning whether metadata may exclude files and prove conjuncts
 * @param trustStatistics whether column metrics and snapshot totals are believed; partition values always are
 */
public record PlanOptions(boolean pruning, boolean trustStatistics) {
    public static final PlanOptions DEFAULT = new PlanOptions(true, true);

    public PlanOptions withoutStatistics() {
        return new PlanOptions(pruning, false);
    }
}
