package io.serac.differential;

import static java.util.stream.Collectors.joining;

import com.google.inject.Key;
import io.trino.Session;
import io.trino.execution.QueryManagerConfig;
import io.trino.operator.DirectExchangeClientSupplier;
import io.trino.server.testing.TestingTrinoServer;
import io.trino.spi.block.BlockEncodingSerde;
import io.trino.testing.MaterializedResult;
import io.trino.testing.QueryFailedException;
import io.trino.testing.TestingDirectTrinoClient;

/** Runs statements without the client protocol, which costs time and cannot carry every date. */
final class SqlRunner {
    private final TestingTrinoServer server;
    private final TestingDirectTrinoClient client;

    SqlRunner(TestingTrinoServer server) {
        this.server = server;
        this.client = new TestingDirectTrinoClient(
                server.getDispatchManager(),
                server.getQueryManager(),
                server.getInstance(Key.get(QueryManagerConfig.class)),
                server.getInstance(Key.get(DirectExchangeClientSupplier.class)),
                server.getInstance(Key.get(BlockEncodingSerde.class)));
    }

    Outcome run(Session session, String sql) {
        try {
            MaterializedResult result = client.execute(session, sql).result().get();
            return new Outcome.Rows(
                    result.getTypes().toString(),
                    result.getMaterializedRows().stream()
                            .map(row -> row.getFields().stream()
                                    .map(SqlRunner::text)
                                    .collect(joining(", ", "(", ")")))
                            .toList());
        } catch (QueryFailedException e) {
            return new Outcome.Failure(
                    server.getDispatchManager().getQueryInfo(e.getQueryId()).getErrorCode(), e);
        }
    }

    Outcome.Rows succeed(Session session, String sql) {
        return switch (run(session, sql)) {
            case Outcome.Rows rows -> rows;
            case Outcome.Failure failure -> throw new AssertionError(sql + "\n" + failure, failure.cause());
        };
    }

    /** The two zeros are equal, so either may stand for a group or be its minimum. */
    private static String text(Object value) {
        return switch (value) {
            case null -> "NULL";
            case Double number -> String.valueOf(number + 0.0);
            case Float number -> String.valueOf(number + 0.0f);
            case String string -> "'" + string + "'";
            default -> value.toString();
        };
    }
}
