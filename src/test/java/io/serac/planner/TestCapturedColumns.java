package io.serac.planner;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(PlannerQueries.Shared.class)
final class TestCapturedColumns {
    @Test
    void testColumnsThatALambdaCaptures(PlannerQueries queries) {
        queries.execute("CREATE TABLE t AS SELECT BIGINT '2' k, BIGINT '10' v, ARRAY[BIGINT '1', 5] a");
        assertThat(queries.rows("SELECT k + 1, try(CASE WHEN k > 1 THEN 10 / k END) FROM t"))
                .containsExactly("[3, 5]");
        assertThat(queries.rows("SELECT k, k + 1, try(CASE WHEN k > 1 THEN v / k END) FROM t"))
                .containsExactly("[2, 3, 5]");
        assertThat(queries.rows("SELECT v + 1, CASE k + 8 WHEN v THEN 1 ELSE 0 END FROM t"))
                .containsExactly("[11, 1]");
        assertThat(queries.rows("SELECT k * 2, transform(a, x -> if(x > k, v, 0))[2] FROM t"))
                .containsExactly("[4, 10]");
        assertThat(queries.with("planner_extension_enabled", "false")
                        .rows("SELECT k + 1, try(CASE WHEN k > 1 THEN 10 / k END) FROM t"))
                .containsExactly("[3, 5]");
    }
}
