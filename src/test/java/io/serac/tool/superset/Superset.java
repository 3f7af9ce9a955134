package io.serac.tool.superset;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.serac.tool.server.TrinoServer;
import io.serac.tool.support.Checkout;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.openqa.selenium.Keys;

/** A real Superset, set up by {@code etc/superset/run}. */
final class Superset implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration START_LIMIT = Duration.ofMinutes(10);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

    private final String password = UUID.randomUUID().toString();
    private final int port = TrinoServer.freePort();
    private final Path log;
    private final Process process;

    /** Returns at once: the set-up takes about a minute. */
    Superset(Path installation, Path directory, int trinoPort) throws IOException {
        log = Files.createDirectories(directory).resolve("superset.log");
        ProcessBuilder builder = new ProcessBuilder(
                        Checkout.etc().resolve("superset/run").toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment()
                .putAll(Map.of(
                        "PATH", installation.resolve("bin") + File.pathSeparator + System.getenv("PATH"),
                        "SUPERSET_HOME", directory.toString(),
                        "SUPERSET_ADMIN_PASSWORD", password,
                        "SUPERSET_BIND", TrinoServer.HOST + ":" + port,
                        "TRINO_URI", "trino://superset@" + TrinoServer.HOST + ":" + trinoPort + "/serac"));
        process = builder.start();
    }

    void awaitStart() throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(START_LIMIT);
        while (!Files.readString(log).contains("Listening at")) {
            assertThat(process.isAlive() && Instant.now().isBefore(deadline))
                    .as("Superset starts:%n%s", Files.readString(log))
                    .isTrue();
            Thread.sleep(POLL_INTERVAL);
        }
    }

    String url(String path) {
        return "http://" + TrinoServer.HOST + ":" + port + path;
    }

    void logIn(Browser browser) {
        browser.open(url("/login/"));
        browser.type("username", "admin");
        browser.type("password", password, Keys.ENTER);
        browser.await("location.pathname.includes('welcome')");
    }

    /** Calls the REST API from the browser's page, as its user. */
    static JsonNode get(Browser browser, String path) {
        return browser.evaluate("fetch(%s).then(reply => reply.json())"
                .formatted(JSON.valueToTree(path).toString()));
    }

    static JsonNode post(Browser browser, String path, Map<String, Object> body) {
        Map<String, Object> request = Map.of(
                "method", "POST",
                "headers",
                        Map.of(
                                "Content-Type",
                                "application/json",
                                "X-CSRFToken",
                                get(browser, "/api/v1/security/csrf_token/").get("result")),
                "body", JSON.valueToTree(body).toString());
        return browser.evaluate("fetch(%s, %s).then(reply => reply.json())"
                .formatted(
                        JSON.valueToTree(path).toString(),
                        JSON.valueToTree(request).toString()));
    }

    @Override
    public void close() {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly().onExit().join();
        children.forEach(ProcessHandle::destroyForcibly);
    }
}
