package io.serac.suite;

import io.trino.testing.AbstractTestWindowQueries;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Tag;

@Tag("slow")
final class TestSeracWindowQueries extends AbstractTestWindowQueries {
    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        return SuiteRunner.start();
    }
}
