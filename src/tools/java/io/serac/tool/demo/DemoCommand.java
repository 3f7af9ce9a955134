package io.serac.tool.demo;

import io.serac.tool.server.LocalServer;
import io.serac.tool.server.ServerOptions;
import io.serac.tool.server.TrinoServer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code bin/serac demo}. The script stops the server afterwards. */
@Command(name = "demo")
public final class DemoCommand implements Callable<Integer> {
    @Mixin
    private ServerOptions options = new ServerOptions();

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        int fallback = TrinoServer.isFree(LocalServer.DEFAULT_PORT) ? LocalServer.DEFAULT_PORT : TrinoServer.freePort();
        TrinoServer server =
                LocalServer.start(options.port().orElse(fallback), options.withPlanner(), Optional.empty());
        Demo.load(server);
        Demo.tour(server, System.out);
        return 0;
    }
}
