package io.serac.aggregate.summarizer;

import io.serac.aggregate.summary.Summary;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.plan.ScanUnit;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One way to read a unit for a summary.
 *
 * @param unit with the residual to apply
 * @param speculation if it reads rows that the query does not ask for
 * @param complete is given what was read, caches it, and returns what the query asked for
 */
record ReadAttempt(
        ScanUnit unit, SummaryLayout layout, Optional<Speculation> speculation, UnaryOperator<Summary> complete) {
    /** @param onGivingUp runs if there are more groups than {@code maxGroups}, or if a row raises an error */
    record Speculation(long maxGroups, Runnable onGivingUp) {}

    ReadAttempt(ScanUnit unit, SummaryLayout layout, UnaryOperator<Summary> complete) {
        this(unit, layout, Optional.empty(), complete);
    }
}
