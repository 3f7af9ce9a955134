package io.serac.connector;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import com.google.inject.CreationException;
import com.google.inject.Module;
import com.google.inject.spi.Message;
import io.airlift.bootstrap.ApplicationConfigurationException;
import io.airlift.bootstrap.Bootstrap;
import io.airlift.json.JsonModule;
import io.serac.connector.catalog.CatalogModule;
import io.serac.connector.catalog.DropInSettings;
import io.serac.connector.node.FailedStart;
import io.trino.plugin.base.ConnectorContextModule;
import io.trino.plugin.base.jmx.ConnectorObjectNameGeneratorModule;
import io.trino.plugin.base.jmx.MBeanServerModule;
import io.trino.spi.TrinoException;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.EnvironmentContext;
import org.weakref.jmx.guice.MBeanModule;

/** Makes a catalog for {@code connector.name=serac}. */
public final class SeracConnectorFactory implements ConnectorFactory {
    /** Trino's SPI changes from release to release, so a build of Serac fits exactly one. */
    static final String TRINO_VERSION = "483";

    private final Module extraBindings;

    /** @param extraBindings lets an embedder fill the optional bindings, such as the file system */
    public SeracConnectorFactory(Module extraBindings) {
        this.extraBindings = extraBindings;
    }

    @Override
    public String getName() {
        return "serac";
    }

    @Override
    public Connector create(String catalogName, Map<String, String> config, ConnectorContext context) {
        checkVersion(context.getSpiVersion());
        // Iceberg's library puts these into the summary of every snapshot
        EnvironmentContext.put(EnvironmentContext.ENGINE_NAME, "trino");
        EnvironmentContext.put(
                EnvironmentContext.ENGINE_VERSION, context.getCurrentNode().getVersion());
        FailedStart failedStart = new FailedStart();
        try (ThreadContextClassLoader _ =
                new ThreadContextClassLoader(getClass().getClassLoader())) {
            return new Bootstrap(
                            "io.trino.bootstrap.catalog." + catalogName,
                            new MBeanModule(),
                            new MBeanServerModule(),
                            new ConnectorObjectNameGeneratorModule("io.serac", "serac"),
                            new JsonModule(),
                            new ConnectorContextModule(catalogName, context),
                            new CatalogModule(catalogName, context),
                            new SeracModule(),
                            binder -> binder.bind(FailedStart.class).toInstance(failedStart),
                            extraBindings)
                    .doNotInitializeLogging()
                    .disableSystemProperties()
                    .setRequiredConfigurationProperties(DropInSettings.apply(catalogName, config))
                    .initialize()
                    .getInstance(SeracConnector.class);
        } catch (RuntimeException e) {
            failedStart.undo();
            throw unwrap(e);
        }
    }

    /** Guice buries a message in a report on its bindings, and cuts the packages off every class name in it. */
    private static RuntimeException unwrap(RuntimeException failure) {
        Collection<Message> errors = switch (failure) {
            case CreationException creation -> creation.getErrorMessages();
            case ApplicationConfigurationException configuration -> configuration.getErrors();
            default -> List.of();
        };
        for (Message error : errors) {
            if (error.getCause() instanceof TrinoException known) {
                return known;
            }
        }
        return failure;
    }

    /** A distribution may add a suffix to the release that it is built on. */
    static void checkVersion(String spiVersion) {
        if (!spiVersion.equals(TRINO_VERSION) && !spiVersion.startsWith(TRINO_VERSION + "-")) {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    "This build of Serac is for Trino %s, but the server is Trino %s"
                            .formatted(TRINO_VERSION, spiVersion));
        }
    }
}
