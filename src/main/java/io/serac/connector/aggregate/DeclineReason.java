package io.serac.connector.aggregate;

import com.google.common.base.CaseFormat;

/** Why an aggregation that was offered stays with Trino. */
enum DeclineReason {
    DISABLED,
    UNSUPPORTED_FUNCTION,
    UNSUPPORTED_TYPE,
    /** The scan already carries a limit or a top-N. */
    LIMITED_INPUT,
    TOO_MANY_GROUPS,
    TOO_LARGE_FOR_ONE_NODE;

    String metricName() {
        return "aggregationDeclined" + CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, name());
    }
}
