package io.serac.connector.catalog;

import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.trino.spi.StandardErrorCode.CONFIGURATION_INVALID;

import com.google.inject.Binder;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import io.airlift.bootstrap.ClosingBinder;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.serac.catalog.TableMetadataFiles;
import io.serac.storage.LocalFolders;
import io.serac.storage.Locations;
import io.serac.storage.StorageFactory;
import io.serac.storage.StorageOptions;
import io.serac.storage.VendedCredentials;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.cache.CacheKeyProvider;
import io.trino.filesystem.local.LocalFileSystemConfig;
import io.trino.filesystem.manager.FileSystemConfig;
import io.trino.filesystem.manager.FileSystemModule;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Binds {@link StorageFactory} over Trino's file systems and their {@code fs.*} settings. */
final class StorageModule extends AbstractConfigurationAwareModule {
    private static final Map<String, String> SETTINGS_FOR_RIGHTS_BY_USER = Map.of(
            "s3.security-mapping.enabled",
            "true",
            "hive.hdfs.impersonation.enabled",
            "true",
            "iceberg.rest-catalog.session",
            "user",
            "gcs.use-access-token",
            "true",
            "gcs.auth-type",
            "access_token");

    private final String catalogName;
    private final ConnectorContext context;
    private final Optional<String> warehouse;

    StorageModule(String catalogName, ConnectorContext context, Optional<String> warehouse) {
        this.catalogName = catalogName;
        this.context = context;
        this.warehouse = warehouse;
    }

    /** The binding of what renews vended credentials, for the catalogs that have any. */
    interface Renewal extends UnaryOperator<VendedCredentials> {}

    @Override
    protected void setup(Binder binder) {
        FileSystemConfig config = buildConfigObject(FileSystemConfig.class);
        checkSwitchedOn("local.", "fs.local.enabled", config.isLocalEnabled());
        checkSwitchedOn("s3.", "fs.s3.enabled", config.isS3Enabled());
        checkSwitchedOn("gcs.", "fs.gcs.enabled", config.isGcsEnabled());
        checkSwitchedOn("azure.", "fs.azure.enabled", config.isAzureEnabled());
        checkSwitchedOn("hive.hdfs.", "fs.hadoop.enabled", config.isHadoopEnabled());
        checkSwitchedOn("hive.config.", "fs.hadoop.enabled", config.isHadoopEnabled());
        checkSwitchedOn("fs.cache.", "fs.cache.enabled", config.isCacheEnabled());

        // Serac keeps metadata decoded, so Trino's cache of its bytes would only take memory
        install(new FileSystemModule(catalogName, context, false));
        newOptionalBinder(binder, CacheKeyProvider.class).setBinding().toInstance(StorageModule::diskCacheKey);
        newOptionalBinder(binder, Renewal.class).setDefault().toInstance(credentials -> credentials);
        binder.bind(LocalFolders.class).toInstance(localFolders());
        ClosingBinder.closingBinder(binder).registerCloseable(StorageFactory.class);
    }

    @Provides
    @Singleton
    StorageFactory storageFactory(
            TrinoFileSystemFactory fileSystems,
            FileSystemConfig config,
            CatalogConfig catalog,
            LocalFolders folders,
            Renewal renewal) {
        Predicate<String> isEnabled = scheme -> config.isHadoopEnabled()
                || switch (scheme) {
                    case "s3", "s3a", "s3n" -> config.isS3Enabled();
                    case "gs" -> config.isGcsEnabled();
                    case "abfs", "abfss", "wasb", "wasbs" -> config.isAzureEnabled();
                    default -> false;
                };
        boolean rightsDifferByUser = SETTINGS_FOR_RIGHTS_BY_USER.entrySet().stream()
                .anyMatch(setting ->
                        setting.getValue().equalsIgnoreCase(getProperties().get(setting.getKey())));
        return new StorageFactory(
                fileSystems,
                new StorageOptions(isEnabled, folders, rightsDifferByUser, catalog.getReadThreads(), renewal));
    }

    /** Airlift would only say that the setting was not used. */
    private void checkSwitchedOn(String prefix, String switchName, boolean isOn) {
        for (String name : getProperties().keySet()) {
            if (!isOn && name.startsWith(prefix) && !name.equals(switchName)) {
                throw new TrinoException(
                        CONFIGURATION_INVALID, "%s has no effect without %s=true".formatted(name, switchName));
            }
        }
    }

    /** A warehouse on this machine needs no further setting, unless one already says what its location means. */
    private LocalFolders localFolders() {
        FileSystemConfig config = buildConfigObject(FileSystemConfig.class);
        Optional<Path> root = config.isLocalEnabled()
                ? Optional.of(buildConfigObject(LocalFileSystemConfig.class).getLocation())
                : Optional.empty();
        boolean isFolderCatalog = buildConfigObject(CatalogConfig.class).getType() == CatalogType.HADOOP;
        boolean fileMeansRoot =
                root.isPresent() && (!isFolderCatalog || getProperties().containsKey("local.location"));
        Optional<Path> folder = warehouse
                .filter(location -> location.startsWith("/")
                        ? !config.isHadoopEnabled()
                        : location.startsWith("file:/") && !fileMeansRoot)
                .map(location -> Path.of(Locations.canonical(location)));
        return new LocalFolders(root, folder);
    }

    /** The files whose names can come back with other contents are not cached on disk. */
    private static Optional<String> diskCacheKey(TrinoInputFile file) throws IOException {
        String location = file.location().toString();
        if (TableMetadataFiles.isMetadataFile(location) || location.endsWith("/version-hint.text")) {
            return Optional.empty();
        }
        return Optional.of(location + "#" + file.length());
    }
}
