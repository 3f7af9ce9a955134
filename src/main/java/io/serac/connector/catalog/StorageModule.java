package io.serac.connector.catalog;

import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.trino.spi.StandardErrorCode.CONFIGURATION_INVALID;

import com.google.inject.Binder;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import io.airlift.bootstrap.ClosingBinder;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.serac.catalog.TableMetadataFiles;
import io.serac.storage.CredentialSource;
import io.serac.storage.LocalFolders;
import io.serac.storage.Locations;
import io.serac.storage.StorageFactory;
import io.serac.storage.StorageOptions;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.cache.CacheKeyProvider;
import io.trino.filesystem.gcs.GcsFileSystemConfig;
import io.trino.filesystem.local.LocalFileSystemConfig;
import io.trino.filesystem.manager.FileSystemConfig;
import io.trino.filesystem.manager.FileSystemModule;
import io.trino.filesystem.s3.S3SecurityMappingEnabledConfig;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;

/** Binds {@link StorageFactory} over Trino's file systems and their {@code fs.*} settings. */
final class StorageModule extends AbstractConfigurationAwareModule {
    private final String catalogName;
    private final ConnectorContext context;
    private final Optional<String> warehouse;
    private boolean rightsDifferByUser;

    StorageModule(String catalogName, ConnectorContext context, Optional<String> warehouse) {
        this.catalogName = catalogName;
        this.context = context;
        this.warehouse = warehouse;
    }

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
        rightsDifferByUser = rightsDifferByUser(config);
        newOptionalBinder(binder, CacheKeyProvider.class).setBinding().toInstance(this::diskCacheKey);
        newOptionalBinder(binder, CredentialSource.class);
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
            StorageConfig storage,
            Optional<CredentialSource> credentialSource) {
        Predicate<String> isEnabled = scheme -> config.isHadoopEnabled()
                || switch (scheme) {
                    case "s3", "s3a", "s3n" -> config.isS3Enabled();
                    case "gs" -> config.isGcsEnabled();
                    case "abfs", "abfss", "wasb", "wasbs" -> config.isAzureEnabled();
                    default -> false;
                };
        return new StorageFactory(
                fileSystems,
                new StorageOptions(
                        isEnabled,
                        folders,
                        rightsDifferByUser,
                        storage.getUserTtl().toJavaTime(),
                        catalog.getReadThreads(),
                        credentialSource));
    }

    /** Where this is false, file systems are never told the user, so a setting that is missed here cannot leak data. */
    private boolean rightsDifferByUser(FileSystemConfig config) {
        return buildConfigObject(StorageConfig.class).isHdfsImpersonation()
                || (config.isS3Enabled()
                        && buildConfigObject(S3SecurityMappingEnabledConfig.class)
                                .isEnabled())
                || (config.isGcsEnabled()
                        && buildConfigObject(GcsFileSystemConfig.class).getAuthType()
                                == GcsFileSystemConfig.AuthType.ACCESS_TOKEN)
                || (buildConfigObject(CatalogConfig.class).getType() == CatalogType.REST
                        && buildConfigObject(RestConfig.class).getSessionType() == RestConfig.SessionType.USER);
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
    private Optional<String> diskCacheKey(TrinoInputFile file) throws IOException {
        String location = file.location().toString();
        if (TableMetadataFiles.isMetadataFile(location) || location.endsWith("/version-hint.text")) {
            return Optional.empty();
        }
        if (rightsDifferByUser && file.length() > 0) {
            // All users share the disk cache, so storage must first let this one read a byte of the file
            try (TrinoInput input = file.newInput()) {
                input.readFully(0, 1);
            }
        }
        return Optional.of(location + "#" + file.length());
    }
}
