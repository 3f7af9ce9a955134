package io.serac.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.testing.SeracQueryRunner;
import io.serac.tool.support.Command;
import io.trino.Session;
import io.trino.testing.QueryRunner;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Statements over far more data than fits the heap, on one node with default settings. */
@Tag("slow")
final class TestSmallHeap {
    private static final String DOCUMENTS = """
            CREATE TABLE IF NOT EXISTS docs AS
            SELECT a * 1000 + b id, CAST(a * 1000 + b AS varchar) || rpad('', 2000, 'x') body
            FROM UNNEST(sequence(0, 199)) x(a), UNNEST(sequence(0, 999)) y(b)""";

    private enum Scenario {
        WIDE_GROUPS {
            @Override
            void run(QueryRunner runner) {
                runner.execute(DOCUMENTS);
                assertRows(runner, "SELECT count(DISTINCT body) FROM docs", "[[200000]]");
                assertRows(
                        runner,
                        "SELECT count(*), sum(length(m)) FROM (SELECT id, max(body) m FROM docs GROUP BY id)",
                        "[[200000, 401088890]]");
            }
        },
        REPEATED_STRINGS_IN_ARRAYS {
            @Override
            void run(QueryRunner runner) {
                runner.execute("""
                        CREATE TABLE arrays AS
                        SELECT i, ARRAY[ARRAY[rpad('0', 100000, 'y'), rpad('1', 100000, 'y'), rpad('2', 100000, 'y')][i % 3 + 1]] arr
                        FROM UNNEST(sequence(0, 8999)) u(i)""");
                assertRows(runner, "SELECT sum(cardinality(arr)) FROM arrays", "[[9000]]");
            }
        },
        TOP_N_WITH_TIES {
            @Override
            void run(QueryRunner runner) {
                runner.execute("""
                        CREATE TABLE ties AS
                        SELECT a * 1000 + b id, IF(b % 20 = 0, rpad('b', 500, 'x'), rpad('a', 500, 'x')) msg
                        FROM UNNEST(sequence(0, 1499)) x(a), UNNEST(sequence(0, 999)) y(b)""");
                assertRows(runner, "SELECT id FROM ties ORDER BY msg, id LIMIT 3", "[[1], [2], [3]]");
            }
        },
        TOP_N_OF_LONG_STRINGS {
            @Override
            void run(QueryRunner runner) {
                runner.execute("""
                        CREATE TABLE long_strings AS
                        SELECT i, CAST(1000 - i AS varchar) || concat_ws('', repeat(rpad('', 1000, 'x'), 900)) a
                        FROM UNNEST(sequence(1, 900)) u(i)""");
                assertRows(runner, "SELECT i FROM long_strings ORDER BY a LIMIT 3", "[[900], [899], [898]]");
            }
        },
        SORTED_WRITE {
            @Override
            void run(QueryRunner runner) {
                runner.execute(DOCUMENTS);
                assertRows(runner, """
                        CREATE TABLE sorted WITH (partitioning = ARRAY['p'], sorted_by = ARRAY['id']) AS
                        SELECT id, id % 8 p, body FROM docs, (VALUES 1, 2)""", "[[400000]]");
            }
        },
        MANY_GROUPS_IN_ONE_FILE {
            @Override
            void run(QueryRunner runner) {
                Session staleStatistics = Session.builder(runner.getDefaultSession())
                        .setCatalogSessionProperty("serac", "collect_extended_statistics_on_write", "false")
                        .setSystemProperty("task_max_writer_count", "1")
                        .build();
                runner.execute(
                        staleStatistics,
                        "CREATE TABLE groups AS SELECT BIGINT '1' id, BIGINT '1' v FROM UNNEST(sequence(1, 100))");
                runner.execute(staleStatistics, "ANALYZE groups");
                runner.execute(
                        staleStatistics,
                        "INSERT INTO groups SELECT a * 10000 + b, b FROM UNNEST(sequence(0, 599)) x(a), UNNEST(sequence(0, 9999)) y(b)");
                assertRows(runner, """
                        SELECT count(*), max(s), max(c), max(m)
                        FROM (SELECT id, sum(v) s, count(*) c, max(v) m FROM groups GROUP BY id)""", "[[6000000, 9999, 101, 9999]]");
            }
        };

        abstract void run(QueryRunner runner);
    }

    /** The system property {@code serac.scenarios} chooses some, by a pattern for their names. */
    @Test
    void testEveryStatementCompletes(@TempDir Path folder) throws Exception {
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx2g",
                "-XX:+UseG1GC",
                "-XX:+ExitOnOutOfMemoryError",
                "--add-modules=jdk.incubator.vector",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-Djdk.attach.allowAttachSelf=true",
                "-Djava.io.tmpdir=" + folder,
                TestSmallHeap.class.getName(),
                System.getProperty("serac.scenarios", ".*"));
        Command result = Command.run(folder, Map.of("CLASSPATH", System.getProperty("java.class.path")), command);
        assertThat(result.successfulOutput() + result.errors()).contains("Completed");
    }

    public static void main(String[] arguments) {
        try (QueryRunner runner = SeracQueryRunner.builder().build()) {

            for (Scenario scenario : Scenario.values()) {
                if (scenario.name().matches(arguments[0])) {
                    scenario.run(runner);
                    System.out.println("Completed " + scenario);
                }
            }
        } catch (Exception | AssertionError e) {
            e.printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }

    private static void assertRows(QueryRunner runner, String sql, String expected) {
        assertThat(runner.execute(sql).getMaterializedRows().stream()
                        .map(row -> row.getFields())
                        .toList())
                .as(sql)
                .hasToString(expected);
    }
}
