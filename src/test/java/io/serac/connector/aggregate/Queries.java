package io.serac.connector.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.testing.QueryCounters;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.spi.QueryId;
import io.trino.testing.MaterializedResult;
import io.trino.testing.MaterializedRow;
import io.trino.testing.QueryRunner;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Runs aggregations in one session, and checks them against Trino's own. */
record Queries(QueryRunner runner, Session session) implements AutoCloseable {
    /** Gives test classes one single-node server between them. */
    static final class Shared implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Queries.class;
        }

        @Override
        public Queries resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.create(Queries.class))
                    .computeIfAbsent(Queries.class, _ -> start(SeracQueryRunner.builder()), Queries.class);
        }
    }

    static Queries start(SeracQueryRunner.Builder builder) {
        try {
            QueryRunner runner = builder.build();
            return new Queries(runner, runner.getDefaultSession());
        } catch (Exception e) {
            throw new IllegalStateException("Trino did not start", e);
        }
    }

    Path root() {
        return SeracQueryRunner.root(runner);
    }

    Queries with(String property, String value) {
        return with(Session.builder(session).setCatalogSessionProperty("serac", property, value));
    }

    Queries with(Session.SessionBuilder builder) {
        return new Queries(runner, builder.build());
    }

    MaterializedResult execute(String sql) {
        return runner.execute(session, sql);
    }

    /** Runs statements through the bundled connector. */
    void write(String... statements) {
        Session bundled = Session.builder(session).setCatalog("iceberg").build();
        for (String statement : statements) {
            runner.execute(bundled, statement);
        }
    }

    /** The rows as sorted text, such as {@code [[1, a], [2, null]]}. */
    String text(String sql) {
        return sorted(execute(sql)).toString();
    }

    QueryCounters count(String sql) {
        return QueryCounters.run(runner, session, sql);
    }

    /** What Trino computes from a scan that takes no shortcut. */
    List<String> expected(String sql) {
        return sorted(runner.execute(SeracQueryRunner.withoutShortcuts(session), sql));
    }

    QueryCounters assertRight(String sql) {
        QueryCounters counters = count(sql);
        assertThat(sorted(counters.result())).as(sql).isEqualTo(expected(sql));
        return counters;
    }

    QueryCounters assertPushed(String sql) {
        assertThat(explain(sql)).as(sql).contains("aggregation=");
        return assertRight(sql);
    }

    /** For results in floating point, whose last digits depend on the order of the rows. The query must order them. */
    void assertPushedAndClose(String sql) {
        assertThat(explain(sql)).as(sql).contains("aggregation=");
        assertThat(fields(execute(sql)))
                .as(sql)
                .usingElementComparator((left, right) -> isClose(left, right) ? 0 : 1)
                .isEqualTo(fields(runner.execute(SeracQueryRunner.withoutShortcuts(session), sql)));
    }

    private static List<Object> fields(MaterializedResult result) {
        return result.getMaterializedRows().stream()
                .flatMap(row -> row.getFields().stream())
                .toList();
    }

    private static boolean isClose(Object left, Object right) {
        if (left instanceof Number actual && right instanceof Number expected && !actual.equals(expected)) {
            double tolerance = (left instanceof Float ? 1e-6 : 1e-12) * (1 + Math.abs(expected.doubleValue()));
            return Math.abs(actual.doubleValue() - expected.doubleValue()) <= tolerance;
        }
        return Objects.equals(left, right);
    }

    void assertDeclined(String sql, DeclineReason reason) {
        assertThat(explain("ANALYZE VERBOSE " + sql))
                .doesNotContain("aggregation=")
                .contains(reason.metricName());
    }

    /** The query's rows of {@code system.scans}, as {@link #text}. */
    String scans(QueryId query, String columns) {
        return text("SELECT %s FROM system.scans WHERE query_id = '%s'".formatted(columns, query));
    }

    String explain(String sql) {
        return (String) execute("EXPLAIN " + sql).getOnlyValue();
    }

    static List<String> sorted(MaterializedResult result) {
        return result.getMaterializedRows().stream()
                .map(MaterializedRow::toString)
                .sorted()
                .toList();
    }

    @Override
    public void close() {
        runner.close();
    }
}
