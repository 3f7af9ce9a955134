package io.serac.tool.bench;

import io.serac.tool.data.TableReplica;
import io.serac.tool.support.SqlClient;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/** Appends to, deletes from and compacts one month of {@code sales} in turn, and remembers each snapshot. */
final class ConcurrentWriter {
    private static final Duration PAUSE = Duration.ofSeconds(2);
    private static final String MONTH =
            "ts >= TIMESTAMP '1995-03-01 00:00:00' AND ts < TIMESTAMP '1995-04-01 00:00:00'";
    private static final List<String> CHANGES = List.of(
            "INSERT INTO sales SELECT * FROM bench.sales WHERE " + MONTH + " AND l_partkey % 100 = {i} % 100",
            "DELETE FROM sales WHERE " + MONTH + " AND l_partkey % 100 = {i} % 100",
            "ALTER TABLE sales EXECUTE optimize WHERE " + MONTH);

    private final TableReplica table;
    private final List<Long> snapshots = new CopyOnWriteArrayList<>();

    ConcurrentWriter(TableReplica table) {
        this.table = table;
        snapshots.add(table.currentSnapshotId());
    }

    void run(SqlClient client, BooleanSupplier running) throws SQLException, InterruptedException {
        for (int change = 0; running.getAsBoolean(); change++) {
            try {
                client.execute(Query.expand(CHANGES.get(change % CHANGES.size()), change));
            } finally {
                // A change that reports a failure may have committed all the same
                snapshots.add(table.currentSnapshotId());
            }
            Thread.sleep(PAUSE);
        }
    }

    /** The number of changes that are known to be committed. One more may be visible already. */
    int commits() {
        return snapshots.size() - 1;
    }

    /** The snapshots that a query may have read, given {@link #commits} before and after it. */
    List<Long> snapshotsBetween(int before, int after) {
        return snapshots.subList(before, Math.min(after + 2, snapshots.size()));
    }
}
