package io.serac.storage;

import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static io.serac.error.SeracErrorCode.ICEBERG_FILESYSTEM_ERROR;

import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.switching.SwitchingFileSystemFactory;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.security.ConnectorIdentity;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Opens the storage of a catalog's tables, on any node. Closing it ends the threads that read ahead. */
public final class StorageFactory implements AutoCloseable {
    private static final AtomicLong INSTANCES = new AtomicLong();

    // Not the catalog's name: a catalog that is created again under its name may point at other storage
    private final String instance = Long.toString(INSTANCES.incrementAndGet());
    private final TrinoFileSystemFactory configured;
    private final TrinoFileSystemFactory local;
    private final StorageOptions options;
    private final ThreadPoolExecutor readers;

    public StorageFactory(TrinoFileSystemFactory configured, StorageOptions options) {
        this.configured = configured;
        this.options = options;
        LocalStorage localStorage = new LocalStorage(options.localFolders());
        this.local = _ -> localStorage;
        this.readers = new ThreadPoolExecutor(
                options.readThreads(),
                options.readThreads(),
                30,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                daemonThreadsNamed("serac-read-" + instance + "-%s"));
        readers.allowCoreThreadTimeOut(true);
    }

    /** Storage that reaches one folder of this machine: by absolute paths, and as {@code local:///}. */
    public static StorageFactory local(Path folder) {
        LocalFolders folders = new LocalFolders(Optional.of(folder), Optional.of(folder));
        return new StorageFactory(
                _ -> new LocalStorage(folders),
                new StorageOptions(_ -> false, folders, false, Duration.ofDays(1), 1, Optional.empty()));
    }

    /** @param credentials if present, they alone open the table's files */
    public TableStorage create(
            ConnectorIdentity user, StorageAccess access, Optional<ConnectorTableCredentials> credentials) {
        Optional<VendedCredentials> vended = credentials.map(VendedCredentials.class::cast);
        StorageIdentity identity = identity(user);
        return new FileSystemStorage(this, scope(identity), access, fileSystem(user, identity, vended), vended);
    }

    /** For files of no loaded table. A table's own are reached through {@link #create}, with its credentials. */
    public TrinoFileSystem fileSystem(ConnectorIdentity user) {
        return fileSystem(user, identity(user), Optional.empty());
    }

    /** Whether the catalog decides who reaches its tables' files, so that Trino's own credentials must not be used. */
    public boolean vendsCredentials() {
        return options.credentialSource().isPresent();
    }

    /** See {@link FileId#scope}. */
    public String scope(ConnectorIdentity user) {
        return scope(identity(user));
    }

    /** Equal for users whom storage cannot tell apart. Unlike their scope, it never changes. */
    public String fingerprint(ConnectorIdentity user) {
        return identity(user).fingerprint();
    }

    /** Whether two spellings name the same folder. */
    public boolean isSameFolder(String left, String right) {
        if (Locations.canonical(left).equals(Locations.canonical(right))) {
            return true;
        }
        try {
            Optional<Path> path = localPath(Location.of(left));
            return path.isPresent() && path.equals(localPath(Location.of(right)));
        } catch (IllegalArgumentException _) {
            return false;
        }
    }

    @Override
    public void close() {
        // Reads that are queued still run, so that nobody waits for them for ever
        readers.shutdown();
    }

    Optional<Path> localPath(Location location) {
        return options.localFolders().toPath(location);
    }

    Executor readers() {
        return readers;
    }

    private StorageIdentity identity(ConnectorIdentity user) {
        return StorageIdentity.of(user, options.rightsDifferByUser());
    }

    private String scope(StorageIdentity identity) {
        return instance + ":" + identity.cacheScope(options.userTtl(), System.currentTimeMillis());
    }

    private TrinoFileSystem fileSystem(
            ConnectorIdentity user, StorageIdentity identity, Optional<VendedCredentials> credentials) {
        return new SwitchingFileSystemFactory(location -> {
                    credentials.ifPresent(vended -> vended.checkOpens(location.toString()));
                    if (localPath(location).isPresent()) {
                        return local;
                    }
                    checkEnabled(location);
                    if (credentials.isEmpty()) {
                        return configured;
                    }
                    return _ -> configured.create(identity.forFileSystem(options.credentialSource()
                            .orElseThrow()
                            .current(credentials.get(), user)
                            .toExtraCredentials(location.toString())));
                })
                .create(identity.forFileSystem(Map.of()));
    }

    private void checkEnabled(Location location) {
        String scheme = location.scheme().orElse("");
        if (options.isEnabled().test(scheme)) {
            return;
        }
        String cure = switch (scheme) {
            case "s3", "s3a", "s3n" -> "set fs.s3.enabled=true in the catalog's properties";
            case "gs" -> "set fs.gcs.enabled=true in the catalog's properties";
            case "abfs", "abfss", "wasb", "wasbs" -> "set fs.azure.enabled=true in the catalog's properties";
            case "", "file", "local" -> "set fs.local.enabled=true, and local.location to a folder that holds it";
            default -> "set fs.hadoop.enabled=true in the catalog's properties";
        };
        throw new TrinoException(
                ICEBERG_FILESYSTEM_ERROR, "No file system is enabled for %s: %s".formatted(location, cure));
    }
}
