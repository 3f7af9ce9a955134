package io.serac.tool.bench;

import io.serac.tool.data.BenchmarkTables;
import io.serac.tool.support.Checkout;
import io.serac.tool.support.Progress;
import io.serac.tool.support.SharedSqlite;
import io.serac.tool.support.SqlClient;
import io.serac.tool.support.SqlScript;
import io.serac.tool.support.TextTable;
import io.serac.tool.support.ToolException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code bin/serac bench}: makes the tables, starts the server, and measures the chosen groups. */
final class Benchmark {
    private final BenchmarkOptions options;
    private final Map<QueryGroup, List<Query>> queries = new LinkedHashMap<>();
    /** A node has one cache budget, so modes with different catalog properties each get a server of their own. */
    private final List<Map<String, String>> catalogs;

    private final Report report = new Report(System.out);

    private Benchmark(BenchmarkOptions options) throws IOException {
        this.options = options;
        for (QueryGroup group : options.groups()) {
            List<Query> chosen = BenchmarkQueries.of(group).stream()
                    .filter(query -> options.queryFilter().test(query.toString()))
                    .toList();
            if (!chosen.isEmpty()) {
                queries.put(group, chosen);
            }
        }
        if (queries.isEmpty() && options.statements().isEmpty()) {
            throw new ToolException("--query matches no query in " + options.groups());
        }
        catalogs = Stream.concat(
                        queries.keySet().stream().flatMap(group -> options.modes(group).stream()),
                        options.statements().stream().map(_ -> options.statementMode()))
                .map(Mode::catalog)
                .distinct()
                .toList();
        if (catalogs.size() > 1 && options.server().recording().isPresent()) {
            throw new ToolException("--jfr records one server, and the mode tight needs its own; measure it apart");
        }
    }

    static void run(BenchmarkOptions options) throws IOException, InterruptedException, SQLException {
        Benchmark benchmark = new Benchmark(options);
        Path data = Files.createDirectories(Checkout.benchmarkDirectory());
        try (FileChannel lock =
                FileChannel.open(data.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            if (lock.tryLock() == null) {
                throw new ToolException("another benchmark is using " + data);
            }
            SharedSqlite.removeLock(data);
            benchmark.run(data, data.resolve("server"));
        }
    }

    private void run(Path data, Path serverDirectory) throws IOException, InterruptedException, SQLException {
        List<String> schemas = new ArrayList<>(List.of(BenchmarkTables.SCHEMA));
        if (queries.containsKey(QueryGroup.TPCDS)) {
            schemas.add(BenchmarkTables.TPCDS_SCHEMA);
        }
        new BenchmarkTables(data).make(schemas, serverDirectory);

        for (Map<String, String> catalog : catalogs) {
            SharedSqlite.removeLock(data);
            try (Testbed testbed = new Testbed(options, catalog, serverDirectory, data)) {
                run(testbed);
            }
        }
        report.printSummary();
        if (report.faults() > 0) {
            throw new ToolException(
                    "some queries failed or gave wrong answers; the server's log is in " + serverDirectory);
        }
    }

    private void run(Testbed testbed) throws IOException, InterruptedException, SQLException {
        Optional<Path> recording = options.server().recording();
        if (!queries.isEmpty()) {
            warmServer(testbed);
        }
        if (recording.isPresent()) {
            testbed.startRecording();
        }
        for (Map.Entry<QueryGroup, List<Query>> group : queries.entrySet()) {
            if (!testbed.modes(group.getKey()).isEmpty()) {
                measure(testbed, group.getKey(), group.getValue());
            }
        }
        if (testbed.serves(options.statementMode())) {
            executeStatements(testbed);
        }
        if (recording.isPresent()) {
            testbed.saveRecording(recording.get());
        }
    }

    /** Until the JIT has compiled Trino's own planner and scheduler, their time hides the connectors'. */
    private void warmServer(Testbed testbed) throws SQLException {
        List<String> templates = SqlScript.statements(SqlScript.text(Benchmark.class, "warmup.sql"));
        try (Progress _ = new Progress("Warming up");
                SqlClient bundled = testbed.connect(Testbed.BUNDLED, BenchmarkTables.SCHEMA);
                SqlClient serac = testbed.connectSerac(BenchmarkTables.SCHEMA, Mode.WARM)) {
            for (int run = 0; run < options.repeats().serverWarmups(); run++) {
                SqlClient client = run % 2 == 1 && options.peers().contains(Peer.ICEBERG) ? bundled : serac;
                client.execute(Query.expand(templates.get(run / 2 % templates.size()), run));
            }
        }
    }

    private void measure(Testbed testbed, QueryGroup group, List<Query> chosen)
            throws IOException, InterruptedException, SQLException {
        switch (group) {
            case LOAD -> new LoadBenchmark(testbed, options, chosen, report).measure();
            case SOAK -> new LoadBenchmark(testbed, options, chosen, report).soak();
            case MEMORY -> new MemoryBenchmark(testbed, report).measure(chosen);
            case SCALE -> new ScaleBenchmark(testbed, options, report).measure(chosen);
            case WRITE -> {
                for (Query query : chosen) {
                    new WriteBenchmark(testbed, options).measure(query, report);
                }
            }
            default -> {
                try (QueryBenchmark benchmark = new QueryBenchmark(testbed, options, group)) {
                    for (Query query : chosen) {
                        benchmark.measure(query, report);
                        if (options.explain()) {
                            benchmark.explain(query);
                        }
                    }
                }
            }
        }
    }

    private void executeStatements(Testbed testbed) throws IOException, SQLException {
        try (SqlClient client = testbed.connectSerac(BenchmarkTables.SCHEMA, options.statementMode())) {
            for (int index = 0; index < options.statements().size(); index++) {
                String sql = Query.expand(options.statements().get(index), index);
                System.out.printf("%n%s;%n", sql);
                try {
                    Execution run = testbed.time(client, sql);
                    TextTable.lines(run.rows()).forEach(System.out::println);
                    System.out.printf("(%.0f ms, %.0f ms of CPU)%n", run.wallMillis(), run.cpuMillis());
                } catch (SQLException e) {
                    System.out.println(e.getMessage());
                    report.fault(String.valueOf(e.getMessage()));
                }
            }
        }
    }
}
