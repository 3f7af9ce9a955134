package io.serac.tool.bench;

import static java.util.Objects.requireNonNull;

import io.serac.tool.bench.Contender.Kind;
import io.serac.tool.data.BenchmarkTables;
import io.serac.tool.data.TableReplica;
import io.serac.tool.data.Warehouse;
import io.serac.tool.support.SqlClient;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Measures a group of read queries, one at a time, in each of its modes. */
final class QueryBenchmark implements AutoCloseable {
    private static final int REFRESH_SCALE = 10;

    private final Testbed testbed;
    private final BenchmarkOptions options;
    private final AlternatingRuns.Change change;
    private final Map<Mode, SqlClient> serac = new EnumMap<>(Mode.class);
    private final Optional<SqlClient> bundled;
    private final Optional<SqlClient> bundledUncached;
    private final Optional<SqlClient> duckDb;

    QueryBenchmark(Testbed testbed, BenchmarkOptions options, QueryGroup group) throws IOException, SQLException {
        this.testbed = testbed;
        this.options = options;
        String schema = switch (group) {
            case TPCDS -> BenchmarkTables.TPCDS_SCHEMA;
            case REFRESH -> Warehouse.SCRATCH_SCHEMA;
            default -> BenchmarkTables.SCHEMA;
        };
        change = group == QueryGroup.REFRESH
                ? new TableReplica(testbed.warehouse(), "sales", REFRESH_SCALE)::appendOneFile
                : AlternatingRuns.Change.NONE;
        for (Mode mode : testbed.modes(group)) {
            serac.put(mode, testbed.connectSerac(schema, mode));
        }
        boolean withBundled = options.peers().contains(Peer.ICEBERG);
        bundled = withBundled ? Optional.of(testbed.connect(Testbed.BUNDLED, schema)) : Optional.empty();
        bundledUncached =
                withBundled ? Optional.of(testbed.connect(Testbed.BUNDLED_UNCACHED, schema)) : Optional.empty();
        // The added latency does not reach DuckDB.
        boolean withDuckDb = options.peers().contains(Peer.DUCKDB)
                && group.comparesWithDuckDb()
                && options.server().latency().isZero();
        duckDb = withDuckDb ? Optional.of(DuckDb.connect(testbed.warehouse())) : Optional.empty();
    }

    void measure(Query query, Report report) throws IOException {
        AlternatingRuns runs = new AlternatingRuns(testbed, query, change);
        int warmups = options.repeats().warmups();
        List<Mode> cached =
                serac.keySet().stream().filter(mode -> mode != Mode.COLD).toList();
        if (!cached.isEmpty()) {
            measure(runs, cached, 0, warmups).forEach((mode, result) -> report.add(query, mode, result));
        }
        if (serac.containsKey(Mode.COLD)) {
            // A flush would spoil the other modes, so this one runs after them, on code that they have warmed.
            int coldWarmups = cached.isEmpty() ? warmups : 0;
            measure(runs, List.of(Mode.COLD), warmups - coldWarmups, coldWarmups)
                    .forEach((mode, result) -> report.add(query, mode, result));
        }
    }

    private Map<Mode, Comparison> measure(AlternatingRuns runs, List<Mode> modes, int firstRun, int warmups)
            throws IOException {
        boolean cold = modes.contains(Mode.COLD);
        Timings bundledTimings = new Timings();
        Timings duckDbTimings = new Timings();
        List<Contender> contenders = new ArrayList<>();
        Map<Mode, Comparison> results = new EnumMap<>(Mode.class);
        (cold ? bundledUncached : bundled)
                .ifPresent(client -> contenders.add(new Contender(Kind.BUNDLED, client, bundledTimings)));
        for (Mode mode : modes) {
            Timings timings = new Timings();
            contenders.add(
                    new Contender(cold ? Kind.SERAC_FLUSHED : Kind.SERAC, requireNonNull(serac.get(mode)), timings));
            results.put(mode, new Comparison(timings, bundledTimings, duckDbTimings));
        }
        if (!cold && DuckDb.canRun(runs.query())) {
            duckDb.ifPresent(client -> contenders.add(new Contender(Kind.DUCKDB, client, duckDbTimings)));
        }
        runs.run(contenders, firstRun, warmups, options.repeats().runs());
        return results;
    }

    void explain(Query query) {
        int nextRun = options.repeats().warmups() + options.repeats().runs();
        serac.forEach((mode, client) -> {
            System.out.printf("%n%s, %s:%n", query, mode);
            try {
                if (mode == Mode.COLD) {
                    client.execute(Testbed.FLUSH_CACHES);
                }
                client.column("EXPLAIN ANALYZE VERBOSE " + query.sql(nextRun)).forEach(System.out::println);
            } catch (SQLException e) {
                System.out.println(e.getMessage());
            }
        });
    }

    @Override
    public void close() throws SQLException {
        List<SqlClient> clients = new ArrayList<>(serac.values());
        List.of(bundled, bundledUncached, duckDb).forEach(peer -> peer.ifPresent(clients::add));
        for (SqlClient client : clients) {
            client.close();
        }
    }
}
