package io.serac.tool;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.serac.tool.support.Checkout;
import io.serac.tool.support.Command;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What can be checked of {@code docker-compose.yml} without a Docker engine. */
@Tag("services")
final class TestDockerCompose {
    @Test
    void testFileIsValidAndPublishesOnLoopback(@TempDir Path directory) throws Exception {
        JsonNode services = services(directory);
        assertThat(services.properties())
                .extracting(Map.Entry::getKey)
                .contains("coordinator", "worker-1", "worker-2", "minio", "catalog", "superset");
        assertThat(services.findValues("ports"))
                .isNotEmpty()
                .allSatisfy(ports -> assertThat(ports)
                        .allSatisfy(port ->
                                assertThat(port.path("host_ip").asText()).isEqualTo("127.0.0.1")));
        assertThat(services.findValuesAsText("source"))
                .isNotEmpty()
                .allSatisfy(mounted -> assertThat(Path.of(mounted)).exists())
                .noneMatch(
                        mounted -> Path.of(mounted).startsWith(Checkout.root().resolve("src")));
        assertThat(List.of("coordinator", "worker-1", "worker-2"))
                .allSatisfy(node -> assertThat(Path.of(
                                services.at("/%s/build/context".formatted(node)).asText(), "Dockerfile"))
                        .content()
                        .contains("FROM trinodb/trino:483", "plugin/serac-planner.jar"));
    }

    private static JsonNode services(Path directory) throws Exception {
        List<String> command = List.of(
                Checkout.servicesDirectory()
                        .resolve("compose/bin/docker-compose")
                        .toString(),
                "--file",
                Checkout.root().resolve("docker-compose.yml").toString(),
                "config",
                "--format",
                "json");
        return new ObjectMapper()
                .readTree(Command.run(directory, Map.of(), command).successfulOutput())
                .get("services");
    }
}
