package io.serac.connector.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

import io.serac.testing.PushdownContract;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

/** Has every kind of offer accepted under {@link PushdownContract}, and compares the rows with the bundled connector's. */
@Execution(SAME_THREAD)
final class TestPushdownContract extends AbstractTestQueryFramework {
    private static final String TOP_GROUPS = "SELECT s FROM t GROUP BY s ORDER BY sum(v) DESC LIMIT 2";

    private final PushdownContract contract = new PushdownContract();

    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        return SeracQueryRunner.builder().checkContract(contract).build();
    }

    @BeforeAll
    void createTable() {
        computeActual("""
                CREATE TABLE t WITH (partitioning = ARRAY['bucket(k, 2)']) AS
                SELECT n % 4 k, n v, chr(97 + n % 5) || VARCHAR '' s, ARRAY[n, 5] a, CAST(ROW(n, 'y') AS ROW(x bigint, y varchar)) r
                FROM UNNEST(sequence(1, 20)) u(n)""");
    }

    @Test
    void filters() {
        assertAccepted("applyFilter", "SELECT v FROM t WHERE k = 2");
        assertAccepted("applyFilter", "SELECT v FROM t WHERE k = 2 AND soundex(s) BETWEEN 'A' AND 'D' AND v > k");
        assertAccepted("applyFilter", "SELECT v FROM t WHERE k < 3 AND a = ARRAY[2, 5] AND r.x > 0");
        assertAccepted("applyFilter", "SELECT v FROM t WHERE k > 0 AND CASE WHEN v > 3 THEN s LIKE 'a%' END");
    }

    @Test
    void aFilterThatAJoinRepeatsIsNotLeftToTrino() {
        assertThat(explain(
                        getSession(),
                        "SELECT * FROM (SELECT k, v + 1 FROM t WHERE k = 2) JOIN (SELECT k, v + 2 FROM t) USING (k)"))
                .doesNotContain("filterPredicate");
    }

    @Test
    void projections() {
        assertAccepted("applyProjection", "SELECT v + 1, v + 1, k, r.x, r.x * 2, soundex(r.y) FROM t");
        assertAccepted("applyProjection", "SELECT r.x, transform(a, e -> e + k) FROM t");
        assertAccepted("applyProjection", "SELECT v + 1, CASE k WHEN r.x THEN 1 END FROM t");
        assertAccepted("applyProjection", "SELECT k + 1 BETWEEN 1 AND if(v > 0, 3, 4) FROM t");
    }

    @Test
    void aggregations() {
        assertAccepted(
                "applyAggregation", "SELECT k, k, sum(v + 1), count(*), count(*) FROM t WHERE v > 2 GROUP BY 1, 2");
        assertAccepted("applyAggregation", "SELECT max(n) FROM (SELECT count(*) n FROM t GROUP BY s)");
    }

    @Test
    void limits() {
        assertAccepted(
                "applyLimit", "SELECT count(*) FROM (SELECT * FROM (SELECT * FROM t LIMIT 7) WHERE v > 0 LIMIT 5)");
    }

    @Test
    void topN() {
        assertAccepted("applyTopN", "SELECT * FROM (SELECT v FROM t ORDER BY v LIMIT 7) ORDER BY v DESC LIMIT 2");
        assertAccepted("applyTopN", TOP_GROUPS);
    }

    @Test
    void trinoKeepsItsSortUnlessAJoinWithTheSameTableFollows() {
        assertThat(explain(getSession(), TOP_GROUPS)).contains("topN=", "TopN");
        assertThat(explain(
                        getSession(), "SELECT * FROM (VALUES 'a', 'b') x(s) JOIN (%s) USING (s)".formatted(TOP_GROUPS)))
                .contains("topN=", "TopN");
        String join = "SELECT v FROM t JOIN (%s) USING (s)".formatted(TOP_GROUPS);
        assertThat(explain(getSession(), join)).doesNotContain("TopN");
        assertThat(explain(SeracQueryRunner.with(getSession(), "serac.join_pushdown_enabled", "false"), join))
                .contains("topN=", "TopN");
    }

    @Test
    void joins() {
        assertAccepted(
                "applyJoin", "SELECT s, k, sum(v) FROM t JOIN (%s) USING (s) GROUP BY 1, 2".formatted(TOP_GROUPS));
    }

    @Test
    void partitionings() {
        assertAccepted("applyPartitioning", "SELECT k, array_agg(v ORDER BY v) FROM t GROUP BY k");
    }

    private void assertAccepted(String offer, String sql) {
        contract.accepted().clear();
        assertThat(computeActual(sql).getMaterializedRows())
                .as(sql)
                .containsExactlyInAnyOrderElementsOf(computeActual(
                        Session.builder(getSession()).setCatalog("iceberg").build(), sql));
        assertThat(contract.accepted()).as(sql).contains(offer);
    }

    private String explain(Session session, String sql) {
        return (String) computeScalar(session, "EXPLAIN " + sql);
    }
}
