package io.serac.connector.aggregate;

import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.SELECT_COLUMN;
import static io.trino.testing.TestingAccessControlManager.privilege;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.spi.security.Identity;
import io.trino.testing.QueryRunner.MaterializedResultWithPlan;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Queries.Shared.class)
class TestMissReasons {
    private final Queries queries;

    TestMissReasons(Queries queries) {
        this.queries = queries;
    }

    @BeforeAll
    static void createTables(Queries queries) {
        queries.write("""
                CREATE TABLE misses WITH (partitioning = ARRAY['part']) AS
                SELECT n % 3 part, n amount, n % 2 divisor, 'x' || CAST(n AS varchar) label, ARRAY[n] list
                FROM UNNEST(sequence(1, 300)) t(n)""");
    }

    @Test
    void eachMissIsNamedAndQuoted() {
        assertMiss(
                "SELECT count(*), skewness(amount * 7919e0) FROM misses",
                DeclineReason.UNSUPPORTED_FUNCTION,
                "7919",
                "Serac does not compute skewness(computed(amount)).");
        assertMiss(
                "SELECT max(list) FROM misses",
                DeclineReason.UNSUPPORTED_TYPE,
                "max(list)",
                "Serac does not compute max(list) over array.");
        assertMiss(
                "SELECT list, count(*) FROM misses GROUP BY 1",
                DeclineReason.UNSUPPORTED_TYPE,
                "group by list",
                "Serac does not group by list, of type array.");
        assertMiss(
                "SELECT sum(amount) FROM misses WHERE part = 1 AND levenshtein_distance(label, 'secret') > 2",
                DeclineReason.UNSUPPORTED_FILTER,
                "levenshtein_distance(label, 'secret')",
                "Serac does not evaluate levenshtein_distance(label, ?). The planner extension may");
        assertMiss(
                "SELECT sum(amount) FROM misses WHERE CASE divisor WHEN 1 THEN amount WHEN 5 THEN 2 END > 7",
                DeclineReason.UNSUPPORTED_FILTER,
                "did not offer the filter",
                "Trino did not offer the filter on divisor, amount, as happens with CASE");
        assertMiss(
                "SELECT soundex(label), count(*) FROM misses GROUP BY 1",
                DeclineReason.UNSUPPORTED_EXPRESSION,
                "soundex(label)",
                "Serac does not evaluate soundex(label).");
        assertMiss(
                "SELECT sum(amount / (amount * 2 - 101)) FROM misses",
                DeclineReason.EXPRESSION_MAY_FAIL,
                "amount / ((amount * 2) - 101)",
                "The table's bounds do not rule out an error in amount / ((amount * ?) - ?).");
        assertMiss(
                "SELECT part, sum(amount) FROM misses GROUP BY ROLLUP (part)",
                DeclineReason.NOT_OFFERED,
                "Trino offered no aggregate",
                "ROLLUP, UNION and a join. The planner extension");
        assertMiss(
                queries.with("aggregation_max_groups", "10"),
                "SELECT part, count(DISTINCT amount) FROM misses GROUP BY 1",
                DeclineReason.TOO_MANY_GROUPS,
                "part, amount",
                "Too many groups of part, amount are expected: see aggregation_max_groups. The planner extension");
        assertMiss(
                queries.with("aggregate_cache_enabled", "false"),
                "SELECT sum(amount) FROM misses",
                DeclineReason.CACHE_DISABLED,
                "is false",
                "aggregate_cache_enabled is false.");
    }

    @Test
    void onlyTheScanThatMissedHasAReason() {
        assertThat(scans(queries, """
                        SELECT (SELECT sum(amount) FROM misses), (SELECT skewness(amount) FROM misses WHERE part = 1),
                            (SELECT label FROM misses WHERE part = 2 LIMIT 1)""", "aggregated, reason"))
                .isEqualTo("[[false, null], [false, unsupported_function], [true, null]]");
    }

    @Test
    void aSummaryThatIsNotKeptIsAMiss() {
        queries.write("CREATE TABLE wide_groups AS SELECT orderkey, comment FROM tpch.tiny.orders");
        assertThat(scans(
                        queries.with("aggregation_max_memory", "400kB"),
                        "SELECT comment, sum(orderkey) FROM wide_groups GROUP BY 1",
                        "aggregated, reason"))
                .isEqualTo("[[true, summary_too_large]]");
    }

    @Test
    void aLongExpressionIsCutShort() {
        String sql = "SELECT count(*) FROM misses WHERE soundex(" + "label || ".repeat(40) + "label) > 'a'";
        assertThat(scans(queries, sql, "length(reason_detail) < 400, reason"))
                .isEqualTo("[[true, unsupported_filter]]");
    }

    @Test
    void scansShowHowFilesWereAnswered() {
        Queries alice = queries.with(Session.builder(queries.session())
                .setIdentity(Identity.ofUser("alice"))
                .setSource("Apache Superset"));
        String files = "files_from_metadata, files_from_deletes, files_from_summaries, files_read, files_skipped";
        String sql = "SELECT sum(amount + 104729) FROM misses WHERE part < 2";
        assertThat(scans(alice, sql, "user, source, table_name, " + files))
                .isEqualTo("[[alice, Apache Superset, misses, 0, 0, 0, 2, 1]]");
        assertThat(scans(alice, sql, files + ", bytes_read")).isEqualTo("[[0, 0, 2, 0, 1, 0]]");
        assertThat(scans(alice, "SELECT count(*) FROM misses", files)).isEqualTo("[[3, 0, 0, 0, 0]]");
        assertThat(scans(
                        alice.with("data_cache_enabled", "false"),
                        "SELECT label FROM misses",
                        files + ", bytes_read > 0"))
                .isEqualTo("[[0, 0, 0, 3, 0, true]]");

        assertThat(queries.text("SHOW TABLES FROM system")).contains("[scans]");
        assertThat(queries.text("SELECT column_name FROM information_schema.columns WHERE table_schema = 'system'"))
                .contains("[files_from_summaries]", "[query_start]");
        assertTrinoExceptionThrownBy(() -> queries.execute("DROP VIEW system.scans"))
                .hasMessageContaining("system.scans is built in");
    }

    @Test
    void aUserSeesNoTableOrColumnThatTheyMayNotRead() {
        queries.write("CREATE TABLE salaries AS SELECT 1e0 salary");
        queries.execute("SELECT skewness(salary) FROM salaries");
        String sql = "SELECT reason, reason_detail FROM system.scans WHERE table_name = 'salaries'";
        try {
            queries.runner()
                    .getAccessControl()
                    .deny(
                            privilege("outsider", "salaries", SELECT_COLUMN),
                            privilege("clerk", "salaries.salary", SELECT_COLUMN));
            assertThat(as("outsider").text(sql)).isEqualTo("[]");
            assertThat(as("outsider").text("SELECT * FROM system.scan_plans")).doesNotContain("salar");
            assertThat(as("clerk").text(sql)).isEqualTo("[[unsupported_function, null]]");
            assertThat(as("manager").text(sql))
                    .isEqualTo("[[unsupported_function, Serac does not compute skewness(salary).]]");
        } finally {
            queries.runner().getAccessControl().reset();
        }
    }

    @Test
    void onlyTheLatestScansAreKept() {
        Map<String, String> properties = new HashMap<>(SeracQueryRunner.catalogProperties(queries.runner()));
        properties.put("serac.scan-history.max-scans", "2");
        queries.runner().createCatalog("short_history", "serac", properties);
        for (int part = 0; part < 3; part++) {
            as("user" + part)
                    .execute("SELECT label FROM short_history."
                            + queries.session().getSchema().orElseThrow() + ".misses");
        }
        assertThat(queries.text("SELECT user FROM short_history.system.scans")).isEqualTo("[[user1], [user2]]");
        assertThat(queries.text("SELECT count(*) FROM short_history.system.scan_work"))
                .isEqualTo("[[2]]");
    }

    private Queries as(String user) {
        return queries.with(Session.builder(queries.session()).setIdentity(Identity.ofUser(user)));
    }

    private void assertMiss(String sql, DeclineReason reason, String explained, String recorded) {
        assertMiss(queries, sql, reason, explained, recorded);
    }

    private static void assertMiss(
            Queries queries, String sql, DeclineReason reason, String explained, String recorded) {
        MaterializedResultWithPlan result =
                queries.runner().executeWithPlan(queries.session(), "EXPLAIN ANALYZE VERBOSE " + sql);
        String plan = (String) result.result().getOnlyValue();
        assertThat(plan).contains("'" + reason.metricName() + "' = ");
        assertThat(plan.lines().filter(line -> line.contains("'" + reason.metricName() + ": ")))
                .as(plan)
                .singleElement()
                .asString()
                .contains(explained);
        assertThat(queries.scans(result.queryId(), "reason, reason_detail"))
                .startsWith("[[" + reason.historyName() + ", ")
                .contains(recorded)
                .doesNotContain("7919", "secret", "101");
    }

    private static String scans(Queries queries, String sql, String columns) {
        return queries.scans(
                queries.runner().executeWithPlan(queries.session(), sql).queryId(), columns);
    }
}
