package io.serac.storage;

import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static java.util.Objects.requireNonNull;

import io.trino.spi.TrinoException;
import java.util.List;
import java.util.Optional;

/**
 * What a worker needs to know to reach a table's files. It holds no secret, so it may travel in handles.
 *
 * @param allowedFolders if there are any, no file outside them is read, whatever the table's metadata names
 */
public record StorageAccess(String tableUuid, Optional<Relocation> relocation, List<String> allowedFolders) {
    public StorageAccess {
        requireNonNull(tableUuid, "tableUuid is null");
        requireNonNull(relocation, "relocation is null");
        allowedFolders = List.copyOf(allowedFolders);
    }

    public StorageAccess(String tableUuid, Optional<Relocation> relocation) {
        this(tableUuid, relocation, List.of());
    }

    /** For a table that lies where its metadata says. */
    public static StorageAccess inPlace(String tableUuid) {
        return new StorageAccess(tableUuid, Optional.empty());
    }

    public String resolve(String statedPath) {
        String location = relocation.isEmpty() ? statedPath : relocation.get().apply(statedPath);
        if (!allowedFolders.isEmpty()
                && allowedFolders.stream().noneMatch(folder -> Locations.contains(folder, location))) {
            throw new TrinoException(
                    PERMISSION_DENIED,
                    "The table names the file %s, which is not in serac.location-tables.allowed-folders"
                            .formatted(location));
        }
        return location;
    }
}
