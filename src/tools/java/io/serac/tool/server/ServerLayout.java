package io.serac.tool.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.serac.tool.support.Checkout;
import io.serac.tool.support.Folders;
import io.serac.tool.support.SharedSqlite;
import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Assembles a Trino server in a folder, from the project's {@code etc/} and the jars on this class path. */
public final class ServerLayout {
    private final Path directory;
    private final Path data;
    private final Map<String, String> environment = new HashMap<>(Map.of("NO_COLOR", "1"));
    private final List<String> jvmOptions = new ArrayList<>();
    private final List<Path> serverJars = new ArrayList<>(libraries());

    /** The catalog {@code serac} keeps its database and tables in {@code data}. */
    public ServerLayout(Path directory, Path data) throws IOException {
        this.directory = directory.toAbsolutePath();
        this.data = data.toAbsolutePath();
        environment.put("SERAC_DATA", this.data.toString());
        Files.createDirectories(data);
        Folders.delete(directory.resolve("plugin"));
        Folders.delete(directory.resolve("etc"));
        copyFiles(Checkout.etc(), directory.resolve("etc"));
        copyFiles(Checkout.etc().resolve("catalog"), directory.resolve("etc/catalog"));
        addLibraryPlugin("tpch", "io.trino.plugin.tpch.TpchPlugin");
    }

    /** Installs a packaged plugin folder. */
    public ServerLayout addSerac(Path pluginFolder) throws IOException {
        Files.createSymbolicLink(directory.resolve("plugin/serac"), pluginFolder.toAbsolutePath());
        return this;
    }

    /** Starts the server from the main class of a planner extension's jar. Only a coordinator needs it. */
    public ServerLayout addPlanner(Path jar) {
        serverJars.add(jar.toAbsolutePath());
        return addJvmOption("-D" + ServerMain.PLANNER + "=true");
    }

    /** Installs one of Trino's own plugins from this class path, in a class loader of its own. */
    public ServerLayout addLibraryPlugin(String name, String pluginClass) throws IOException {
        Path folder = Files.createDirectories(directory.resolve("plugin").resolve(name));
        String jars =
                libraries().stream().map(jar -> jar.toUri().toASCIIString()).collect(joining(" "));
        try (JarOutputStream jar = newJar(folder.resolve(name + ".jar"), "Class-Path", jars)) {
            jar.putNextEntry(new JarEntry("META-INF/services/io.trino.spi.Plugin"));
            jar.write(pluginClass.getBytes(UTF_8));
        }
        return this;
    }

    /** Adds a catalog in which Trino's bundled Iceberg connector serves the tables of the catalog {@code serac}. */
    public ServerLayout addBundledConnector(String catalog, Map<String, String> changes) throws IOException {
        return addLibraryPlugin("iceberg", "io.trino.plugin.iceberg.IcebergPlugin")
                .deriveCatalog("serac", "serac", Map.of("iceberg.jdbc-catalog.connection-url", SharedSqlite.url(data)))
                .deriveCatalog(catalog, "serac", Map.of("connector.name", "iceberg"))
                .deriveCatalog(catalog, catalog, changes);
    }

    private Map<String, String> catalog(String name) throws IOException {
        Properties properties = new Properties();
        try (Reader reader = Files.newBufferedReader(catalogFile(name))) {
            properties.load(reader);
        }
        Map<String, String> settings = new HashMap<>();
        properties.forEach((key, value) -> settings.put((String) key, (String) value));
        return settings;
    }

    /** Adds or replaces a catalog. */
    public ServerLayout putCatalog(String name, Map<String, String> settings) throws IOException {
        Properties properties = new Properties();
        properties.putAll(settings);
        try (Writer writer = Files.newBufferedWriter(catalogFile(name))) {
            properties.store(writer, null);
        }
        return this;
    }

    /** Adds or replaces the catalog that the file is named after. */
    public ServerLayout putCatalog(Path file) throws IOException {
        Files.copy(
                file,
                directory.resolve("etc/catalog").resolve(file.getFileName()),
                StandardCopyOption.REPLACE_EXISTING);
        return this;
    }

    /** Adds a catalog with the settings of {@code base}, changed by {@code changes}. */
    public ServerLayout deriveCatalog(String name, String base, Map<String, String> changes) throws IOException {
        Map<String, String> settings = catalog(base);
        settings.putAll(changes);
        return putCatalog(name, settings);
    }

    /** Sets a variable that a configuration file names as <code>${ENV:name}</code>. */
    public ServerLayout putEnvironment(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Lets queries retry their tasks, whose output is then kept in {@code folder}. */
    public ServerLayout addExchangeManager(Path folder) throws IOException {
        Files.write(
                directory.resolve("etc/exchange-manager.properties"),
                List.of("exchange-manager.name=filesystem", "exchange.base-directories=" + folder.toUri()));
        return addLibraryPlugin("exchange", "io.trino.plugin.exchange.filesystem.FileSystemExchangePlugin");
    }

    public ServerLayout addJvmOption(String option) {
        jvmOptions.add(option);
        return this;
    }

    public ServerLayout addStorageLatency(Duration latency) throws IOException {
        newJar(directory.resolve("latency.jar"), "Premain-Class", StorageLatencyAgent.class.getName())
                .close();
        return addJvmOption("-javaagent:latency.jar=" + latency.toMillis());
    }

    public Path log() {
        return directory.resolve("server.log");
    }

    ProcessBuilder process(int port) throws IOException {
        // A Ctrl-C meant for the CLI, or a closed terminal, reaches every process of the group.
        List<String> command = new ArrayList<>(List.of("sh", "-c", "trap '' INT HUP; exec \"$@\"", "sh"));
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("@etc/jvm.config");
        command.add("-Dconfig=etc/config.properties");
        command.add("-Dhttp-server.http.port=" + port);
        command.add("-Ddiscovery.uri=http://" + TrinoServer.HOST + ":" + port);
        command.addAll(jvmOptions);
        command.add(ServerMain.class.getName());

        ProcessBuilder process = new ProcessBuilder(command).directory(directory.toFile());
        String jars = serverJars.stream().map(Path::toString).collect(joining(File.pathSeparator));
        process.environment().put("CLASSPATH", toolClasses() + File.pathSeparator + jars);
        process.environment().putAll(environment);
        return process;
    }

    private Path catalogFile(String name) {
        return directory.resolve("etc/catalog").resolve(name + ".properties");
    }

    /** Leaves out class folders, so that a server sees Serac only through its packaged plugin. */
    private static List<Path> libraries() {
        return Splitter.on(File.pathSeparatorChar)
                .splitToStream(System.getProperty("java.class.path"))
                .filter(entry -> entry.endsWith(".jar"))
                .map(entry -> Path.of(entry).toAbsolutePath())
                .filter(jar -> !jar.getFileName().toString().startsWith("serac-"))
                .toList();
    }

    private static Path toolClasses() {
        try {
            return Path.of(ServerMain.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    private static JarOutputStream newJar(Path file, String attribute, String value) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue(attribute, value);
        return new JarOutputStream(Files.newOutputStream(file), manifest);
    }

    private static void copyFiles(Path from, Path to) throws IOException {
        Files.createDirectories(to);
        for (Path file : Folders.files(from)) {
            Files.copy(file, to.resolve(file.getFileName()));
        }
    }
}
