package io.serac.suite;

import io.trino.testing.AbstractTestWindowQueries;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Tag;

@Tag("slow")
final class TestSeracWindowQueries extends AbstractTestWindowQueries {
    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        QueryRunner runner = SuiteRunner.start();
        // Two tests expect the lengths of these strings, which Iceberg does not keep.
        runner.execute("ALTER TABLE orders RENAME TO stored_orders");
        runner.execute("""
                CREATE VIEW orders AS
                SELECT orderkey, custkey, CAST(orderstatus AS varchar(1)) orderstatus, totalprice, orderdate, orderpriority,
                    CAST(clerk AS varchar(15)) clerk, shippriority, comment
                FROM stored_orders""");
        return runner;
    }
}
