package io.serac.planner;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.testing.QueryCounters;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.testing.MaterializedResult;
import io.trino.testing.MaterializedRow;
import io.trino.testing.QueryRunner;
import java.util.List;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Runs queries with the planner extension, and checks them against Trino's answers from the bundled connector. */
record PlannerQueries(QueryRunner runner, Session session) implements AutoCloseable {
    static final String PARTIAL = "aggregation=[PARTIAL ";

    /** Gives test classes one single-node server between them, with the tables of {@link #createTables}. */
    static final class Shared implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == PlannerQueries.class;
        }

        @Override
        public PlannerQueries resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.create(PlannerQueries.class))
                    .computeIfAbsent(
                            PlannerQueries.class,
                            _ -> start(SeracQueryRunner.builder().withPlannerExtension())
                                    .createTables(),
                            PlannerQueries.class);
        }
    }

    /** The session groups tables of any size. */
    static PlannerQueries start(SeracQueryRunner.Builder builder) {
        try {
            QueryRunner runner = builder.build();
            return new PlannerQueries(runner, runner.getDefaultSession())
                    .with("partial_aggregation_min_reduction", "0");
        } catch (Exception e) {
            throw new IllegalStateException("Trino did not start", e);
        }
    }

    /**
     * {@code facts} has four files, deleted rows, and nulls in every column. Its doubles add up exactly in any order.
     * {@code stores} repeats a key, lacks another, and has a null one.
     */
    PlannerQueries createTables() {
        execute("""
                CREATE TABLE facts WITH (partitioning = ARRAY['part']) AS
                SELECT
                    nullif(n % 4, 3) AS part,
                    nullif(n % 7, 6) AS store,
                    element_at(ARRAY['air', 'rail', 'Ship', ''], n % 5 + 1) AS mode,
                    CAST(nullif(n % 11, 10) AS integer) AS quantity,
                    CAST(nullif(n % 13, 12) * 1.25 - 3 AS decimal(12, 2)) AS price,
                    element_at(ARRAY[0e0, -0e0, 0.5e0, -2e0, 8e0], n % 6 + 1) AS weight,
                    DATE '2024-01-01' + INTERVAL '1' DAY * nullif(n % 90, 89) AS day,
                    n AS id
                FROM UNNEST(sequence(1, 600)) t(n)""");
        execute("DELETE FROM facts WHERE id % 50 = 1");
        execute("CREATE TABLE nothing AS SELECT * FROM facts WITH NO DATA");
        execute("""
                CREATE TABLE stores AS SELECT CAST(store AS bigint) AS store, CAST(region AS varchar) AS region, size
                FROM (VALUES (0, 'north', 1), (1, 'north', 2), (1, 'south', 3), (2, NULL, 4), (4, 'south', NULL), (NULL, 'west', 6), (9, 'east', 7))
                t(store, region, size)""");
        return this;
    }

    PlannerQueries with(String property, String value) {
        return with(Session.builder(session).setCatalogSessionProperty("serac", property, value));
    }

    PlannerQueries withSystem(String property, String value) {
        return with(Session.builder(session).setSystemProperty(property, value));
    }

    PlannerQueries with(Session.SessionBuilder builder) {
        return new PlannerQueries(runner, builder.build());
    }

    /** Left to choose, Trino may split several DISTINCTs into subqueries, and then loses the null group. */
    PlannerQueries bundled() {
        return with(Session.builder(session).setCatalog("iceberg"))
                .withSystem("distinct_aggregations_strategy", "mark_distinct");
    }

    MaterializedResult execute(String sql) {
        return runner.execute(session, sql);
    }

    List<String> rows(String sql) {
        return sorted(execute(sql));
    }

    QueryCounters count(String sql) {
        return QueryCounters.run(runner, session, sql);
    }

    String explain(String sql) {
        return (String) execute("EXPLAIN " + sql).getOnlyValue();
    }

    void assertRight(String sql) {
        assertThat(rows(sql)).as(sql).isEqualTo(bundled().rows(sql));
    }

    void assertGrouped(String sql) {
        assertThat(explain(sql)).as(sql).contains(PARTIAL);
        assertRight(sql);
    }

    void assertLeftToTrino(String sql) {
        assertThat(explain(sql)).as(sql).doesNotContain(PARTIAL);
        assertRight(sql);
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
