package io.serac.tool.server;

import io.serac.tool.support.SqlClient;
import io.serac.tool.support.ToolException;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A supervised coordinator and its workers, each in a process of its own. Without workers, it runs queries itself. */
public final class TrinoCluster implements AutoCloseable {
    private static final Duration JOIN_LIMIT = Duration.ofMinutes(2);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

    private final List<TrinoServer> nodes = new ArrayList<>();

    private TrinoCluster() {}

    public static TrinoCluster start(ServerLayout coordinator, List<ServerLayout> workers)
            throws IOException, InterruptedException, SQLException {
        TrinoCluster cluster = new TrinoCluster();
        try {
            cluster.nodes.add(
                    workers.isEmpty()
                            ? TrinoServer.startSupervised(coordinator)
                            : TrinoServer.startCoordinator(coordinator, TrinoServer.freePort()));
            for (ServerLayout worker : workers) {
                cluster.nodes.add(TrinoServer.startWorker(worker, cluster.coordinator()));
            }
            cluster.awaitAllNodes();
        } catch (IOException | InterruptedException | SQLException | RuntimeException e) {
            cluster.close();
            throw e;
        }
        return cluster;
    }

    private void awaitAllNodes() throws SQLException, InterruptedException {
        Instant deadline = Instant.now().plus(JOIN_LIMIT);
        try (SqlClient client = coordinator().connect("system", "runtime", Map.of())) {
            while (client.execute("SELECT node_id FROM nodes WHERE state = 'active'")
                            .size()
                    < nodes.size()) {
                if (Instant.now().isAfter(deadline)) {
                    throw new ToolException(
                            "the workers did not join the coordinator in %s minutes".formatted(JOIN_LIMIT.toMinutes()));
                }
                Thread.sleep(POLL_INTERVAL);
            }
        }
    }

    public TrinoServer coordinator() {
        return nodes.getFirst();
    }

    /** The coordinator, then the workers. */
    public List<TrinoServer> nodes() {
        return List.copyOf(nodes);
    }

    /** The sum over all nodes. */
    public long measure(Gauge gauge) throws IOException {
        long total = 0;
        for (TrinoServer node : nodes) {
            total += node.measure(gauge);
        }
        return total;
    }

    @Override
    public void close() {
        nodes.forEach(TrinoServer::close);
    }
}
