package io.serac.tool.superset;

import static io.trino.testing.assertions.Assert.assertEventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.sun.security.auth.module.UnixSystem;
import io.airlift.units.Duration;
import io.serac.tool.server.TrinoServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** One page of the installed Chromium, headless and driven by Selenium. It can reach nothing but 127.0.0.1. */
final class Browser implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration LIMIT = Duration.valueOf("2m");

    private final ChromeDriver driver;

    Browser(Path profile, int width, int height) throws IOException {
        ChromeOptions options = new ChromeOptions()
                .setBinary(program("CHROMIUM", "chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + TrinoServer.HOST,
                        "--user-data-dir=" + profile);
        if (new UnixSystem().getUid() == 0) {
            options.addArguments("--no-sandbox");
        }
        options.setScriptTimeout(LIMIT.toJavaTime());
        options.setExperimentalOption(
                "mobileEmulation",
                Map.of(
                        "deviceMetrics",
                        Map.of("width", width, "height", height, "pixelRatio", 1, "touch", false, "mobile", false)));
        // Given both programs, Selenium downloads neither.
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(program("CHROMEDRIVER", "chromedriver"))
                .usingPort(TrinoServer.freePort())
                .build();
        driver = new ChromeDriver(service, options);
    }

    private static File program(String variable, String usualName) {
        String name = System.getenv().getOrDefault(variable, usualName);
        return Splitter.on(File.pathSeparatorChar)
                .splitToStream(System.getenv("PATH"))
                .map(folder -> Path.of(folder).resolve(name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("Install %s, or name it in %s".formatted(name, variable)))
                .toFile();
    }

    void runOnEveryPage(String script) {
        driver.executeCdpCommand("Page.addScriptToEvaluateOnNewDocument", Map.of("source", script));
    }

    void open(String url) {
        driver.get(url);
    }

    /** Types into the element with this id. */
    void type(String id, CharSequence... keys) {
        driver.findElement(By.id(id)).sendKeys(keys);
    }

    /** The value of a JavaScript expression, or of the promise that it gives. */
    JsonNode evaluate(String expression) {
        return JSON.valueToTree(driver.executeScript("return " + expression));
    }

    void await(String condition) {
        assertEventually(
                LIMIT,
                () -> assertThat(evaluate("Boolean(" + condition + ")").asBoolean())
                        .as(condition)
                        .isTrue());
    }

    byte[] screenshot() {
        return driver.getScreenshotAs(OutputType.BYTES);
    }

    @Override
    public void close() {
        driver.quit();
    }
}
