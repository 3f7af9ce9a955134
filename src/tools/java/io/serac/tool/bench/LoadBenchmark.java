package io.serac.tool.bench;

import static io.serac.tool.data.Warehouse.SCRATCH_SCHEMA;

import com.google.common.base.Throwables;
import com.google.common.math.Quantiles;
import io.serac.tool.data.TableReplica;
import io.serac.tool.server.Gauge;
import io.serac.tool.support.Progress;
import io.serac.tool.support.SqlClient;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** Many dashboard clients at once, while the bundled connector changes the table under them. */
final class LoadBenchmark {
    private static final List<Integer> CLIENTS = List.of(16, 64);
    /** Checking an answer takes the bundled connector a second or more, so only a sample is checked. */
    private static final int CHECKED_ANSWERS = 12;
    /** The window slides by an hour a round, and starts again after a year. */
    private static final int WINDOWS = 24 * 365;

    private static final Duration LOAD_DURATION = Duration.ofSeconds(20);
    private static final Duration SOAK_DURATION = Duration.ofMinutes(15);
    private static final int SOAK_STAGES = 5;

    private static final double NANOS_PER_SECOND = 1e9;

    private final Testbed testbed;
    private final BenchmarkOptions options;
    private final List<Query> queries;
    private final Report report;

    LoadBenchmark(Testbed testbed, BenchmarkOptions options, List<Query> queries, Report report) {
        this.testbed = testbed;
        this.options = options;
        this.queries = queries;
        this.report = report;
    }

    void measure() throws IOException, SQLException, InterruptedException {
        Duration duration = options.repeats().loadDuration().orElse(LOAD_DURATION);
        for (int clients : CLIENTS) {
            try (SqlClient serac = testbed.connectSerac(
                            SCRATCH_SCHEMA, testbed.modes(QueryGroup.LOAD).getFirst());
                    SqlClient bundled = testbed.connect(Testbed.BUNDLED, SCRATCH_SCHEMA)) {
                double seracRate = measure("load", Testbed.SERAC, serac, clients, duration);
                if (options.peers().contains(Peer.ICEBERG)) {
                    double bundledRate = measure("load", Testbed.BUNDLED, bundled, clients, duration);
                    report.note(String.format(
                            Locale.ROOT,
                            "load/%s_clients: %.2fx the bundled connector's throughput",
                            clients,
                            seracRate / bundledRate));
                }
            }
        }
    }

    /** Keeps the load up in stages, each on a new table, and says after each what the server holds on to. */
    void soak() throws IOException, SQLException, InterruptedException {
        Duration duration =
                options.repeats().loadDuration().orElse(SOAK_DURATION).dividedBy(SOAK_STAGES);
        try (SqlClient serac = testbed.connectSerac(SCRATCH_SCHEMA, Mode.WARM)) {
            for (int stage = 1; stage <= SOAK_STAGES; stage++) {
                measure("soak/" + stage, Testbed.SERAC, serac, CLIENTS.getFirst(), duration);
                long cached = testbed.cachedBytes();
                report.note("soak/%s: %s in caches, %s of other live heap, %s threads, %s open files"
                        .formatted(
                                stage,
                                Report.megabytes(cached),
                                Report.megabytes(testbed.measure(Gauge.LIVE_HEAP_BYTES) - cached),
                                testbed.measure(Gauge.THREADS),
                                testbed.measure(Gauge.OPEN_FILES)));
            }
        }
    }

    /** Gives the queries served a second, until the last that was sent in time has been answered. */
    private double measure(String label, String engine, SqlClient client, int clients, Duration duration)
            throws IOException, SQLException, InterruptedException {
        String name = "%s/%s_clients, %s".formatted(label, clients, engine);
        ConcurrentWriter writer = new ConcurrentWriter(new TableReplica(testbed.warehouse(), "sales", 1));
        Queue<Reply> replies = new ConcurrentLinkedQueue<>();
        try (Progress _ = new Progress(name);
                SqlClient bundled = testbed.connect(Testbed.BUNDLED, SCRATCH_SCHEMA);
                ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Query query : queries) {
                client.execute(query.sql(0));
            }
            long start = System.nanoTime();
            BooleanSupplier running = () -> System.nanoTime() - start < duration.toNanos();
            AtomicInteger sent = new AtomicInteger(queries.size());
            Future<?> changes = threads.submit(() -> {
                writer.run(bundled, running);
                return null;
            });
            Callable<Void> dashboard = () -> {
                while (running.getAsBoolean()) {
                    replies.add(ask(client, sent.getAndIncrement(), writer));
                }
                return null;
            };
            List<Future<?>> tasks = new ArrayList<>(threads.invokeAll(Collections.nCopies(clients, dashboard)));
            double rate = replies.size() / ((System.nanoTime() - start) / NANOS_PER_SECOND);
            tasks.add(changes);
            for (Future<?> task : tasks) {
                try {
                    task.get();
                } catch (ExecutionException e) {
                    report.fault(name + ": " + Throwables.getRootCause(e).getMessage());
                }
            }
            if (!replies.isEmpty()) {
                Map<Integer, Double> seconds = Quantiles.percentiles()
                        .indexes(50, 99)
                        .compute(replies.stream().map(Reply::seconds).toList());
                report.note(String.format(
                        Locale.ROOT,
                        "%s: %.2f queries/s, p50 %.2f s, p99 %.2f s, beside %s commits",
                        name,
                        rate,
                        seconds.get(50),
                        seconds.get(99),
                        writer.commits()));
            }
            if (engine.equals(Testbed.SERAC)) {
                check(name, replies, writer, bundled);
            }
            return rate;
        }
    }

    private Reply ask(SqlClient client, int number, ConcurrentWriter writer) throws SQLException {
        String sql = queries.get(number % queries.size()).sql(number / queries.size() % WINDOWS);
        int before = writer.commits();
        long start = System.nanoTime();
        List<List<Object>> rows = client.execute(sql);
        double seconds = (System.nanoTime() - start) / NANOS_PER_SECOND;
        return new Reply(sql, rows, seconds, before, writer.commits());
    }

    private void check(String name, Queue<Reply> replies, ConcurrentWriter writer, SqlClient bundled)
            throws SQLException {
        List<Reply> sample = new ArrayList<>(replies);
        Collections.shuffle(sample, new Random(1));
        for (Reply reply : sample.subList(0, Math.min(CHECKED_ANSWERS, sample.size()))) {
            if (!isRight(reply, writer.snapshotsBetween(reply.commitsBefore(), reply.commitsAfter()), bundled)) {
                report.fault(name + ": WRONG ANSWER for every snapshot of its time: " + reply.sql());
            }
        }
    }

    private static boolean isRight(Reply reply, List<Long> snapshots, SqlClient bundled) throws SQLException {
        for (long snapshot : snapshots) {
            String pinned = reply.sql().replace("FROM sales", "FROM sales FOR VERSION AS OF " + snapshot);
            if (new Answer(bundled.execute(pinned))
                    .difference(new Answer(reply.rows()))
                    .isEmpty()) {
                return true;
            }
        }
        return false;
    }

    private record Reply(String sql, List<List<Object>> rows, double seconds, int commitsBefore, int commitsAfter) {}
}
