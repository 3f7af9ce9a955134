package io.serac.suite;

import io.trino.testing.AbstractTestAggregations;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Tag;

@Tag("slow")
final class TestSeracAggregations extends AbstractTestAggregations {
    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        return SuiteRunner.start();
    }
}
