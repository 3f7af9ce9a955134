package io.serac.connector.plan;

import static io.serac.testing.FinishedQueries.finalInfo;
import static io.trino.sql.planner.optimizations.PlanNodeSearcher.searchFrom;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

import io.serac.connector.session.Shortcut;
import io.serac.testing.SeracQueryRunner;
import io.serac.tool.support.TpchQueries;
import io.trino.Session;
import io.trino.execution.StageInfo;
import io.trino.operator.OperatorStats;
import io.trino.sql.planner.Plan;
import io.trino.sql.planner.plan.ExchangeNode;
import io.trino.sql.planner.plan.JoinNode;
import io.trino.testing.MaterializedResult;
import io.trino.testing.MaterializedRow;
import io.trino.testing.QueryRunner;
import io.trino.testing.QueryRunner.MaterializedResultWithPlan;
import io.trino.tpch.TpchTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Statistics and bucketing, judged by the plans that the engine makes of them on two nodes. */
@TestInstance(PER_CLASS)
class TestJoinPlans {
    @AutoClose
    private final QueryRunner runner =
            SeracQueryRunner.builder().setWorkerCount(1).build();

    private final Session partitionedJoins = Session.builder(runner.getDefaultSession())
            .setSystemProperty("join_distribution_type", "PARTITIONED")
            .build();

    TestJoinPlans() throws Exception {
        runner.createCatalog(
                "source", "tpch", Map.of("tpch.column-naming", "STANDARD", "tpch.double-type-mapping", "DECIMAL"));
        for (TpchTable<?> table : TpchTable.getTables()) {
            runner.execute(
                    "CREATE TABLE iceberg.test.%1$s AS SELECT * FROM source.tiny.%1$s".formatted(table.getTableName()));
        }
    }

    @Test
    void tpchGivesTheBundledConnectorsAnswersWithNoWorseJoins() {
        // The limit is scaled down with the data, so that the engine has the same choice to make as at scale factor 1
        Session serac = Session.builder(runner.getDefaultSession())
                .setSystemProperty("join_distribution_type", "AUTOMATIC")
                .setSystemProperty("join_max_broadcast_table_size", "1MB")
                // Whether a filter arrives in time would change the rows that are counted.
                .setSystemProperty("enable_dynamic_filtering", "false")
                .build();
        Session bundled = Session.builder(serac).setCatalog("iceberg").build();
        for (int query = 1; query <= TpchQueries.COUNT; query++) {
            MaterializedResultWithPlan ours = runner.executeWithPlan(serac, TpchQueries.text(query));
            MaterializedResultWithPlan theirs = runner.executeWithPlan(bundled, TpchQueries.text(query));
            assertThat(ours.result().getMaterializedRows())
                    .as("Q" + query)
                    .containsExactlyInAnyOrderElementsOf(theirs.result().getMaterializedRows());
            // A join may be partitioned where the bundled connector broadcasts, but only for a far smaller hash table.
            long allowed = partitionedJoins(ours) > partitionedJoins(theirs)
                    ? buildRows(theirs) / 2
                    : buildRows(theirs) * 3 / 2 + 100;
            assertThat(buildRows(ours)).as("Q" + query).isLessThanOrEqualTo(allowed);
        }
    }

    @Test
    void pushedDownGroupsKeepTheirKeysStatistics() {
        List<MaterializedRow> groups = statistics("SELECT l_shipmode, count(*) FROM lineitem GROUP BY 1");
        assertThat(groups.getFirst().getField(2)).isEqualTo(7.0);
        assertThat(groups.getLast().getField(4)).isEqualTo(7.0);
    }

    @Test
    void estimatesAllowForEnforcedFilters() {
        for (String condition : List.of(
                "l_shipdate < DATE '1994-01-01'",
                "l_shipmode = 'AIR'",
                "l_shipmode NOT IN ('AIR', 'RAIL')",
                "l_quantity BETWEEN 10 AND 19",
                "l_partkey = 77 OR l_suppkey = 5",
                "year(l_shipdate) = 1995",
                "l_quantity * 2 > 50",
                "l_commitdate < l_receiptdate")) {
            double actual = (long) runner.execute("SELECT count(*) FROM iceberg.test.lineitem WHERE " + condition)
                    .getOnlyValue();
            assertThat((double) statistics("SELECT l_orderkey FROM lineitem WHERE " + condition)
                            .getLast()
                            .getField(4))
                    .as(condition)
                    .isCloseTo(actual, withinPercentage(25));
        }
    }

    @Test
    void columnStatisticsAreTheBundledConnectorsAndNarrowWithTheFilter() {
        assertThat(statistics("SELECT * FROM orders")).isEqualTo(statistics("SELECT * FROM iceberg.test.orders"));
        assertThat(statistics(
                                "SELECT o_orderdate FROM orders WHERE o_orderdate BETWEEN DATE '1995-01-01' AND DATE '1995-01-31'")
                        .getFirst()
                        .getFields()
                        .subList(5, 7))
                .containsExactly("1995-01-01", "1995-01-31");
        assertThat(statistics("SELECT year(o_orderdate) FROM orders").getFirst().getFields())
                .containsExactly("_col0", null, 7.0, 0.0, null, "1992", "1998");
    }

    @Test
    void tablesBucketedAlikeJoinWithoutAShuffle() {
        createBucketed("orders_8", "orders", "'bucket(o_custkey, 8)'");
        createBucketed("customer_8", "customer", "'c_mktsegment', 'bucket(c_custkey, 8)'");
        createBucketed("customer_4", "customer", "'bucket(c_custkey, 4)'");
        String join = "SELECT sum(o_totalprice), max(c_name), count(*) FROM %s FULL JOIN %s ON o_custkey = c_custkey";
        MaterializedResult expected = runner.execute(join.formatted("iceberg.test.orders", "iceberg.test.customer"));

        assertShuffles(partitionedJoins, join.formatted("orders_8", "customer_8"), expected, 0);
        assertShuffles(partitionedJoins, join.formatted("orders_8", "customer_4"), expected, 1);
        assertShuffles(partitionedJoins, join.formatted("orders_8", "customer"), expected, 1);
        assertShuffles(
                SeracQueryRunner.without(partitionedJoins, Shortcut.BUCKET_EXECUTION),
                join.formatted("orders_8", "customer_8"),
                expected,
                2);

        // Files from before the change of spec hold rows of every bucket
        runner.execute(
                "ALTER TABLE iceberg.test.customer_4 SET PROPERTIES partitioning = ARRAY['bucket(c_custkey, 8)']");
        assertShuffles(partitionedJoins, join.formatted("orders_8", "customer_4"), expected, 1);
    }

    @Test
    void severalBucketKeysAndNullsMeetTheirShuffledRows() {
        runner.execute("CREATE TABLE iceberg.test.pairs AS SELECT nullif(n_regionkey, 1) a, n_name b FROM nation");
        createBucketed("pairs_bucketed", "pairs", "'bucket(a, 2)', 'bucket(b, 3)'");
        String union =
                "SELECT count(*), count(r.b) FROM (SELECT a, b, row_number() OVER (PARTITION BY a, b) n FROM %s) l LEFT JOIN pairs r ON l.a = r.a AND l.b = r.b WHERE n = 1";
        MaterializedResult expected = runner.execute(union.formatted("iceberg.test.pairs"));
        assertThat(expected.getMaterializedRows().getFirst().getFields()).containsExactly(25L, 20L);
        assertShuffles(partitionedJoins, union.formatted("pairs_bucketed"), expected, 1);
    }

    private void createBucketed(String name, String source, String partitioning) {
        runner.execute("CREATE TABLE iceberg.test.%s WITH (partitioning = ARRAY[%s]) AS SELECT * FROM iceberg.test.%s"
                .formatted(name, partitioning, source));
    }

    private void assertShuffles(Session session, String sql, MaterializedResult expected, int shuffles) {
        MaterializedResultWithPlan executed = runner.executeWithPlan(session, sql);
        assertThat(executed.result().getMaterializedRows()).as(sql).isEqualTo(expected.getMaterializedRows());
        assertThat(searchFrom(plan(executed).getRoot())
                        .where(node -> node instanceof ExchangeNode exchange
                                && exchange.getScope() == ExchangeNode.Scope.REMOTE
                                && exchange.getType() == ExchangeNode.Type.REPARTITION)
                        .count())
                .as(sql)
                .isEqualTo(shuffles);
    }

    private static int partitionedJoins(MaterializedResultWithPlan executed) {
        return searchFrom(plan(executed).getRoot())
                .where(node -> node instanceof JoinNode join
                        && join.getDistributionType().equals(Optional.of(JoinNode.DistributionType.PARTITIONED)))
                .count();
    }

    /** The rows put into hash tables. A broadcast side counts once, on however many nodes its probe side ran. */
    private long buildRows(MaterializedResultWithPlan executed) {
        long rows = 0;
        for (StageInfo stage :
                finalInfo(runner, executed.queryId()).getStages().orElseThrow().getStages()) {
            for (OperatorStats operator : stage.stageStats().getOperatorSummaries()) {
                if (operator.getOperatorType().equals("HashBuilderOperator")) {
                    boolean broadcast = searchFrom(plan(executed).getRoot())
                            .where(node -> node.getId().equals(operator.getPlanNodeId())
                                    && node instanceof JoinNode join
                                    && join.getDistributionType()
                                            .equals(Optional.of(JoinNode.DistributionType.REPLICATED)))
                            .matches();
                    rows += operator.getInputPositions()
                            / (broadcast ? stage.tasks().size() : 1);
                }
            }
        }
        return rows;
    }

    private static Plan plan(MaterializedResultWithPlan executed) {
        return executed.queryPlan().orElseThrow();
    }

    private List<MaterializedRow> statistics(String query) {
        return runner.execute("SHOW STATS FOR (" + query + ")").getMaterializedRows();
    }
}
