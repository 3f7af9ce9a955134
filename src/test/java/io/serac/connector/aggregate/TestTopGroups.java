package io.serac.connector.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

import io.serac.testing.SeracQueryRunner;
import io.trino.testing.MaterializedRow;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

@TestInstance(PER_CLASS)
@ExtendWith(Queries.Shared.class)
class TestTopGroups {
    private Queries queries;

    @BeforeAll
    void createTables(Queries shared) {
        queries = shared;
        queries.write("CREATE TABLE ranked_parts AS SELECT partkey, orderkey, quantity FROM tpch.tiny.lineitem", """
                CREATE TABLE ranked_oddities AS SELECT * FROM (VALUES
                    ('nan', nan()), ('null', NULL), ('high', infinity()), ('low', -infinity()), (NULL, 1), ('b', 2), ('a', 2)
                ) AS t (name, amount)""");
    }

    @Test
    void nullsAndNaNSortAsInTrino() {
        for (String order : List.of("ASC NULLS FIRST", "ASC NULLS LAST", "DESC NULLS FIRST", "DESC NULLS LAST")) {
            for (int limit : List.of(1, 3, 100)) {
                assertSortedBySerac(
                        queries,
                        "SELECT name, sum(amount) FROM ranked_oddities GROUP BY 1 ORDER BY 2 %s, 1 %s LIMIT %s"
                                .formatted(order, order, limit));
            }
        }
    }

    @Test
    void keysBreakTies() {
        assertThat(queries.text("SELECT name FROM ranked_oddities GROUP BY 1 ORDER BY count(*) LIMIT 2"))
                .isEqualTo("[[a], [b]]");
    }

    @Test
    void orderSurvivesWhatTrinoDoesAfterwards() {
        String top = " FROM ranked_parts GROUP BY partkey ORDER BY sum(quantity) DESC, partkey ";
        assertSortedBySerac(queries, "SELECT partkey" + top + "LIMIT 250");
        assertInOrder(queries, "SELECT format('%s: %s', partkey, count(*))" + top + "LIMIT 250");
        assertSortedBySerac(queries, "SELECT partkey, avg(orderkey)" + top + "OFFSET 200 LIMIT 50");
        assertSortedBySerac(queries, "SELECT DISTINCT partkey FROM ranked_parts ORDER BY 1 DESC LIMIT 7");
        assertSortedBySerac(
                queries, "SELECT partkey FROM ranked_parts WHERE quantity * 2 = 3 GROUP BY 1 ORDER BY 1 LIMIT 7");
    }

    @Test
    void laterFiltersAndAggregatesSeeOnlyTheTopGroups() {
        String top = "(SELECT partkey, count(*) AS n FROM ranked_parts GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 20)";
        queries.assertRight("SELECT * FROM %s WHERE partkey > 1000".formatted(top));
        queries.assertRight("SELECT count(*), sum(n) FROM " + top);
        queries.assertRight("SELECT 1 FROM " + top);
        queries.assertRight("SELECT * FROM %s ORDER BY partkey LIMIT 3".formatted(top));
    }

    @Test
    void groupsOfEveryPassCompete() {
        assertSortedBySerac(
                queries.with("aggregation_max_memory", "300kB"),
                "SELECT orderkey, sum(quantity) FROM ranked_parts GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 30");
    }

    @Test
    void longerResultsAreSortedByTrino() {
        assertThat(queries.explain("SELECT partkey FROM ranked_parts GROUP BY 1 ORDER BY count(*) LIMIT 251"))
                .contains("aggregation=", "TopN")
                .doesNotContain("topN=");
    }

    private static void assertSortedBySerac(Queries queries, String sql) {
        assertThat(queries.explain(sql)).as(sql).contains("topN=", "TopN");
        assertInOrder(queries, sql);
    }

    private static void assertInOrder(Queries queries, String sql) {
        List<MaterializedRow> expected = queries.runner()
                .execute(SeracQueryRunner.withoutShortcuts(queries.session()), sql)
                .getMaterializedRows();
        assertThat(queries.execute(sql).getMaterializedRows().toString())
                .as(sql)
                .isEqualTo(expected.toString());
    }
}
