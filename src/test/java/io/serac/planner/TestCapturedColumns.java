package io.serac.planner;

import io.serac.testing.SeracQueryRunner;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Test;

final class TestCapturedColumns extends AbstractTestQueryFramework {
    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        return SeracQueryRunner.builder().withPlannerExtension().build();
    }

    @Test
    void testColumnsThatALambdaCaptures() {
        assertUpdate("CREATE TABLE t AS SELECT BIGINT '2' k, BIGINT '10' v, ARRAY[BIGINT '1', 5] a", 1);
        assertQuery("SELECT k + 1, try(CASE WHEN k > 1 THEN 10 / k END) FROM t", "VALUES (3, 5)");
        assertQuery("SELECT k, k + 1, try(CASE WHEN k > 1 THEN v / k END) FROM t", "VALUES (2, 3, 5)");
        assertQuery("SELECT v + 1, CASE k + 8 WHEN v THEN 1 ELSE 0 END FROM t", "VALUES (11, 1)");
        assertQuery("SELECT k * 2, transform(a, x -> if(x > k, v, 0))[2] FROM t", "VALUES (4, 10)");
    }
}
