package io.serac.tool.server;

import static java.util.stream.Collectors.joining;

import io.serac.tool.support.Progress;
import io.serac.tool.support.SqlClient;
import io.serac.tool.support.ToolException;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Predicate;

/** A real Trino server in a process of its own, on loopback. */
public final class TrinoServer implements AutoCloseable {
    public static final String HOST = "127.0.0.1";

    private static final Duration START_LIMIT = Duration.ofMinutes(5);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

    private final Process process;
    private final int port;

    private TrinoServer(Process process, int port) {
        this.process = process;
        this.port = port;
    }

    /** Starts a server on a free port. It ends when it is closed, or when this process does. */
    public static TrinoServer startSupervised(ServerLayout layout) throws IOException, InterruptedException {
        int port = freePort();
        return start(supervised(layout, port), layout.log(), port, TrinoServer::runsQueries);
    }

    /** Starts a supervised coordinator, which runs no query until it has a worker. */
    public static TrinoServer startCoordinator(ServerLayout layout, int port) throws IOException, InterruptedException {
        layout.addJvmOption("-Dnode-scheduler.include-coordinator=false");
        return start(supervised(layout, port), layout.log(), port, _ -> true);
    }

    /** Starts a supervised worker of {@code coordinator}. */
    public static TrinoServer startWorker(ServerLayout layout, TrinoServer coordinator)
            throws IOException, InterruptedException {
        int port = freePort();
        layout.addJvmOption("-Dcoordinator=false")
                .addJvmOption("-Ddiscovery.uri=http://%s:%s".formatted(HOST, coordinator.port));
        return start(supervised(layout, port), layout.log(), port, _ -> true);
    }

    private static ProcessBuilder supervised(ServerLayout layout, int port) throws IOException {
        return layout.addJvmOption("-D" + ServerMain.SUPERVISED + "=true")
                .process(port)
                .redirectError(layout.log().toFile());
    }

    /** Starts a server that outlives this process. */
    public static TrinoServer startDetached(ServerLayout layout, int port) throws IOException, InterruptedException {
        ProcessBuilder process = layout.process(port)
                .redirectInput(Redirect.DISCARD.file())
                .redirectErrorStream(true)
                .redirectOutput(layout.log().toFile());
        return start(process, layout.log(), port, TrinoServer::runsQueries);
    }

    public static int freePort() throws IOException {
        return bind(0);
    }

    public static boolean isFree(int port) throws IOException {
        try {
            bind(port);
            return true;
        } catch (BindException _) {
            return false;
        }
    }

    private static int bind(int port) throws IOException {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.ofLiteral(HOST))) {
            return socket.getLocalPort();
        }
    }

    private static TrinoServer start(ProcessBuilder builder, Path log, int port, Predicate<TrinoServer> ready)
            throws IOException, InterruptedException {
        TrinoServer server = new TrinoServer(builder.start(), port);
        // The server ignores Ctrl-C, and nobody else knows of it until it has started.
        Thread abandon = new Thread(server::close);
        Runtime.getRuntime().addShutdownHook(abandon);
        try (Progress _ = new Progress("Starting Trino on " + HOST + ":" + port)) {
            server.awaitStart(log, ready);
        } catch (IOException | InterruptedException | RuntimeException e) {
            server.close();
            throw e;
        }
        Runtime.getRuntime().removeShutdownHook(abandon);
        return server;
    }

    private void awaitStart(Path log, Predicate<TrinoServer> ready) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(START_LIMIT);
        while (!Files.readString(log).contains("======== SERVER STARTED ========") || !ready.test(this)) {
            if (!process.isAlive()) {
                throw new ToolException("the server did not start: %s (see %s)".formatted(firstError(log), log));
            }
            if (Instant.now().isAfter(deadline)) {
                throw new ToolException(
                        "the server did not start in %s minutes (see %s)".formatted(START_LIMIT.toMinutes(), log));
            }
            Thread.sleep(POLL_INTERVAL);
        }
    }

    /** A started server takes a moment more to count itself as a worker. */
    private boolean runsQueries() {
        try (SqlClient client = connect("system", "runtime", Map.of())) {
            return !client.execute("SELECT node_id FROM nodes WHERE state = 'active'")
                    .isEmpty();
        } catch (SQLException _) {
            return false;
        }
    }

    private static String firstError(Path log) throws IOException {
        List<String> lines = Files.readAllLines(log);
        // Configuration errors come as a numbered list, and others as a log record.
        return lines.stream()
                .filter(line -> line.startsWith("1) "))
                .map(line -> line.substring("1) ".length()))
                .findFirst()
                .or(() -> lines.stream()
                        .filter(line -> line.contains("ERROR"))
                        .map(line -> line.substring(line.lastIndexOf('\t') + 1))
                        .findFirst())
                .orElse(lines.isEmpty() ? "it logged nothing" : lines.getLast());
    }

    public int port() {
        return port;
    }

    public ProcessHandle process() {
        return process.toHandle();
    }

    /** Connects in UTC, so that answers do not depend on the machine. */
    public SqlClient connect(String catalog, String schema, Map<String, String> session) throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("user", "serac");
        properties.setProperty("timezone", "UTC");
        if (!session.isEmpty()) {
            properties.setProperty(
                    "sessionProperties",
                    session.entrySet().stream()
                            .map(entry -> entry.getKey() + ":" + entry.getValue())
                            .collect(joining(";")));
        }
        return new SqlClient("jdbc:trino://%s:%s/%s/%s".formatted(HOST, port, catalog, schema), properties);
    }

    /** Asks a supervised server about its own process. */
    public synchronized long measure(Gauge gauge) throws IOException {
        process.getOutputStream().write(gauge.ordinal());
        process.getOutputStream().flush();
        BufferedReader replies = process.inputReader();
        for (String line = replies.readLine(); line != null; line = replies.readLine()) {
            if (line.startsWith(ServerMain.REPLY)) {
                return Long.parseLong(line.substring(ServerMain.REPLY.length()));
            }
            System.err.println(line);
        }
        throw new ToolException("the server has exited");
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
