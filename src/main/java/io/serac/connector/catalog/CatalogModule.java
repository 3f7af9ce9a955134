package io.serac.connector.catalog;

import static com.google.inject.multibindings.Multibinder.newSetBinder;

import com.google.inject.AbstractModule;
import com.google.inject.Binder;
import com.google.inject.Provides;
import com.google.inject.Scopes;
import com.google.inject.Singleton;
import io.airlift.bootstrap.ClosingBinder;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.serac.cache.NodeCache;
import io.serac.catalog.IcebergViews;
import io.serac.catalog.MetastoreCatalog;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.TableMetadataFiles;
import io.serac.catalog.folder.FolderCatalog;
import io.serac.catalog.folder.LocationCatalog;
import io.serac.catalog.glue.GlueMetastore;
import io.serac.catalog.jdbc.JdbcMetastore;
import io.serac.storage.StorageFactory;
import io.serac.type.TypeMapping;
import io.trino.plugin.base.security.AllowAllSecurityModule;
import io.trino.plugin.base.security.ConnectorAccessControlModule;
import io.trino.plugin.base.security.FileBasedAccessControlModule;
import io.trino.plugin.base.security.ReadOnlySecurityModule;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.Node;
import io.trino.spi.catalog.CatalogName;
import io.trino.spi.connector.ConnectorContext;
import java.util.Optional;

/** Binds the configured {@link SeracCatalog}, its storage and its access control. */
public final class CatalogModule extends AbstractConfigurationAwareModule {
    private final String catalogName;
    private final ConnectorContext context;

    public CatalogModule(String catalogName, ConnectorContext context) {
        this.catalogName = catalogName;
        this.context = context;
    }

    @Override
    protected void setup(Binder binder) {
        CatalogConfig config = buildConfigObject(CatalogConfig.class);
        Optional<String> warehouse = Optional.empty();
        switch (config.getType()) {
            case JDBC -> {
                warehouse = Optional.of(buildConfigObject(JdbcConfig.class).getWarehouse());
                install(new JdbcModule());
            }
            case GLUE -> {
                warehouse = buildConfigObject(GlueConfig.class).getWarehouse();
                install(new GlueModule());
            }
            case HADOOP -> {
                warehouse = Optional.of(buildConfigObject(FolderConfig.class).getWarehouse());
                install(new FolderModule());
            }
            case REST ->
                install(new RestModule(catalogName, context.getCurrentNode().getVersion()));
            case HIVE_METASTORE -> install(new HiveModule());
        }
        install(new StorageModule(catalogName, context, warehouse));

        install(new ConnectorAccessControlModule());
        switch (config.getSecurity()) {
            case ALLOW_ALL -> install(new AllowAllSecurityModule());
            case READ_ONLY -> install(new ReadOnlySecurityModule());
            case FILE -> install(new FileBasedAccessControlModule());
            // With no access control of the connector's own, Trino uses its system security and roles
            case SYSTEM -> {}
        }

        binder.bind(Schemas.class).in(Scopes.SINGLETON);
        binder.bind(ScansView.class).in(Scopes.SINGLETON);
        binder.bind(Views.class).in(Scopes.SINGLETON);
        binder.bind(Redirections.class).in(Scopes.SINGLETON);
        newSetBinder(binder, SessionPropertiesProvider.class).addBinding().to(Redirections.class);
        newSetBinder(binder, SessionPropertiesProvider.class).addBinding().toInstance(new NotedSessionProperties());
        binder.bind(Listings.class).in(Scopes.SINGLETON);
        ClosingBinder.closingBinder(binder).registerCloseable(Listings.class);
        ClosingBinder.closingBinder(binder).registerCloseable(SeracCatalog.class);
    }

    @Provides
    @Singleton
    static TableMetadataFiles metadataFiles(StorageFactory storage, NodeCache cache) {
        return new TableMetadataFiles(storage, cache);
    }

    @Provides
    @Singleton
    static SeracCatalog catalog(@Configured SeracCatalog catalog, CatalogConfig config, TableMetadataFiles files) {
        return config.getLocationFolders().isEmpty()
                ? catalog
                : new LocationCatalog(catalog, config.getLocationFolders(), files);
    }

    private static final class JdbcModule extends AbstractModule {
        @Provides
        @Singleton
        @Configured
        static SeracCatalog catalog(
                JdbcConfig jdbc,
                CatalogConfig config,
                TableMetadataFiles files,
                TypeMapping types,
                Node node,
                CatalogName name) {
            JdbcMetastore metastore = new JdbcMetastore(jdbc.toSettings());
            if (node.isCoordinator()) {
                metastore.prepare();
            }
            return new MetastoreCatalog(
                    metastore,
                    metastore.views(new IcebergViews(name.toString(), types), files.storage()),
                    files,
                    config.isUniqueTableLocation());
        }
    }

    private static final class GlueModule extends AbstractModule {
        @Provides
        @Singleton
        @Configured
        static SeracCatalog catalog(GlueConfig glue, CatalogConfig config, TableMetadataFiles files) {
            GlueMetastore metastore = new GlueMetastore(glue.toSettings());
            return new MetastoreCatalog(
                    metastore, Optional.of(metastore.views()), files, config.isUniqueTableLocation());
        }
    }

    private static final class FolderModule extends AbstractModule {
        @Provides
        @Singleton
        @Configured
        static SeracCatalog catalog(FolderConfig config, TableMetadataFiles files) {
            return new FolderCatalog(config.getWarehouse(), files);
        }
    }
}
