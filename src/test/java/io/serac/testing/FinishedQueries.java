package io.serac.testing;

import static io.trino.testing.assertions.Assert.assertEventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.units.Duration;
import io.trino.execution.QueryInfo;
import io.trino.spi.QueryId;
import io.trino.testing.QueryRunner;
import java.util.function.Supplier;

/** What the coordinator knows of a query that has ended. */
public final class FinishedQueries {
    private FinishedQueries() {}

    /** Waits, because a task's last statistics may reach the coordinator after the client has the result. */
    public static QueryInfo finalInfo(QueryRunner runner, QueryId query) {
        Supplier<QueryInfo> info =
                () -> runner.getCoordinator().getQueryManager().getFullQueryInfo(query);
        assertEventually(
                Duration.valueOf("30s"),
                Duration.valueOf("5ms"),
                () -> assertThat(info.get().isFinalQueryInfo()).isTrue());
        return info.get();
    }
}
