package io.serac.tool.server;

import io.serac.tool.support.Checkout;
import io.serac.tool.support.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The server of {@code bin/serac start} and {@code demo}. */
public final class LocalServer {
    public static final int DEFAULT_PORT = 8080;

    /** A folder of the user's own tables. The server has no login, so writing to them takes the user's consent. */
    public record WarehouseFolder(Path path, boolean writable) {
        Map<String, String> catalog() {
            return Map.of(
                    "connector.name", "serac",
                    "iceberg.catalog.type", "hadoop",
                    "iceberg.catalog.warehouse", "file://${ENV:SERAC_DATA}",
                    "iceberg.security", writable ? "allow_all" : "read_only");
        }
    }

    private LocalServer() {}

    /** Starts it, and leaves its process id and port where {@code bin/serac stop} and {@code sql} look for them. */
    public static TrinoServer start(int port, boolean withPlanner, Optional<WarehouseFolder> warehouse)
            throws IOException, InterruptedException {
        if (warehouse.isPresent() && !Files.isDirectory(warehouse.get().path())) {
            throw new ToolException("the warehouse '" + warehouse.get().path() + "' is not a folder");
        }
        if (!TrinoServer.isFree(port)) {
            throw new ToolException("port " + port + " is busy or reserved; choose another with --port");
        }
        Path directory = Checkout.stateDirectory().resolve("server");
        Path data = warehouse.isPresent()
                ? warehouse.get().path().toRealPath()
                : Checkout.stateDirectory().resolve("data");
        ServerLayout layout = new ServerLayout(directory, data).addSerac(Checkout.plugin());
        if (warehouse.isPresent()) {
            layout.putCatalog("serac", warehouse.get().catalog());
        }
        if (withPlanner) {
            layout.addPlanner(Checkout.plannerBeside(Checkout.plugin()));
        }
        TrinoServer server = TrinoServer.startDetached(layout, port);
        Files.writeString(directory.resolve("running"), server.process().pid() + " " + port + "\n");
        return server;
    }
}
