package io.serac.connector.read;

import io.serac.connector.aggregate.DeclineReason;
import java.util.function.Function;

/**
 * One reason why a scan uses no summaries.
 *
 * @param sentence writes the reason, quoting what is at fault
 */
record SummaryMiss(DeclineReason reason, Function<ExpressionQuoter, String> sentence) {}
