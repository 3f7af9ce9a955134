package io.serac.connector.aggregate;

import static java.util.Locale.ENGLISH;

import com.google.common.base.CaseFormat;
import java.util.Optional;

/** Why a scan uses no summaries. Where several apply, the first here tells the most. */
public enum DeclineReason {
    DISABLED,
    CACHE_DISABLED,
    UNSUPPORTED_FUNCTION,
    UNSUPPORTED_TYPE,
    /** The scan already carries a limit or a top-N. */
    LIMITED_INPUT,
    TOO_MANY_GROUPS,
    TOO_LARGE_FOR_ONE_NODE,
    /** A join above the scan is no look-up. The scan may still be grouped by the join's keys. */
    JOINED_BY_TRINO,
    /** The planner extension found no rewrite that pays. */
    BY_EXTENSION,
    // Each of the next three stands between the scan and any aggregate, which Trino then does not offer.
    UNSUPPORTED_FILTER,
    UNSUPPORTED_EXPRESSION,
    EXPRESSION_MAY_FAIL,
    NOT_OFFERED;

    /** The name in {@code EXPLAIN ANALYZE VERBOSE}. */
    public String metricName() {
        String name = CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, name());
        return switch (this) {
            case JOINED_BY_TRINO -> "joinedByTrino";
            case NOT_OFFERED, CACHE_DISABLED -> "aggregation" + name;
            case UNSUPPORTED_FILTER, UNSUPPORTED_EXPRESSION, EXPRESSION_MAY_FAIL -> "aggregationNotOffered" + name;
            default -> "aggregationDeclined" + name;
        };
    }

    /** The name in {@code system.scans}. */
    public String historyName() {
        return name().toLowerCase(ENGLISH);
    }

    /** What to tell those who run without the planner extension. */
    public Optional<String> extensionHint() {
        return switch (this) {
            case TOO_MANY_GROUPS, TOO_LARGE_FOR_ONE_NODE -> Optional.of("The planner extension has no such limit.");
            case UNSUPPORTED_FILTER, UNSUPPORTED_EXPRESSION, EXPRESSION_MAY_FAIL ->
                Optional.of("The planner extension may summarize by its columns, if they have few values.");
            case NOT_OFFERED -> Optional.of("The planner extension summarizes below these.");
            default -> Optional.empty();
        };
    }
}
