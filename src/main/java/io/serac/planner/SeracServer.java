package io.serac.planner;

import com.google.inject.Binder;
import com.google.inject.Module;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.airlift.log.Logger;
import io.trino.server.Server;
import io.trino.server.ServerPluginsProviderConfig;
import java.util.List;

/** The main class of an unmodified Trino server with the planner extension. Only the coordinator needs it. */
public final class SeracServer extends Server {
    /** What Trino exits with when it cannot start. */
    private static final int FAILED_START = 100;

    private SeracServer() {}

    public static void main(String[] args) {
        // Before any other class of the extension is linked, since another Trino may lack what they use.
        VersionCheck.ofTrino(Server.class.getPackage().getImplementationVersion())
                .ifPresent(refusal -> {
                    System.err.println(refusal);
                    System.exit(FAILED_START);
                });
        new SeracServer().start(VersionCheck.TRINO_VERSION);
    }

    @Override
    protected Iterable<? extends Module> getAdditionalModules() {
        return List.of(new PluginCheckModule(), new PlannerModule());
    }

    /** The plugins' folders are known only once the configuration has been read. */
    private static final class PluginCheckModule extends AbstractConfigurationAwareModule {
        @Override
        protected void setup(Binder binder) {
            VersionCheck.ofPlugin(
                            SeracServer.class.getPackage().getImplementationVersion(),
                            buildConfigObject(ServerPluginsProviderConfig.class).getInstalledPluginsDirs())
                    .ifPresent(refusal -> {
                        Logger.get(SeracServer.class).error("%s", refusal);
                        System.exit(FAILED_START);
                    });
        }
    }
}
