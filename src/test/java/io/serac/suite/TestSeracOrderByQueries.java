package io.serac.suite;

import io.trino.testing.AbstractTestOrderByQueries;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Tag;

@Tag("slow")
final class TestSeracOrderByQueries extends AbstractTestOrderByQueries {
    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        return SuiteRunner.start();
    }
}
