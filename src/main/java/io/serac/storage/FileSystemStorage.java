package io.serac.storage;

import io.serac.metrics.Counters;
import io.trino.filesystem.TrinoFileSystem;
import java.util.Optional;
import org.apache.iceberg.io.FileIO;

/** A table's files on Trino's file systems. */
record FileSystemStorage(
        StorageFactory factory,
        String scope,
        StorageAccess access,
        TrinoFileSystem fileSystem,
        Optional<VendedCredentials> credentials)
        implements TableStorage {
    @Override
    public StoredFile open(String statedPath, long statedSize, Counters counters) {
        return new FileSystemFile(this, id(statedPath, statedSize), counters);
    }

    @Override
    public FileId id(String statedPath, long statedSize) {
        String location = resolve(statedPath);
        // Every cache is asked by this id, so none answers for a file that the credentials do not open
        if (credentials.isPresent()) {
            credentials.get().checkOpens(location);
        }
        return new FileId(scope, access.tableUuid(), location, statedSize);
    }

    @Override
    public String resolve(String statedPath) {
        return access.resolve(statedPath);
    }

    @Override
    public FileIO fileIo() {
        return new StorageFileIo(() -> this);
    }
}
