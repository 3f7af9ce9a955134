package io.serac.storage;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * How one catalog reaches storage.
 *
 * @param isEnabled whether the configured file systems serve a scheme; plain paths have the empty scheme
 * @param rightsDifferByUser whether files are read as the query's user, and not as the catalog
 * @param userTtl the longest that data cached for one user is used
 * @param credentialSource present if the catalog vends the credentials for its tables' files
 */
public record StorageOptions(
        Predicate<String> isEnabled,
        LocalFolders localFolders,
        boolean rightsDifferByUser,
        Duration userTtl,
        int readThreads,
        Optional<CredentialSource> credentialSource) {
    public StorageOptions {
        checkArgument(userTtl.toMillis() > 0, "userTtl is not positive");
        checkArgument(readThreads > 0, "readThreads is not positive");
    }
}
