package io.serac.catalog.glue;

import java.net.URI;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;

/**
 * @param catalogId the account whose catalog this is, unless it is the caller's
 * @param warehouse holds the folders of schemas that have no location
 * @param skipArchive whether Glue forgets the version of an entry that an update replaces
 */
public record GlueSettings(
        Endpoint endpoint,
        Login login,
        Optional<String> catalogId,
        Optional<String> warehouse,
        int maxConnections,
        int maxRetries,
        boolean skipArchive) {
    /** What is absent is left to the SDK's defaults. */
    public record Endpoint(Optional<String> region, Optional<URI> uri) {}

    /** The web identity comes first, then the role, which is assumed with the keys, and then the keys themselves. */
    public record Login(
            boolean webIdentity,
            Optional<String> role,
            Optional<String> externalId,
            Optional<AwsBasicCredentials> keys,
            Endpoint tokenService) {}

    @Override
    public String toString() {
        return "Glue catalog"
                + endpoint.uri()
                        .map(uri -> " at " + uri.toString().replaceFirst("//[^/]*@", "//"))
                        .or(() -> endpoint.region().map(region -> " in " + region))
                        .orElse("");
    }
}
