package io.serac.planner;

import static java.nio.file.FileVisitOption.FOLLOW_LINKS;
import static java.util.jar.Attributes.Name.IMPLEMENTATION_VERSION;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says in one line why the extension cannot run with the installed Trino or plugin. */
final class VersionCheck {
    static final String TRINO_VERSION = "483";

    private static final String PLUGIN_CLASS = "io/serac/connector/SeracPlugin.class";

    private VersionCheck() {}

    static Optional<String> ofTrino(@Nullable String version) {
        return TRINO_VERSION.equals(version)
                ? Optional.empty()
                : Optional.of("The Serac planner extension needs Trino %s, but this is Trino %s"
                        .formatted(TRINO_VERSION, version));
    }

    /** A server without the plugin is fine: it has no scan for the extension to act on. */
    static Optional<String> ofPlugin(@Nullable String extensionVersion, List<Path> pluginFolders) {
        try {
            for (Path folder : pluginFolders) {
                for (Path file : seracJars(folder)) {
                    try (JarFile jar = new JarFile(file.toFile())) {
                        String version = jar.getManifest() == null
                                ? null
                                : jar.getManifest().getMainAttributes().getValue(IMPLEMENTATION_VERSION);
                        if (jar.getEntry(PLUGIN_CLASS) != null && !Objects.equals(version, extensionVersion)) {
                            return Optional.of(
                                    "The Serac planner extension %s needs the plugin of the same version, but %s is %s"
                                            .formatted(extensionVersion, file, version));
                        }
                    }
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the Serac plugin's version in " + pluginFolders, e);
        }
    }

    private static List<Path> seracJars(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder, 2, FOLLOW_LINKS)) {
            return files.filter(file -> file.getFileName().toString().matches(".*serac.*\\.jar"))
                    .toList();
        }
    }
}
