package io.serac.connector;

import static io.trino.spi.StandardErrorCode.GENERIC_INTERNAL_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import com.google.common.io.Resources;
import io.serac.metrics.Counter;
import io.serac.testing.PushdownContract;
import io.serac.testing.QueryCounters;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.MaterializedResult;
import io.trino.testing.QueryFailedException;
import io.trino.testing.QueryRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the cases of {@code cases.sql}, whose head describes their form. {@code -Dserac.cases=FILE} runs another file. */
final class TestSqlCases extends AbstractTestQueryFramework {
    private static final JsonMapper JSON = new JsonMapper();
    private static final String SESSION = "-- session: ";
    private static final String BUNDLED = "/* bundled */";
    private static final Pattern FILE_LIMIT = Pattern.compile("reads at most (\\d+) files");
    private static final Pattern FINAL_ORDER = Pattern.compile(".*ORDER BY ([^()]|\\([^()]*\\))*");
    private static final DateTimeFormatter ZONED_TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS VV");

    @Override
    protected QueryRunner createQueryRunner() throws Exception {
        return SeracQueryRunner.builder().checkContract(new PushdownContract()).build();
    }

    @TestFactory
    Stream<DynamicTest> cases() throws IOException {
        String file = System.getProperty("serac.cases");
        String text = file == null
                ? Resources.toString(Resources.getResource(getClass(), "cases.sql"), UTF_8)
                : Files.readString(Path.of(file));
        return Splitter.on("\n-- case: ")
                .splitToStream("\n" + text)
                .skip(1)
                .map(script -> script.lines().toList())
                .map(lines ->
                        dynamicTest(lines.getFirst(), () -> run(lines.getFirst(), lines.subList(1, lines.size()))));
    }

    private void run(String name, List<String> lines) throws IOException {
        assertUpdate("CREATE SCHEMA " + name);
        Session session = Session.builder(getSession()).setSchema(name).build();
        for (String line : lines) {
            if (line.startsWith(SESSION)) {
                List<String> setting = Splitter.on('=').limit(2).splitToList(line.substring(SESSION.length()));
                session = SeracQueryRunner.with(session, setting.getFirst(), setting.getLast());
            } else if (!line.isBlank() && !line.startsWith("--")) {
                List<String> parts = Splitter.on(" --> ").splitToList(line);
                Session catalog = line.startsWith(BUNDLED) ? bundled(session) : session;
                if (parts.size() == 1) {
                    computeActual(catalog, line);
                } else {
                    check(catalog, parts.getFirst(), parts.getLast());
                }
            }
        }
    }

    private void check(Session session, String sql, String expected) throws IOException {
        Matcher fileLimit = FILE_LIMIT.matcher(expected);
        if (expected.equals("refused")) {
            QueryFailedException failure =
                    catchThrowableOfType(QueryFailedException.class, () -> computeActual(session, sql));
            assertThat(failure).as(sql).isNotNull();
            assertThat(getQueryRunner()
                            .getCoordinator()
                            .getFullQueryInfo(failure.getQueryId())
                            .getErrorCode())
                    .as("%s: %s", sql, failure.getMessage())
                    .isNotEqualTo(GENERIC_INTERNAL_ERROR.toErrorCode());
        } else if (fileLimit.matches()) {
            QueryCounters counters = QueryCounters.run(getQueryRunner(), session, sql);
            assertThat(filesUsed(counters)).as(sql).isBetween(1L, Long.valueOf(fileLimit.group(1)));
            if (sql.startsWith("SELECT")) {
                assertRows(sql, rows(counters.result()), rows(computeActual(bundled(session), sql)));
            }
        } else if (expected.equals("as the bundled connector")) {
            assertRows(sql, rows(computeActual(session, sql)), rows(computeActual(bundled(session), sql)));
        } else {
            List<String> rows = Streams.stream(JSON.readTree(expected))
                    .map(JsonNode::toString)
                    .toList();
            assertRows(sql, rows(computeActual(session, sql)), rows);
        }
    }

    /** A plain scan counts the files that it plans, and an aggregation how it answers each. */
    private static long filesUsed(QueryCounters counters) {
        long answered = Stream.of(Counter.values())
                .filter(counter -> counter.name().startsWith("FILES_ANSWERED"))
                .mapToLong(counters::get)
                .sum();
        return Math.max(counters.get(Counter.FILES_PLANNED), answered);
    }

    private static void assertRows(String sql, List<String> actual, List<String> expected) {
        boolean ordered = FINAL_ORDER.matcher(sql).matches();
        assertThat(abbreviated(ordered ? actual : actual.stream().sorted().toList()))
                .as(sql)
                .isEqualTo(abbreviated(
                        ordered ? expected : expected.stream().sorted().toList()));
    }

    /** Some cases have megabytes of rows, which would drown the message of a failure. */
    private static List<String> abbreviated(List<String> rows) {
        return rows.stream()
                .map(row -> row.length() > 200 ? row.substring(0, 20) + "...#" + row.hashCode() : row)
                .toList();
    }

    private static List<String> rows(MaterializedResult result) {
        return result.getMaterializedRows().stream()
                .map(row -> row.getFields().stream()
                        .map(value -> value instanceof ZonedDateTime time ? ZONED_TIME.format(time) : value)
                        .toList())
                .map(values -> JSON.valueToTree(values).toString())
                .toList();
    }

    private static Session bundled(Session session) {
        return Session.builder(session).setCatalog("iceberg").build();
    }
}
