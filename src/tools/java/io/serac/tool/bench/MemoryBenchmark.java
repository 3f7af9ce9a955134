package io.serac.tool.bench;

import io.serac.tool.data.BenchmarkTables;
import io.serac.tool.server.Gauge;
import io.serac.tool.support.Progress;
import io.serac.tool.support.SqlClient;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Compares what the caches are accounted at, after each group's queries, with the heap that a flush really frees. */
final class MemoryBenchmark {
    private static final double TOLERANCE = 0.2;
    /** Trino forgets finished queries and tasks in this time, which would otherwise count as freed by the flush. */
    private static final Duration SETTLING = Duration.ofSeconds(7);

    private final Testbed testbed;
    private final Report report;

    MemoryBenchmark(Testbed testbed, Report report) {
        this.testbed = testbed;
        this.report = report;
    }

    void measure(List<Query> queries) throws IOException, SQLException, InterruptedException {
        try (SqlClient client = testbed.connectSerac(BenchmarkTables.SCHEMA, Mode.WARM)) {
            for (QueryGroup group :
                    queries.stream().map(Query::group).distinct().toList()) {
                try (Progress _ = new Progress("memory/" + group)) {
                    client.execute(Testbed.FLUSH_CACHES);
                    for (Query query : queries) {
                        if (query.group() == group) {
                            client.execute(query.sql(0));
                        }
                    }
                    compare(group, client);
                }
            }
        }
    }

    private void compare(QueryGroup group, SqlClient client) throws IOException, SQLException, InterruptedException {
        long accounted = testbed.cachedBytes();
        Thread.sleep(SETTLING);
        long full = testbed.measure(Gauge.LIVE_HEAP_BYTES);
        client.execute(Testbed.FLUSH_CACHES);
        long freed = full - testbed.measure(Gauge.LIVE_HEAP_BYTES);
        double ratio = (double) accounted / freed;
        String line = String.format(
                Locale.ROOT,
                "memory/%s: accounted %s, retained %s (%.2fx)",
                group,
                Report.megabytes(accounted),
                Report.megabytes(freed),
                ratio);
        if (Math.abs(ratio - 1) > TOLERANCE) {
            report.fault(line);
        } else {
            report.note(line);
        }
    }
}
