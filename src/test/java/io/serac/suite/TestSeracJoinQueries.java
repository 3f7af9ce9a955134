package io.serac.suite;

import io.trino.testing.AbstractTestJoinQueries;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Tag;

@Tag("slow")
final class TestSeracJoinQueries extends AbstractTestJoinQueries {
    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        return SuiteRunner.start();
    }
}
