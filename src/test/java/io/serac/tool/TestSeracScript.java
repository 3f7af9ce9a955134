package io.serac.tool;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.tool.server.TrinoServer;
import io.serac.tool.support.Checkout;
import io.serac.tool.support.Command;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code bin/serac} as a user runs it: through a link, from another folder, with spaces in every path. */
final class TestSeracScript {
    private Path directory;

    @BeforeEach
    void linkScript(@TempDir Path temporary) throws IOException {
        directory = Files.createDirectory(temporary.resolve("my work"));
        Files.createSymbolicLink(directory.resolve("serac"), Checkout.root().resolve("bin/serac"));
    }

    @AfterEach
    void stopServer() throws Exception {
        serac("stop").successfulOutput();
    }

    @Test
    void testHelp() throws Exception {
        assertThat(serac("--help").successfulOutput())
                .contains("demo", "test [--services]", "start [--warehouse DIR]", "stop", "sql", "bench");
        assertThat(serac("bench", "--help").successfulOutput()).contains("--mode");
    }

    @Test
    void testMistakesGetOneLine() throws Exception {
        assertFails("unknown command 'strat'; see bin/serac --help", "strat");
        assertFails("no server is running; start one with bin/serac start", "sql", "--execute", "SELECT 1");
        assertFails("the warehouse 'no such folder' is not a folder", "start", "--warehouse", "no such folder");
        assertFails("a path cannot be empty", "start", "--warehouse", "");
        assertFails("--writable needs --warehouse; the embedded catalog is always writable", "start", "--writable");
        assertFails("--workers takes a number from 0 to 16, not '17'", "bench", "--workers", "17");
        assertFails("--warehouse needs a value", "start", "--warehouse");
        assertFails("--port takes a number from 1 to 65535, not 'http'", "start", "--port=http");
        assertFails("unknown option '--prot'; see bin/serac --help", "demo", "--prot", "1");
        assertFails(
                "unknown mode 'hot'; choose from warm, uncached, cold, tight, async, sync, off",
                "bench",
                "--mode",
                "hot");
        assertFails("--query matches no query in [scan]", "bench", "scan", "--query", "nothing");
        try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getByName(TrinoServer.HOST))) {
            String port = Integer.toString(busy.getLocalPort());
            assertFails("port " + port + " is busy or reserved; choose another with --port", "start", "--port", port);
        }
    }

    @Test
    void testStopLeavesOtherProcessesAlone() throws Exception {
        Process other = new ProcessBuilder("sleep", "600").start();
        try {
            Files.writeString(
                    Files.createDirectories(directory.resolve("its state/server"))
                            .resolve("running"),
                    other.pid() + " 8080\n");
            assertThat(serac("stop").errors()).isEqualTo("No server is running.\n");
            assertThat(other.isAlive()).isTrue();
        } finally {
            other.destroy();
        }
    }

    @Test
    void testDemoThenItsTablesAsAFolder() throws Exception {
        int port = TrinoServer.freePort();
        assertThat(serac("demo", "--port", Integer.toString(port)).successfulOutput())
                .contains("600572", "EUROPE", "Land", " ms)")
                // After the append, both charts read only the new file and the window's edge.
                .containsPattern("(?m)^ +\\d\\d +2\\n +\\d\\d +2$");
        assertThat(TrinoServer.isFree(port)).isTrue();

        // The catalog named the table's folder; a folder catalog names the table after it.
        Path table;
        try (Stream<Path> tables = Files.list(directory.resolve("its state/data/warehouse/demo"))) {
            table = tables.filter(folder -> folder.getFileName().toString().startsWith("sales"))
                    .findFirst()
                    .orElseThrow();
        }
        Files.move(
                table,
                Files.createDirectories(directory.resolve("my tables/shop")).resolve("sales"));
        assertThat(serac("start", "--warehouse", "my tables", "--port", Integer.toString(port))
                        .successfulOutput())
                .contains("http://127.0.0.1:" + port);
        assertFails("a server is already running on port " + port + "; end it with bin/serac stop", "start");

        assertThat(serac("sql", "--execute", "SELECT count(*), max(order_id) FROM shop.sales WHERE price > 0")
                        .successfulOutput())
                .isEqualTo("\"600573\",\"600001\"\n");
        Command failed = serac("sql", "--catalog", "serac", "--execute", "SELECT * FROM shop.absent");
        assertThat(failed.status()).isOne();
        assertThat(failed.errors()).contains("Table 'serac.shop.absent' does not exist");

        List<String> changes = List.of(
                "CREATE SCHEMA other",
                "CREATE TABLE shop.other AS SELECT 1 AS id",
                "DELETE FROM shop.sales",
                "ALTER TABLE shop.sales EXECUTE remove_orphan_files",
                "DROP TABLE shop.sales",
                "DROP SCHEMA shop CASCADE");
        Command refused = serac("sql", "--ignore-errors", "--execute", String.join(";", changes));
        assertThat(refused.errors().lines().filter(line -> line.contains("Access Denied")))
                .as(refused.errors())
                .hasSameSizeAs(changes);

        assertThat(serac("stop").errors()).isEqualTo("Stopped the server.\n");
        assertThat(TrinoServer.isFree(port)).isTrue();

        serac("start", "--warehouse", "my tables", "--writable", "--no-planner", "--port", Integer.toString(port))
                .successfulOutput();
        serac("sql", "--execute", "CREATE TABLE shop.other AS SELECT 1 AS id").successfulOutput();
        assertThat(directory.resolve("my tables/shop/other/metadata")).isDirectory();
    }

    private void assertFails(String message, String... arguments) throws Exception {
        assertThat(serac(arguments)).isEqualTo(new Command(1, "", "serac: " + message + "\n"));
    }

    private Command serac(String... arguments) throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of(directory.resolve("serac").toString()));
        command.addAll(List.of(arguments));
        return Command.run(
                directory,
                Map.of(
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "SERAC_STATE_DIR",
                        "its state",
                        "SERAC_BENCH_DIR",
                        "",
                        "SERAC_NO_BUILD",
                        "1"),
                command);
    }
}
