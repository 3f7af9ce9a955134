package io.serac.tool.bench;

import com.google.common.io.MoreFiles;
import io.serac.tool.data.Warehouse;
import io.serac.tool.server.Gauge;
import io.serac.tool.server.ServerLayout;
import io.serac.tool.server.TrinoCluster;
import io.serac.tool.server.TrinoServer;
import io.serac.tool.support.SqlClient;
import io.serac.tool.support.ToolException;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One server or cluster in which Serac and the bundled connector read the same tables. */
final class Testbed implements AutoCloseable {
    static final String SERAC = "serac";
    static final String BUNDLED = "iceberg";
    static final String BUNDLED_UNCACHED = "iceberg_cold";
    static final String FLUSH_CACHES = "CALL system.flush_caches()";

    private static final double NANOS_PER_MILLI = 1e6;

    private final BenchmarkOptions options;
    private final Map<String, String> modeCatalog;
    private final Warehouse warehouse;
    private final TrinoCluster cluster;

    /** @param modeCatalog the {@link Mode#catalog} of the modes that run here */
    Testbed(BenchmarkOptions options, Map<String, String> modeCatalog, Path directory, Path data)
            throws IOException, InterruptedException, SQLException {
        this.options = options;
        this.modeCatalog = modeCatalog;
        ServerLayout coordinator = layout(directory, data);
        options.server().planner().ifPresent(coordinator::addPlanner);
        List<ServerLayout> workers = new ArrayList<>();
        for (int worker = 1; worker <= options.server().workers(); worker++) {
            workers.add(layout(directory.resolve(workerName(worker)), data));
        }
        warehouse = new Warehouse(data);
        cluster = TrinoCluster.start(coordinator, workers);
    }

    private ServerLayout layout(Path directory, Path data) throws IOException {
        BenchmarkOptions.Server settings = options.server();
        ServerLayout layout =
                new ServerLayout(directory, data).addSerac(settings.plugin()).addJvmOption("-Xmx" + settings.heap());
        // Trino would keep each finished query for a quarter of an hour, which hides what the connectors keep.
        layout.addJvmOption("-Dquery.min-expire-age=5s").addJvmOption("-Dtask.info.max-age=5s");
        // The groups that change tables need the bundled connector even when it is not measured.
        layout.addBundledConnector(
                        BUNDLED,
                        Map.of(
                                "iceberg.parquet-footer-cache.type",
                                "MEMORY",
                                "iceberg.parquet-footer-cache.memory.max-size",
                                "256MB"))
                .addBundledConnector(BUNDLED_UNCACHED, Map.of("iceberg.metadata-cache.enabled", "false"))
                .deriveCatalog(SERAC, SERAC, modeCatalog)
                .deriveCatalog(SERAC, SERAC, settings.catalog());
        if (!settings.latency().isZero()) {
            layout.addStorageLatency(settings.latency());
        }
        if (settings.recording().isPresent()) {
            layout.addJvmOption("-XX:+UnlockDiagnosticVMOptions").addJvmOption("-XX:+DebugNonSafepoints");
        }
        return layout;
    }

    private static String workerName(int worker) {
        return "worker-" + worker;
    }

    Warehouse warehouse() {
        return warehouse;
    }

    /** Those of the group's modes that this server's catalog is set up for. */
    List<Mode> modes(QueryGroup group) {
        return options.modes(group).stream().filter(this::serves).toList();
    }

    boolean serves(Mode mode) {
        return mode.catalog().equals(modeCatalog);
    }

    SqlClient connectSerac(String schema, Mode mode) throws SQLException {
        Map<String, String> session = new HashMap<>();
        mode.session().forEach((name, value) -> session.put(SERAC + "." + name, value));
        options.session().forEach((name, value) -> session.put(SERAC + "." + name, value));
        return cluster.coordinator().connect(SERAC, schema, session);
    }

    SqlClient connect(String catalog, String schema) throws SQLException {
        return cluster.coordinator().connect(catalog, schema, Map.of());
    }

    Execution time(SqlClient client, String sql) throws IOException, SQLException {
        long cpu = measure(Gauge.CPU_NANOS);
        long start = System.nanoTime();
        List<List<Object>> rows = client.execute(sql);
        long wall = System.nanoTime() - start;
        return new Execution(rows, wall / NANOS_PER_MILLI, (measure(Gauge.CPU_NANOS) - cpu) / NANOS_PER_MILLI);
    }

    /** The sum over all nodes. */
    long measure(Gauge gauge) throws IOException {
        return cluster.measure(gauge);
    }

    /** What Serac believes that its caches hold. */
    long cachedBytes() throws SQLException {
        try (SqlClient client = connect(SERAC, "system")) {
            return Long.parseLong(
                    client.column("SELECT coalesce(sum(bytes), 0) FROM caches").getFirst());
        }
    }

    void startRecording() throws IOException, InterruptedException {
        for (TrinoServer node : cluster.nodes()) {
            diagnose(node, "JFR.start", "name=bench", "settings=profile");
        }
    }

    /** The workers' recordings go beside the coordinator's, as {@code NAME-worker-1.jfr} and so on. */
    void saveRecording(Path file) throws IOException, InterruptedException {
        List<TrinoServer> nodes = cluster.nodes();
        for (int node = 0; node < nodes.size(); node++) {
            Path target = node == 0
                    ? file
                    : file.resolveSibling(
                            "%s-%s.jfr".formatted(MoreFiles.getNameWithoutExtension(file), workerName(node)));
            diagnose(nodes.get(node), "JFR.stop", "name=bench", "filename=\"" + target + "\"");
        }
    }

    private static void diagnose(TrinoServer node, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "jcmd").toString());
        command.add(Long.toString(node.process().pid()));
        command.addAll(List.of(arguments));
        if (new ProcessBuilder(command)
                        .redirectOutput(Redirect.DISCARD)
                        .redirectError(Redirect.INHERIT)
                        .start()
                        .waitFor()
                != 0) {
            throw new ToolException("jcmd " + arguments[0] + " failed");
        }
    }

    @Override
    public void close() {
        cluster.close();
        warehouse.close();
    }
}
