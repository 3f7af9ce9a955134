package io.serac.planner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.io.CleanupMode.ON_SUCCESS;

import com.google.common.io.Resources;
import io.trino.Session;
import io.trino.spi.QueryId;
import io.trino.sql.DynamicFilters;
import io.trino.sql.planner.plan.AggregationNode;
import io.trino.sql.planner.plan.ExchangeNode;
import io.trino.sql.planner.plan.FilterNode;
import io.trino.sql.planner.plan.JoinNode;
import io.trino.sql.planner.plan.OutputNode;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.ProjectNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trino.sql.planner.plan.TopNNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(PlannerQueries.Shared.class)
final class TestGoldenPlans {
    /** The file has comments, statements, and below each statement its plan, indented. */
    @Test
    void testPlans(PlannerQueries queries, @TempDir(cleanup = ON_SUCCESS) Path folder) throws IOException {
        String golden = Resources.toString(Resources.getResource(getClass(), "plans.txt"), UTF_8);
        PlannerQueries inWrittenOrder = queries.withSystem("join_reordering_strategy", "NONE")
                .withSystem("join_distribution_type", "BROADCAST");
        String actual = golden.lines()
                .filter(line -> !line.startsWith(" "))
                .map(line -> line + "\n" + (line.startsWith("SELECT") ? outline(inWrittenOrder, line) : ""))
                .collect(joining());
        Path copy = Files.writeString(folder.resolve("plans.txt"), actual);
        assertThat(actual).as("the plans in %s", copy).isEqualTo(golden);
    }

    @Test
    void testOtherCatalogsAreUntouched(PlannerQueries queries) {
        String sql = "SELECT mode, sum(IF(store > 2, price)) FROM %s.test.facts GROUP BY ROLLUP (mode)";
        PlannerQueries off = queries.with("planner_extension_enabled", "false");
        assertThat(queries.explain(sql.formatted("iceberg"))).isEqualTo(off.explain(sql.formatted("iceberg")));
        assertThat(queries.explain(sql.formatted("serac"))).contains(PlannerQueries.PARTIAL);
        assertThat(off.explain(sql.formatted("serac"))).doesNotContain("aggregation=");
    }

    @Test
    void testTooManyGroupsLeaveTrinosPlan(PlannerQueries queries) {
        PlannerQueries usual = queries.with("partial_aggregation_min_reduction", "8");
        String sql = "SELECT %s, sum(IF(store > 2, price)) FROM facts GROUP BY ROLLUP (%1$s)";
        assertThat(usual.explain(sql.formatted("mode"))).contains(PlannerQueries.PARTIAL);
        assertThat(outline(usual, sql.formatted("id")))
                .isEqualTo(outline(usual.with("planner_extension_enabled", "false"), sql.formatted("id")));
    }

    @Test
    void testMissesHaveReasons(PlannerQueries queries) {
        assertThat(reason(
                        queries.with("partial_aggregation_min_reduction", "8"),
                        "SELECT id, sum(1) FROM facts GROUP BY 1"))
                .contains("too many groups are expected for partial_aggregation_min_reduction");
        assertThat(reason(queries, "SELECT sum(x) FROM facts, UNNEST(sequence(1, store + 1)) t(x)"))
                .contains("Unnest");
        assertThat(reason(queries, "SELECT sum(1), histogram(store) FROM facts"))
                .contains("Serac does not compute this call of histogram");
        assertThat(reason(queries, "SELECT id FROM facts")).isEqualTo("[[null]]");
    }

    private static String reason(PlannerQueries queries, String sql) {
        QueryId query = queries.runner().executeWithPlan(queries.session(), sql).queryId();
        return queries.rows("SELECT reason_detail FROM system.scans WHERE query_id = '%s'".formatted(query))
                .toString();
    }

    private static String outline(PlannerQueries queries, String sql) {
        PlanNode plan = queries.runner()
                .inTransaction(
                        queries.session(), (Session session) -> queries.runner().createPlan(session, sql))
                .getRoot();
        return outline(plan, "    ");
    }

    private static String outline(PlanNode node, String indent) {
        Optional<String> line = describe(node);
        String deeper = line.isPresent() ? indent + "  " : indent;
        return line.map(text -> indent + text + "\n").orElse("")
                + node.getSources().stream()
                        .map(source -> outline(source, deeper))
                        .collect(joining());
    }

    /** Leaves out what only moves or renames rows, and the first half of a step that Trino has split. */
    private static Optional<String> describe(PlanNode node) {
        return switch (node) {
            case ExchangeNode exchange when exchange.getSources().size() > 1 -> Optional.of("Union");
            case OutputNode _, ExchangeNode _, ProjectNode _ -> Optional.empty();
            case AggregationNode aggregation ->
                Optional.of("Aggregate"
                                + aggregation.getAggregations().values().stream()
                                        .map(call -> call.getResolvedFunction()
                                                .name()
                                                .functionName()
                                                .replaceFirst("^\\$merge:(\\w+).*", "merge $1"))
                                        .sorted()
                                        .toList())
                        .filter(_ -> !aggregation.getStep().isOutputPartial());
            case FilterNode filter ->
                Optional.of("Filter")
                        .filter(_ -> !DynamicFilters.extractDynamicFilters(filter.getPredicate())
                                .getStaticConjuncts()
                                .isEmpty());
            case TopNNode topN -> Optional.of("TopN").filter(_ -> topN.getStep() != TopNNode.Step.PARTIAL);
            case JoinNode join -> Optional.of(join.getType().getJoinLabel());
            case TableScanNode scan ->
                Optional.of(scan.getTable().connectorHandle().toString().replaceAll("@\\d+", ""));
            default -> Optional.of(node.getClass().getSimpleName().replaceFirst("Node$", ""));
        };
    }
}
