package io.serac.tool.server;

import io.serac.tool.server.LocalServer.WarehouseFolder;
import io.serac.tool.support.ToolException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code bin/serac start}. */
@Command(name = "start")
public final class StartCommand implements Callable<Integer> {
    @Mixin
    private ServerOptions options = new ServerOptions();

    @Option(names = "--warehouse")
    private Optional<Path> warehouse = Optional.empty();

    @Option(names = "--writable")
    private boolean writable;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (writable && warehouse.isEmpty()) {
            throw new ToolException("--writable needs --warehouse; the embedded catalog is always writable");
        }
        int port = options.port().orElse(LocalServer.DEFAULT_PORT);
        LocalServer.start(port, options.withPlanner(), warehouse.map(folder -> new WarehouseFolder(folder, writable)));
        System.out.printf(
                "Trino is at http://%s:%s with the catalog 'serac'. Query it with bin/serac sql; end it with bin/serac stop.%n",
                TrinoServer.HOST, port);
        if (warehouse.isPresent() && !writable) {
            System.out.println("The warehouse is read-only. To change its tables, start the server with --writable.");
        }
        return 0;
    }
}
