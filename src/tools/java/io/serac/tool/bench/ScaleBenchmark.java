package io.serac.tool.bench;

import io.serac.tool.data.ScaledTable;
import io.serac.tool.data.Warehouse;
import io.serac.tool.support.Progress;
import io.serac.tool.support.SqlClient;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** Measures Serac on tables that differ tenfold in one dimension. Each query checks its own answer. */
final class ScaleBenchmark {
    private static final int FACTOR = 10;

    private final Testbed testbed;
    private final BenchmarkOptions options;
    private final Report report;

    ScaleBenchmark(Testbed testbed, BenchmarkOptions options, Report report) {
        this.testbed = testbed;
        this.options = options;
        this.report = report;
    }

    /** A query is named after its {@link ScaledTable}. */
    void measure(List<Query> queries) throws IOException, SQLException {
        try (SqlClient client = testbed.connectSerac(Warehouse.SCRATCH_SCHEMA, Mode.WARM)) {
            for (Query query : queries) {
                ScaledTable table = ScaledTable.valueOf(query.name().toUpperCase(Locale.ROOT));
                try (Progress _ = new Progress(query.toString())) {
                    // The large one goes first, so that the small one does not pay for cold code.
                    for (int size : List.of(table.size() * FACTOR, table.size())) {
                        table.make(testbed.warehouse(), query.name(), size);
                        measure(client, query, size);
                    }
                    testbed.warehouse().dropScratchTable(query.name());
                }
            }
        }
    }

    private void measure(SqlClient client, Query query, int size) throws IOException, SQLException {
        String sql = query.template().replace("{size}", Integer.toString(size));
        Timings cold = new Timings();
        Timings warm = new Timings();
        for (int run = 0; run < options.repeats().runs(); run++) {
            client.execute(Testbed.FLUSH_CACHES);
            for (Timings timings : List.of(cold, warm)) {
                Execution result = testbed.time(client, sql);
                timings.add(result);
                if (!result.rows().equals(List.of(List.of(true)))) {
                    report.fault("%s, %s: WRONG ANSWER".formatted(query, size));
                }
            }
        }
        report.note(String.format(
                Locale.ROOT,
                "%s, %,d: cold %.0f ms, warm %.0f ms, %s cached",
                query,
                size,
                cold.medianWall(),
                warm.medianWall(),
                Report.megabytes(testbed.cachedBytes())));
    }
}
