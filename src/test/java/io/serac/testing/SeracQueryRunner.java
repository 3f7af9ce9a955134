package io.serac.testing;

import static io.trino.testing.TestingSession.testSessionBuilder;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.util.Modules;
import io.airlift.configuration.ConfigurationAwareModule;
import io.airlift.configuration.ConfigurationFactory;
import io.airlift.log.Level;
import io.airlift.log.Logging;
import io.serac.connector.SeracConnectorFactory;
import io.serac.connector.SeracPlugin;
import io.serac.connector.session.Shortcut;
import io.serac.planner.PlannerModule;
import io.trino.Session;
import io.trino.filesystem.Location;
import io.trino.plugin.iceberg.IcebergPlugin;
import io.trino.plugin.tpch.TpchPlugin;
import io.trino.spi.Plugin;
import io.trino.spi.connector.ConnectorFactory;
import io.trino.spi.type.TimeZoneKey;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.QueryRunner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A real Trino on loopback with three catalogs: {@code serac} and the bundled {@code iceberg}, which share one SQLite
 * database and one temporary folder, and {@code tpch}. The default schema is {@code serac.test}.
 */
public final class SeracQueryRunner {
    public static final String CATALOG_NAME = "lake";
    public static final String WAREHOUSE = "local:///warehouse";

    private SeracQueryRunner() {}

    public static Builder builder() {
        return new Builder();
    }

    /** The folder that is {@code local:///}. It is deleted with the runner. */
    public static Path root(QueryRunner runner) {
        return runner.getCoordinator().getBaseDataDir().resolve("lake");
    }

    /** The file at a {@code local:///} location. */
    public static Path path(QueryRunner runner, String location) {
        return root(runner).resolve(Location.of(location).path());
    }

    public static String jdbcUrl(QueryRunner runner) {
        return "jdbc:sqlite:" + root(runner).resolve("catalog.db") + "?busy_timeout=30000";
    }

    /** The properties that both connectors take, for making further catalogs over the same tables. */
    public static Map<String, String> catalogProperties(QueryRunner runner) {
        return Map.of(
                "iceberg.catalog.type",
                "jdbc",
                "iceberg.jdbc-catalog.driver-class",
                "org.sqlite.JDBC",
                "iceberg.jdbc-catalog.connection-url",
                jdbcUrl(runner),
                "iceberg.jdbc-catalog.catalog-name",
                CATALOG_NAME,
                "iceberg.jdbc-catalog.default-warehouse-dir",
                WAREHOUSE,
                "fs.local.enabled",
                "true",
                "local.location",
                root(runner).toString());
    }

    /** The runner's default session with every shortcut off. */
    public static Session withoutShortcuts(Session session) {
        Session.SessionBuilder builder = Session.builder(session);
        for (Shortcut shortcut : Shortcut.values()) {
            builder.setCatalogSessionProperty(session.getCatalog().orElseThrow(), shortcut.propertyName(), "false");
        }
        return builder.build();
    }

    public static Session without(Session session, Shortcut shortcut) {
        return Session.builder(session)
                .setCatalogSessionProperty(session.getCatalog().orElseThrow(), shortcut.propertyName(), "false")
                .build();
    }

    /** @param property a system session property, or {@code catalog.property} */
    public static Session with(Session session, String property, String value) {
        int dot = property.indexOf('.');
        Session.SessionBuilder builder = Session.builder(session);
        return (dot < 0
                        ? builder.setSystemProperty(property, value)
                        : builder.setCatalogSessionProperty(
                                property.substring(0, dot), property.substring(dot + 1), value))
                .build();
    }

    /** One node unless {@code setWorkerCount} adds more. */
    public static final class Builder extends DistributedQueryRunner.Builder<Builder> {
        private final Map<String, String> seracProperties = new HashMap<>();
        private Module bindings = Modules.EMPTY_MODULE;
        private UnaryOperator<ConnectorFactory> decorator = UnaryOperator.identity();

        private Builder() {
            super(testSessionBuilder()
                    .setCatalog("serac")
                    .setSchema("test")
                    .setTimeZoneKey(TimeZoneKey.UTC_KEY)
                    .build());
            setWorkerCount(0);
        }

        public Builder addSeracProperty(String name, String value) {
            seracProperties.put(name, value);
            return this;
        }

        /** Guice bindings for every Serac catalog of the runner. */
        public Builder setSeracBindings(Module bindings) {
            this.bindings = bindings;
            return this;
        }

        /** Installs the planner extension on the coordinator, in place of any other additional module. */
        public Builder withPlannerExtension() {
            return withPlannerExtension(Modules.EMPTY_MODULE);
        }

        /** @param others more bindings for every server */
        public Builder withPlannerExtension(Module others) {
            // All servers get this one instance, and Airlift lets its own modules serve only one.
            return setAdditionalModule(new ConfigurationAwareModule() {
                private final ThreadLocal<ConfigurationFactory> configuration = new ThreadLocal<>();

                @Override
                public void setConfigurationFactory(ConfigurationFactory factory) {
                    configuration.set(factory);
                }

                @Override
                public void configure(Binder binder) {
                    PlannerModule planner = new PlannerModule();
                    planner.setConfigurationFactory(configuration.get());
                    binder.install(planner);
                    binder.install(others);
                }
            });
        }

        /** Fails each query in which Serac's answer to an offer breaks the contract. */
        public Builder checkContract(PushdownContract contract) {
            this.decorator = contract::enforceOn;
            return this;
        }

        @Override
        public DistributedQueryRunner build() throws Exception {
            Logging logging = Logging.initialize();
            List.of("io.trino", "io.airlift", "org.apache", "org.eclipse", "Bootstrap")
                    .forEach(name -> logging.setLevel(name, Level.WARN));
            DistributedQueryRunner runner = super.build();
            try {
                Files.createDirectories(root(runner));
                runner.installPlugin(new TpchPlugin());
                runner.createCatalog("tpch", "tpch");

                runner.installPlugin(new Plugin() {
                    @Override
                    public Iterable<ConnectorFactory> getConnectorFactories() {
                        return List.of(decorator.apply(new SeracConnectorFactory(bindings)));
                    }

                    @Override
                    public Set<Class<?>> getFunctions() {
                        return new SeracPlugin().getFunctions();
                    }
                });
                Map<String, String> properties = new HashMap<>(catalogProperties(runner));
                properties.putAll(seracProperties);
                runner.createCatalog("serac", "serac", properties);
                runner.execute("CREATE SCHEMA serac.test");

                runner.installPlugin(new IcebergPlugin());
                runner.createCatalog("iceberg", "iceberg", catalogProperties(runner));
                return runner;
            } catch (Exception | Error e) {
                runner.close();
                throw e;
            }
        }
    }
}
