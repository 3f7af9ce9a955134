package io.serac.tool.bench;

import static io.serac.tool.data.Warehouse.SCRATCH_SCHEMA;

import io.serac.tool.support.SqlClient;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataFile;

/** Times CREATE TABLE AS, once each, as it takes long. The bundled connector reads the tables back to compare them. */
final class WriteBenchmark {
    private static final String TABLE = "written";
    private static final String WARMUP_FILTER = " WHERE l_orderkey < 1000000";
    private static final String CHECKSUM =
            "SELECT count(*), checksum((l_orderkey, l_linenumber, l_extendedprice, l_shipdate, l_shipmode, l_comment)) FROM ";

    private final Testbed testbed;
    private final BenchmarkOptions options;

    WriteBenchmark(Testbed testbed, BenchmarkOptions options) {
        this.testbed = testbed;
        this.options = options;
    }

    void measure(Query query, Report report) throws IOException, SQLException {
        Comparison result = new Comparison(new Timings(), new Timings(), new Timings());
        try (SqlClient bundled = testbed.connect(Testbed.BUNDLED, SCRATCH_SCHEMA);
                SqlClient serac = testbed.connectSerac(SCRATCH_SCHEMA, Mode.UNCACHED)) {
            Optional<Long> bundledBytes =
                    options.peers().contains(Peer.ICEBERG) ? write(bundled, query, result.bundled()) : Optional.empty();
            Optional<Long> seracBytes = write(serac, query, result.serac());
            if (seracBytes.isPresent()) {
                // A query is named after the table that it copies.
                new Answer(bundled.execute(CHECKSUM + "bench." + query.name()))
                        .difference(new Answer(bundled.execute(CHECKSUM + TABLE)))
                        .ifPresent(result.serac()::reject);
                report.note("%s: Serac's files take %s, the bundled connector's %s"
                        .formatted(query, size(seracBytes), size(bundledBytes)));
            }
        }
        testbed.warehouse().dropScratchTable(TABLE);
        report.add(query, Mode.UNCACHED, result);
    }

    /** Gives the size of the data files, unless the statement fails. */
    private Optional<Long> write(SqlClient client, Query query, Timings timings) throws IOException {
        String sql = query.template().replace("{table}", TABLE);
        try {
            if (options.repeats().warmups() > 0) {
                testbed.warehouse().dropScratchTable(TABLE);
                client.execute(sql + WARMUP_FILTER);
            }
            testbed.warehouse().dropScratchTable(TABLE);
            timings.add(testbed.time(client, sql));
        } catch (SQLException e) {
            timings.fail(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
        List<DataFile> files = testbed.warehouse().dataFiles(testbed.warehouse().table(SCRATCH_SCHEMA, TABLE));
        return Optional.of(files.stream().mapToLong(DataFile::fileSizeInBytes).sum());
    }

    private static String size(Optional<Long> bytes) {
        return bytes.map(Report::megabytes).orElse("-");
    }
}
