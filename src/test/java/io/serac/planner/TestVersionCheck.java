package io.serac.planner;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.server.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class TestVersionCheck {
    @Test
    void testTrino() {
        assertThat(VersionCheck.ofTrino(Server.class.getPackage().getImplementationVersion()))
                .isEmpty();
        assertThat(VersionCheck.ofTrino("484"))
                .contains("The Serac planner extension needs Trino 483, but this is Trino 484");
    }

    @Test
    void testPlugin(@TempDir Path plugins) throws IOException {
        assertThat(VersionCheck.ofPlugin("2.0", List.of(plugins))).isEmpty();

        writeJar(plugins.resolve("other/serac-addon.jar"), "7.0", "com/example/Addon.class");
        Path plugin = plugins.resolve("lake/serac-1.0.jar");
        writeJar(plugin, "1.0", "io/serac/connector/SeracPlugin.class");

        assertThat(VersionCheck.ofPlugin("1.0", List.of(plugins))).isEmpty();
        assertThat(VersionCheck.ofPlugin("2.0", List.of(plugins)))
                .contains("The Serac planner extension 2.0 needs the plugin of the same version, but %s is 1.0"
                        .formatted(plugin));
    }

    private static void writeJar(Path file, String version, String entry) throws IOException {
        Files.createDirectories(file.getParent());
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.IMPLEMENTATION_VERSION, version);
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file), manifest)) {
            jar.putNextEntry(new JarEntry(entry));
        }
    }
}
